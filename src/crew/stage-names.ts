import type { Stage } from "./schema.js";

/** The names that a stage takes figures from. A threshold's may be a metric's, and then no measure has it. */
export function measuresOf(stage: Stage): string[] {
  const gated = Object.entries(stage.gate.thresholds).map(([name, { of = name }]) => of);
  const scored = Object.values(stage.metrics).flatMap((metric) => Object.keys(metric.measures));
  return [...new Set([...gated, ...scored, ...Object.keys(stage.measures)])];
}

/** The figures that a stage's report templates can print. */
export function figureNamesOf(stage: Stage): string[] {
  const named = [stage.metrics, stage.bands, stage.gate.thresholds].flatMap(Object.keys);
  return [...new Set(["overall", ...named, ...measuresOf(stage)])];
}

/** How many of a stage's candidates the agents draft. */
export function draftsOf({ count, agents, inputs }: NonNullable<Stage["candidates"]>): number {
  return count ?? (agents.length || (inputs.length > 0 ? 0 : 3));
}
