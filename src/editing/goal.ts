import type { Stage } from "../crew/schema.js";
import { checkGate, describeCheck } from "../evaluation/gate.js";
import { steeringScores, targetsOf } from "../evaluation/scores.js";
import type { Ledger, Scores, Version } from "../ledger/types.js";
import { lineage } from "../ledger/versions.js";
import { plural } from "../report/plural.js";

/** What the writer is aiming at: the gate, the gap to each target in order of impact, and the ladder's strategies. */
export function describeGoal(stage: Stage, version: Version | undefined, left: number, instructions: string): string {
  const { checks } = version?.gate ?? checkGate(stage, {});
  const missed = checks.filter((check) => check.passed === false);
  const gaps = Object.entries(targetsOf(stage))
    .flatMap(([name, target]) => {
      const score = version?.scores?.[name];
      if (typeof score !== "number" || score >= target) return [];
      const { weight = Number.MAX_VALUE, max = stage.scale, strategy = "" } = stage.metrics[name] ?? {};
      const text = `- ${name} is ${score}, target ${target}, gap ${+(target - score).toFixed(1)}. ${strategy}`;
      return [{ impact: (weight / max) * (target - score), text: text.trim() }];
    })
    .sort((a, b) => b.impact - a.impact);
  return [
    checks.length > 0 &&
      `The whole document must meet: ${checks.map((each) => `${each.name} ${each.required}`).join("; ")}.`,
    missed.length > 0 && `It misses: ${missed.map(describeCheck).join("; ")}.`,
    gaps.length > 0 && `Scores below target, by impact, with ${plural(left, "iteration")} left after this one:`,
    ...gaps.map((gap) => gap.text),
    instructions && `Strategy for this try: ${instructions}`,
  ]
    .filter(Boolean)
    .join("\n");
}

/** A version that no reviewer has seen has only measured scores, which are not comparable with the targets. */
export function lastScores(ledger: Ledger): Scores | undefined {
  const line = lineage(ledger, ledger.current);
  const version = line.find((each) => each.judged) ?? line[0];
  return version && steeringScores(version);
}
