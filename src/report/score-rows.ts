import type { RunResult } from "./result.js";

export interface ScoreRow {
  name: string;
  before: number | null;
  after: number | null;
  /** Set where accepting the proposals would change some score. */
  ifAccepted?: number | null;
  target: number | null;
}

/** A row for each metric, and `overall` last. None for a crew that scores nothing. */
export function scoreRows(result: Pick<RunResult, "scores" | "targets"> & Partial<RunResult>): ScoreRow[] {
  const metrics = Object.keys(result.scores).filter((name) => name !== "overall");
  const { scores, scoresIfAccepted = scores } = result;
  const differ = Object.keys(scores).some((name) => scores[name] !== scoresIfAccepted[name]);
  return (metrics.length > 0 ? [...metrics, "overall"] : []).map((name) => ({
    name,
    before: result.initialScores?.[name] ?? null,
    after: result.scores[name] ?? null,
    ...(differ && { ifAccepted: scoresIfAccepted[name] ?? null }),
    target: result.targets[name] ?? null,
  }));
}

/** At most two decimals, and a dash for what was not scored. */
export function figure(value: number | null | undefined): string {
  return value === null || value === undefined ? "-" : String(Math.round(value * 100) / 100);
}
