import type { Subject } from "../crew/crew.js";
import type { Stage, Strategy } from "../crew/schema.js";
import type { Check, GateResult, Ledger, Scores } from "../ledger/types.js";
import { currentVersion } from "../ledger/versions.js";

/** Checks every threshold. Those that need a model, or what the user has not `given`, are otherwise "not checked". */
export function checkGate(
  stage: Stage,
  measured: Record<string, number | null>,
  judgedScores?: Scores,
  given?: Pick<Subject, "inputs" | "sources">,
): GateResult {
  const lacks = (need: string): boolean =>
    given !== undefined && !(need in given.inputs) && !given.sources.some(({ kind }) => kind === need);
  const checks = Object.entries(stage.gate.thresholds).map(
    ([name, { min, max, advisory, of = name, needs }]): Check => {
      const value = (isJudged(stage, of) ? judgedScores?.[of] : measured[of]) ?? null;
      const actual = needs?.some(lacks) ? null : value;
      const gap = actual === null ? 0 : Math.max(0, (min ?? actual) - actual, actual - (max ?? actual));
      const required = min === undefined ? `≤ ${max}` : max === undefined ? `≥ ${min}` : `${min} to ${max}`;
      return { name, required, actual, passed: actual === null ? null : gap === 0, gap: +gap.toFixed(2), advisory };
    },
  );
  return { passed: missedChecks({ checks }).length === 0, checks };
}

/** The missed thresholds that block. */
export function missedChecks(gate: Pick<GateResult, "checks"> | undefined): Check[] {
  return gate?.checks.filter((check) => check.passed === false && !check.advisory) ?? [];
}

export function hasJudgedThresholds(stage: Stage): boolean {
  return Object.entries(stage.gate.thresholds).some(([name, { of = name }]) => isJudged(stage, of));
}

/** The ladder's answer to a failed try. `retry` counts from 1. An advisory miss causes no retry, but may steer one. */
export function strategiesFor(stage: Stage, retry: number, checks: readonly Check[]): Strategy[] {
  const missed = checks.filter((check) => check.passed === false).map((check) => check.name);
  return stage.gate.ladder.filter(
    (step) => (step.attempt ?? retry) === retry && (step.missed?.some((name) => missed.includes(name)) ?? true),
  );
}

export function describeCheck({ name, actual, required, gap }: Check): string {
  return `${name} is ${actual}, and must be ${required} (gap ${gap})`;
}

function isJudged(stage: Stage, name: string): boolean {
  const metrics = name === "overall" ? Object.values(stage.metrics) : [stage.metrics[name]];
  return metrics.some((metric) => Object.keys(metric?.checklist ?? {}).length > 0);
}

/** The strategies of the try that is under way. A first try has none. */
export function strategiesOfTry(stage: Stage, ledger: Ledger): Strategy[] {
  const gate = currentVersion(ledger)?.gate;
  return ledger.attempt > 0 && missedChecks(gate).length > 0
    ? strategiesFor(stage, ledger.attempt, gate?.checks ?? [])
    : [];
}
