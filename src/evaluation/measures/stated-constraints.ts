import type { Measurement, Subject } from "../../crew/crew.js";
import { saysEnough } from "./content.js";
import { isEnglish } from "./is-english.js";
import { distinct, partsOf } from "./parts.js";
import { isFact } from "./statements.js";

const KINDS = [
  {
    cue: /\b(?:constrain\w{0,4}|limit\w{0,6}|budget|deadline|must|cannot|can't|only|at most|no more than|within|maximum|capped|complian\w{1,2}|regulat\w{1,5}|non-functional)\b|[$€£<≤] ?\d/i,
    ask: "the limits that it must work within, such as budget, deadline, staff or regulation",
  },
  {
    cue: /\b(?:depend\w{0,7}|assum\w{1,7}|rel(?:y|ies) on|requires?|integrat\w{1,4}|third-party|vendor|existing|built on|runs? on|uses?|using|stack|APIs?)\b/i,
    ask: "what it depends on or assumes, such as systems, suppliers or other teams",
  },
];

/** A third each for describing the approach, its limits, and what it depends on. A proposal counts half. */
export function statedConstraints(subject: Subject, options: Record<string, unknown>): Measurement {
  const parts = partsOf(subject, options);
  if (parts.length === 0 || !isEnglish(subject.sections)) return { value: null };
  const statements = distinct(parts);
  if (!saysEnough(statements, true)) return { value: 0 };
  const facts = statements.filter(isFact);
  const credits = KINDS.map(({ cue }): number => {
    // "Constraints" or "Assumptions" as a heading says what its lines are; a heading that joins several does not.
    const headed = (title: string): boolean => !/ and |&/.test(title) && cue.test(title);
    if (facts.some(({ text, section }) => cue.test(text) || headed(section.title))) return 1;
    return statements.some(({ proposed }) => cue.test(proposed)) ? 0.5 : 0;
  });
  const lacking = KINDS.filter((_, index) => credits[index] === 0).map(({ ask }) => ask);
  const line = statements[0]?.section.line ?? 1;
  const reported = lacking.length > 0 && !statements.some(({ asks }) => asks);
  return {
    value: (100 * credits.reduce((sum, credit) => sum + credit, saysEnough(facts, false) ? 1 : 0.5)) / 3,
    findings: reported ? [{ line, message: `The approach does not state ${lacking.join(", or ")}.` }] : [],
  };
}
