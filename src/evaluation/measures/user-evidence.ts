import type { Measurement, Subject } from "../../crew/crew.js";
import { evidenceGap } from "./evidence-gap.js";
import { hasFigure } from "./has-figure.js";
import { isEnglish } from "./is-english.js";
import { distinct, partsOf } from "./parts.js";
import { isFact } from "./statements.js";

const RESEARCH =
  /\b(?:interview(?:s|ed)|survey(?:s|ed)?|respondents|(?:support|help ?desk) (?:tickets|calls|requests)|(?:user|customer) (?:research|feedback|testing|complaints|requests)|usability (?:tests?|stud(?:y|ies))|(?:in|during|from) (?:a|the|our) (?:\w+ ){0,2}(?:pilot|beta|trial)|wait-?list|pre-?orders|letters? of intent|told us|asked (?:us )?for|complained|we (?:spoke|talked|observed|asked|shadowed)|(?:logs?|analytics|records|data) shows?)\b/i;
const NOT_DONE =
  /\b(?:will|plans? to|planned|intend|should|needs? to|to be|not yet|(?:no|without) (?:\w+ )?(?:interviews|surveys?|research)|(?:have|has|did)(?: not|n['’]t))\b/i;
const COUNTED = 60;
const ANECDOTAL = 20;

/** Whether the named sections report what real users said or did. Research with a count or a quotation counts most. */
export function userEvidence(subject: Subject, options: Record<string, unknown>): Measurement {
  const parts = partsOf(subject, options);
  if (parts.length === 0 || !isEnglish(subject.sections)) return { value: null };
  const reports = distinct(parts)
    .filter(isFact)
    .flatMap(({ sentences }) => sentences.map(({ text }) => text))
    .filter((text) => RESEARCH.test(text) && !NOT_DONE.test(text));
  const counted = reports.filter((text) => hasFigure(text) || /["“][^"“”]{12,300}["”]/.test(text)).length;
  const value = Math.min(100, counted * COUNTED + (reports.length > counted ? ANECDOTAL : 0));
  const message =
    "No evidence from users is counted or quoted. Cite interviews, a survey, support tickets or usage data.";
  return { value, findings: counted === 0 ? evidenceGap(parts[0], message) : [] };
}
