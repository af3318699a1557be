import type { ScoreResult } from "../report/result.js";
import { figure } from "../report/score-rows.js";

type Finding = ScoreResult["findings"][number];

/** A score, judged by minimums or against an earlier version where those are given. */
export interface Verdict extends ScoreResult {
  /** Why it fails `--min` or `--baseline`. */
  failures?: string[];
  /** `scores` is null for a file that the baseline lacks. */
  baseline?: { ref: string; scores: ScoreResult["scores"] | null; newFindings: Finding[] };
}

/** The minimums take the place of the crew's bar. A score that could not be measured does not reach one. */
export function againstMinimums(result: ScoreResult, minimums: Record<string, number> | undefined): Verdict {
  if (!minimums) return result;
  const failures = Object.entries(minimums).flatMap(([name, least]) => {
    const score = result.scores[name] ?? null;
    if (score === null) return `${name} could not be measured, so it does not reach ${least}.`;
    return score < least ? `${name} is ${figure(score)}, below the minimum of ${least}.` : [];
  });
  return { ...result, passed: failures.length === 0, failures };
}

/** Fails only on a score that fell, a threshold that is missed newly or by more, or more `must` findings of a measure. */
export function againstEarlier(result: ScoreResult, earlier: ScoreResult, ref: string): Verdict {
  const fallen = Object.entries(earlier.scores).flatMap(([name, before]) => {
    const now = result.scores[name] ?? null;
    if (before === null || (now !== null && now >= before)) return [];
    return now === null
      ? `${name} can no longer be measured.`
      : `${name} fell from ${figure(before)} to ${figure(now)}.`;
  });
  const missed = result.checks
    .filter(({ passed, advisory }) => passed === false && !advisory)
    .flatMap(({ name, actual, required, gap }) => {
      const before = earlier.checks.find((check) => check.name === name && check.passed === false);
      if (!before) return `${name} is now ${figure(actual)}, and must be ${required}.`;
      if (gap <= before.gap) return [];
      return `${name} went from ${figure(before.actual)} to ${figure(actual)}, and must be ${required}.`;
    });
  const grown = [...new Set(result.findings.map(({ measure }) => measure))].flatMap((measure) => {
    const [before, now] = [mustCount(earlier, measure), mustCount(result, measure)];
    return now > before ? `Findings of ${measure} that must be fixed rose from ${before} to ${now}.` : [];
  });
  const failures = [...fallen, ...missed, ...grown];
  const baseline = { ref, scores: earlier.scores, newFindings: newFindings(result.findings, earlier.findings) };
  return { ...result, passed: failures.length === 0, failures, baseline };
}

function mustCount({ findings }: ScoreResult, measure: string): number {
  return findings.filter((finding) => finding.measure === measure && finding.priority === "must").length;
}

/** A finding that has only moved to another line is not new. */
function newFindings(now: Finding[], before: Finding[]): Finding[] {
  const keyOf = ({ file, measure, message }: Finding): string =>
    `${file} ${measure} ${message.replace(/\blines? \d+/gi, "")}`;
  const known = before.map(keyOf);
  return now.filter((finding) => {
    const at = known.indexOf(keyOf(finding));
    if (at >= 0) known.splice(at, 1);
    return at < 0;
  });
}
