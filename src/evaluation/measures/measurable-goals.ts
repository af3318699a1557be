import type { Finding, Measurement, Subject } from "../../crew/crew.js";
import { hasFigure } from "./has-figure.js";
import { excerpt, findingAt, isMarked, partsOf } from "./parts.js";
import { isFact, type Statement } from "./statements.js";

/** A few firm targets are enough; not every aim needs a number. */
const ENOUGH_TARGETS = 2;

/** Whether each of the named sections sets targets in figures. A proposed target counts half. */
export function measurableGoals(subject: Subject, options: Record<string, unknown>): Measurement {
  const parts = partsOf(subject, options).map(assess);
  if (parts.length === 0) return { value: null };
  const findings = new Map(parts.flatMap((part) => part.findings).map((finding) => [finding.line, finding]));
  return {
    value: (100 * parts.reduce((sum, { share }) => sum + share, 0)) / parts.length,
    findings: [...findings.values()],
  };
}

function assess(statements: Statement[]): { share: number; findings: Finding[] } {
  const goals = statements.filter(isFact);
  const firm = new Set(goals.filter(({ sentences }) => sentences.some(({ text }) => hasFigure(text))));
  const targets = [...firm].flatMap(({ sentences }) => sentences.filter(({ text }) => hasFigure(text))).length;
  const proposed = statements.filter((statement) => !firm.has(statement) && hasFigure(statement.proposed)).length;
  const needed = Math.max(1, Math.min(ENOUGH_TARGETS, goals.length));
  const lacking = Math.max(0, needed - targets);
  const bare = goals.filter((goal) => !firm.has(goal) && !isMarked(goal));
  const listed = bare.filter(({ kind }) => kind !== "prose");
  const findings = (listed.length > 0 ? listed : bare)
    .slice(0, Math.max(0, lacking - statements.filter((each) => !firm.has(each) && isMarked(each)).length))
    .map((goal) => findingAt(goal, `${excerpt(goal.text)} has no target. Say how much, and by when.`));
  return { share: (needed - lacking + Math.min(lacking, proposed) / 2) / needed, findings };
}
