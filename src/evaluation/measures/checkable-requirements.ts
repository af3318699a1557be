import type { Measurement, Subject } from "../../crew/crew.js";
import { hasFigure } from "./has-figure.js";
import { isEnglish } from "./is-english.js";
import { distinct, excerpt, findingAt, isMarked, partsOf } from "./parts.js";
import { vagueTermIn } from "./specific-wording.js";
import { isFact, type Statement } from "./statements.js";

const MODAL = /\b(?:must|shall|should|can|will|needs? to|wants? to|when)\b/i;
const OPEN_ENDED =
  /^(?:.{0,40}\b(?:must|shall|should|will) )?(?:improve|enhance|optimi[sz]e|streamline|(?:be|feel|look) (?:good|nice|simple|secure|reliable|quick))\b/i;
/** Beyond this many sound requirements, more of them do not make up for an unsound one. */
const MAX_CREDIT = 8;
const MAX_FINDINGS = 5;

/** The share of requirements that a tester could pass or fail. One that rests on a proposal counts half. */
export function checkableRequirements(subject: Subject, options: Record<string, unknown>): Measurement {
  const parts = partsOf(subject, options);
  if (parts.length === 0 || !isEnglish(subject.sections)) return { value: null };
  const statements = distinct(parts);
  const stated = statements.filter(
    (each) => isFact(each) && (each.kind !== "prose" || MODAL.test(each.text) || hasFigure(each.text)),
  );
  const unsound = stated.filter(isUncheckable);
  const sound = Math.min(MAX_CREDIT, stated.length - unsound.length);
  const proposed = statements.filter((each) => each.proposed !== "").length;
  const fixed = Math.min(proposed, stated.length === 0 ? 1 : unsound.length);
  const findings = unsound
    .filter((statement) => !isMarked(statement))
    .slice(0, MAX_FINDINGS)
    .map((each) => findingAt(each, `${excerpt(each.text)} cannot be tested. State an outcome that passes or fails.`));
  return { value: (100 * (sound + fixed / 2)) / Math.max(1, sound + unsound.length), findings };
}

/** In a long requirement, one vague word seldom is all there is to test; nor is a user story's "so that". */
function isUncheckable(statement: Statement): boolean {
  const text = statement.text.split(/,? so (?:that|I)\b/i)[0] ?? "";
  if (hasFigure(text) || text.split(" ").length > 20) return false;
  const term = vagueTermIn(statement);
  return OPEN_ENDED.test(text) || (term !== undefined && text.includes(term));
}
