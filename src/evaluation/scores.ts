import type { Metric, Stage } from "../crew/schema.js";
import type { Ballot, Scores, Version } from "../ledger/types.js";
import type { Item } from "./checklist.js";

/** The answers behind judged scores. */
export interface Judgement {
  items: readonly Item[];
  ballots: readonly Ballot[];
  /** Counts the answers that rest on a proposal. */
  ifAccepted?: boolean;
  /** The metrics that an open `must` keeps below their targets. */
  faulted?: readonly string[];
}

type Weighted = [value: number | null, weight: number];

/** Without a judgement, the scores are the measured part alone. */
export function computeScores(stage: Stage, measures: Record<string, number | null>, judgement?: Judgement): Scores {
  const metrics = Object.entries(stage.metrics).map(([name, metric]) => {
    const items = judgement?.items.filter((item) => item.metric === name) ?? [];
    const failed = judgement?.ballots.some(
      (ballot) => ballot.vote === "abstain" && items.some((item) => item.reviewers.includes(ballot.reviewer)),
    );
    const earned = failed ? null : shareOf(metric, measures, items, judgement);
    const isCapped = earned !== null && metric.target !== undefined && judgement?.faulted?.includes(name);
    const share = isCapped
      ? Math.min(earned, Math.max(0, (metric.target ?? 0) - stepOf(metric.max)) / metric.max)
      : earned;
    return { name, metric, failed, share };
  });
  if (metrics.length === 0) return {};
  const overall = metrics.some(({ failed }) => failed)
    ? null
    : mean(metrics.map(({ share, metric }) => [share, metric.weight]));
  return {
    overall: scaled(overall, stage.scale),
    ...Object.fromEntries(metrics.map(({ name, metric, share }) => [name, scaled(share, metric.max)])),
  };
}

/** The scores by which the loop steers: those with the proposals accepted. */
export function steeringScores({ scoresIfAccepted, scores }: Pick<Version, "scores" | "scoresIfAccepted">): Scores {
  return scoresIfAccepted ?? scores ?? {};
}

/** By metric, and `overall` where an exit names one. */
export function targetsOf(stage: Stage): Record<string, number> {
  const targets = Object.entries(stage.metrics).map(([name, metric]) => [name, metric.target] as const);
  const all = [["overall", stage.exits.quality_threshold?.overall] as const, ...targets];
  return Object.fromEntries(all.flatMap(([name, target]) => (target === undefined ? [] : [[name, target]])));
}

/** The targets that decide quality, `overall` alone where the crew says so, and that the scores do not reach. */
export function missedTargets(stage: Stage, scores: Scores): string[] {
  const { overall, ...metrics } = targetsOf(stage);
  return Object.entries(overall === undefined ? metrics : { overall })
    .filter(([name, target]) => (scores[name] ?? Number.NEGATIVE_INFINITY) < target)
    .map(([name]) => name);
}

/** An item goes by the majority of its reviewers. Null: only complaints without a quote were made. */
function verdictOn(item: Item, { ballots, ifAccepted }: Judgement): boolean | null {
  const answers = ballots
    .filter((ballot) => item.reviewers.includes(ballot.reviewer))
    .map((ballot) => ballot.answers.find((answer) => answer.item === item.id))
    .map((answer) => (answer?.proposed && !ifAccepted ? false : answer?.yes))
    .filter((yes) => !(item.absence && yes === null));
  return answers.length === 0 ? null : answers.filter(Boolean).length * 2 > answers.length;
}

function shareOf(
  metric: Metric,
  measures: Record<string, number | null>,
  items: readonly Item[],
  judgement: Judgement | undefined,
): number | null {
  const measured = Object.entries(metric.measures).map(([name, weight]): Weighted => {
    const value = measures[name] ?? null;
    return [value === null ? null : Math.min(1, Math.max(0, value / 100)), weight];
  });
  const judged = items.map((item): Weighted => {
    const yes = judgement ? verdictOn(item, judgement) : null;
    return [yes === null ? null : Number(yes), item.weight];
  });
  const [code, panel] = [mean(measured), mean(judged)];
  if (code === null || panel === null) return code ?? panel;
  return code * metric.measuredShare + panel * (1 - metric.measuredShare);
}

function mean(values: Weighted[]): number | null {
  const counted = values.filter((each): each is [number, number] => each[0] !== null);
  const total = counted.reduce((sum, [, weight]) => sum + weight, 0);
  return total === 0 ? null : counted.reduce((sum, [value, weight]) => sum + value * weight, 0) / total;
}

/** Whole numbers out of 100, and one decimal on smaller scales. */
function stepOf(max: number): number {
  return max >= 100 ? 1 : 0.1;
}

function scaled(share: number | null, max: number): number | null {
  const steps = 1 / stepOf(max);
  return share === null ? null : Math.round(share * max * steps + 1e-9) / steps;
}
