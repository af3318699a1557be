import type { Convergence, Feedback } from "../ledger/types.js";

type Signal = keyof Convergence["signals"];

const SIGNAL_WEIGHT: Record<Signal, number> = { feedback: 0.5, shrinking: 0.3, blockers: 0.2 };
const PRIORITY_WEIGHT = { must: 1, should: 0.7, could: 0.3 };

/** `changes` holds the number of changes in each iteration so far. The chosen signals share the whole weight. */
export function convergenceOf(
  feedback: readonly Pick<Feedback, "priority" | "status">[],
  changes: readonly number[],
  chosen: readonly Signal[],
): Convergence {
  const weigh = (status: Feedback["status"]): number =>
    feedback.reduce((sum, item) => sum + (item.status === status ? PRIORITY_WEIGHT[item.priority] : 0), 0);
  const recent = changes.slice(-3);
  const neverRose = recent.every((count, index) => count <= (recent[index - 1] ?? count));
  const signals = {
    feedback: weigh("open") === 0 ? 1 : round(weigh("addressed") / (weigh("addressed") + weigh("open"))),
    shrinking: neverRose ? 1 : round(Math.max(0, 1 - (recent.at(-1) ?? 0) / 10)),
    blockers: feedback.some((item) => item.priority === "must" && item.status === "open") ? 0 : 1,
  };
  const total = chosen.reduce((sum, signal) => sum + SIGNAL_WEIGHT[signal], 0);
  const score = chosen.reduce((sum, signal) => sum + SIGNAL_WEIGHT[signal] * signals[signal], 0) / total;
  return { score: changes.length < 2 ? 0 : round(score), signals };
}

function round(value: number): number {
  return Math.round(value * 1e4) / 1e4;
}
