import type { ExitAction, Stage } from "../crew/schema.js";
import type { Scores } from "../ledger/types.js";
import { plural } from "../report/plural.js";
import { missedTargets } from "./scores.js";

/** Where a stage stands after a review. */
export interface Standing {
  stage: Stage;
  iteration: number;
  cap: number;
  scores: Scores;
  /** `overall` of the earlier versions that passed the gate, oldest first, since a person last stepped in. */
  earlier: number[];
  gatePassed: boolean;
  blocked: boolean;
  carried: boolean;
  /** Undefined while it is only a recommendation to a person. */
  convergence?: number;
  /** The writer gave back a passing draft as it was. */
  unchanged: boolean;
  /** Questions are open, and nothing that the writer could fix without their answers is in the way. */
  stuck: boolean;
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
function gainOf({ scores, earlier, gatePassed }: Standing): number | undefined {
  if (!gatePassed || typeof scores.overall !== "number" || earlier.length === 0) return undefined;
  return Number((scores.overall - Math.max(...earlier)).toFixed(6));
}

/** How many reviews running, this one included, did not beat the best before them. */
function stallsOf({ scores, earlier }: Standing): number {
  const all = [...earlier, scores.overall ?? 0];
  return all.length - 1 - all.indexOf(Math.max(...all));
}

/** In order: when several hold, the first names the exit. */
const RULES: Record<Exclude<Exit["reason"], "gate_escalation">, Rule> = {
  quality_threshold: (now) =>
    mayAccept(now) && missedTargets(now.stage, now.scores).length === 0 && "Every target is reached.",
  consensus: (now) => mayAccept(now) && now.carried && "The panel voted it complete.",
  convergence: (now) =>
    mayAccept(now) &&
    (now.convergence ?? -1) >= (now.stage.exits.convergence?.threshold ?? 1) &&
    `The work has converged, at ${now.convergence}.`,
  below_minimum: ({ iteration, scores: { overall }, stage: { exits } }) =>
    iteration > 0 &&
    typeof overall === "number" &&
    overall < (exits.below_minimum?.overall ?? 0) &&
    `The score of ${overall} is under the minimum of ${exits.below_minimum?.overall}.`,
  regression: (now) =>
    -(gainOf(now) ?? 0) > (now.stage.exits.regression?.margin ?? 0) &&
    `The score fell from ${Math.max(...now.earlier)} to ${now.scores.overall}, so the earlier version is kept.`,
  needs_input: ({ stuck }) => stuck && "The writer can do no more until the open questions are answered.",
  no_improvement: (now) =>
    now.unchanged
      ? "The draft came back unchanged."
      : gainOf(now) !== undefined &&
        stallsOf(now) >= (now.stage.exits.no_improvement?.patience ?? 1) &&
        `The score did not rise above ${Math.max(...now.earlier)}.`,
  diminishing_returns: (now) =>
    (gainOf(now) ?? Number.POSITIVE_INFINITY) < (now.stage.exits.diminishing_returns?.gain ?? 0) &&
    `The score rose by only ${gainOf(now)}.`,
  max_iterations: ({ iteration, cap }) => iteration >= cap && `The cap of ${plural(cap, "iteration")} is reached.`,
};

export function findExit(standing: Standing): Exit | undefined {
  for (const [reason, rule] of Object.entries(RULES) as [Exit["reason"], Rule][]) {
    // Asking an unwilling writer again only costs money, so this one holds for every crew.
    const always = reason === "no_improvement" && standing.unchanged ? "stop" : undefined;
    const action = standing.stage.exits[reason]?.action ?? always;
    const message = action && rule(standing);
    // A vote or a cap never overrides a blocker.
    if (message) return { reason, message, action: action === "accept" && standing.blocked ? "stop" : action };
  }
  return undefined;
}
