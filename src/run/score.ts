import { assess } from "../evaluation/assess.js";
import { checkGate } from "../evaluation/gate.js";
import { computeScores, missedTargets, targetsOf } from "../evaluation/scores.js";
import type { ScoreResult } from "../report/result.js";
import type { Material, ScoreOptions } from "./options.js";
import { readSubject } from "./read-subject.js";

/** Scores a document against a crew's last stage. Without `judge`, it calls no model and gives the measured part. */
export async function scoreDocument(
  input: NonNullable<Material["input"]>,
  options: ScoreOptions = {},
): Promise<ScoreResult> {
  const { crew, stage, subject, file, warnings } = await readSubject(input, options);
  // Only a crew's own measures can be async.
  const hasOwn = Object.keys(crew.definition.measures).length > 0;
  const call = hasOwn ? (await import("./call-code.js")).callUnstored(crew, options.signal) : undefined;
  const { measures, findings, unfilled } = await assess(stage, subject, crew.code.measures, call);
  const panel = options.judge
    ? await (await import("./review-once.js")).reviewOnce(crew, stage, subject, options)
    : undefined;
  const measured = computeScores(stage, measures);
  const scores = panel ? computeScores(stage, measures, panel) : measured;
  const gate = checkGate(stage, { ...measured, ...measures }, panel && scores, subject);
  // A score that needs a model, or another language, counts neither way in the measured part.
  const missed = missedTargets(stage, scores).filter((each) => panel || scores[each] !== null);
  const located = findings.map(({ line, message, file, measure, priority }) => ({
    line,
    message,
    file,
    measure,
    priority,
  }));
  return {
    file,
    crew: crew.definition.name,
    passed:
      gate.passed &&
      panel?.carried !== false &&
      unfilled.length + missed.length === 0 &&
      !findings.some((each) => each.priority === "must" && !each.idle),
    judged: panel !== undefined,
    scores,
    targets: targetsOf(stage),
    measures,
    checks: gate.checks,
    ballots: (panel?.ballots ?? []).map(({ reviewer, vote, reason }) => ({ reviewer, vote, reason })),
    warnings,
    findings: [...located, ...(panel?.findings ?? [])].sort(
      (a, b) => (a.file ?? "").localeCompare(b.file ?? "") || a.line - b.line,
    ),
  };
}
