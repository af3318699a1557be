import type { ExitAction, Stage } from "../crew/schema.js";
import type { Scores } from "../ledger/types.js";
import { plural } from "../report/plural.js";
import { missedTargets, steeringScores } from "./scores.js";

/** Where a stage stands after a review. */
export interface Standing {
  stage: Stage;
  iteration: number;
  cap: number;
  scores: Scores;
  scoresIfAccepted?: Scores;
  /** `overall` of the earlier versions that passed the gate, oldest first, since a person last stepped in. */
  earlier: number[];
  gatePassed: boolean;
  /** The version has a blocker, or a veto or a reviewer's `must` stands. */
  blocked: boolean;
  carried: boolean;
  /** Undefined while it is only a recommendation to a person. */
  convergence?: number;
  /** The writer gave back a passing draft as it was. */
  unchanged: boolean;
  /** Questions are open, and nothing that the writer could fix without their answers is in the way. */
  stuck: boolean;
  /** A majority says that only the author can now help. */
  needsAuthor?: boolean;
  /** The least gain that earns another iteration, where one applies. */
  minGain?: number;
}

export interface Exit {
  reason: keyof Stage["exits"];
  action: ExitAction;
  message: string;
}

/** Says why it holds, or nothing. */
type Rule = (standing: Standing) => string | false;

const mayAccept = ({ blocked, iteration, stage }: Standing): boolean => !blocked && iteration >= stage.minIterations;

/** The change in `overall` against the best earlier version. */
function gainOf({ earlier, gatePassed, ...now }: Standing): number | undefined {
  const scores = steeringScores(now);
  if (!gatePassed || typeof scores.overall !== "number" || earlier.length === 0) return undefined;
  return Number((scores.overall - Math.max(...earlier)).toFixed(6));
}

/** How many reviews running, this one included, did not beat the best before them. */
function stallsOf(now: Standing): number {
  const all = [...now.earlier, steeringScores(now).overall ?? 0];
  return all.length - 1 - all.indexOf(Math.max(...all));
}

/** In order: when several hold, the first names the exit. */
const RULES: Record<Exclude<Exit["reason"], "gate_escalation">, Rule> = {
  quality_threshold: (now) =>
    mayAccept(now) && missedTargets(now.stage, now.scores).length === 0 && describeReached(now),
  consensus: (now) => mayAccept(now) && now.carried && "The panel voted it complete.",
  convergence: (now) =>
    mayAccept(now) &&
    (now.convergence ?? -1) >= (now.stage.exits.convergence?.threshold ?? 1) &&
    `The work has converged, at ${now.convergence}.`,
  below_minimum: (now) => {
    const [{ overall }, least] = [steeringScores(now), now.stage.exits.below_minimum?.overall ?? 0];
    return (
      now.iteration > 0 &&
      typeof overall === "number" &&
      overall < least &&
      `The score of ${overall} is under the minimum of ${least}.`
    );
  },
  regression: (now) =>
    -(gainOf(now) ?? 0) > (now.stage.exits.regression?.margin ?? 0) &&
    `The score fell from ${Math.max(...now.earlier)} to ${steeringScores(now).overall}, so the earlier version is kept.`,
  needs_input: ({ stuck, needsAuthor }) =>
    needsAuthor
      ? "The panel finds that only the author can take it further."
      : stuck && "The writer can do no more until the open questions are answered.",
  no_improvement: (now) =>
    now.unchanged
      ? "The draft came back unchanged."
      : gainOf(now) !== undefined &&
        stallsOf(now) >= (now.stage.exits.no_improvement?.patience ?? 1) &&
        `The score did not rise above ${Math.max(...now.earlier)}.`,
  diminishing_returns: (now) =>
    (gainOf(now) ?? Number.POSITIVE_INFINITY) <
      Math.max(now.stage.exits.diminishing_returns?.gain ?? 0, now.minGain ?? 0) &&
    ((gainOf(now) ?? 0) > 0
      ? `The score rose by only ${gainOf(now)}.`
      : `The score did not rise above ${Math.max(...now.earlier)}.`),
  max_iterations: ({ iteration, cap }) => iteration >= cap && `The cap of ${plural(cap, "iteration")} is reached.`,
};

export function findExit(standing: Standing): Exit | undefined {
  for (const [reason, rule] of Object.entries(RULES) as [Exit["reason"], Rule][]) {
    const action = standing.stage.exits[reason]?.action ?? (isFutile(reason, standing) ? "stop" : undefined);
    const message = action && rule(standing);
    // A vote or a cap never overrides a blocker or a veto.
    if (message) return { reason, message, action: action === "accept" && standing.blocked ? "stop" : action };
  }
  return undefined;
}

/** Going on would only cost money, so these exits hold even for a crew that does not name them. */
function isFutile(reason: Exit["reason"], { unchanged, needsAuthor, minGain }: Standing): boolean {
  if (reason === "no_improvement") return unchanged;
  return reason === "needs_input" ? Boolean(needsAuthor) : reason === "diminishing_returns" && minGain !== undefined;
}

function describeReached({ stage, scores }: Standing): string {
  const bar = stage.exits.quality_threshold?.overall;
  return bar === undefined ? "Every target is reached." : `The overall score of ${scores.overall} reached ${bar}.`;
}
