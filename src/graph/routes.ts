import type { Stage } from "../crew/schema.js";
import type { Decision, Ledger, Step } from "../ledger/types.js";

interface Route {
  to: Step | "opening";
  label?: string;
  /** The stage that it leads into, if not its own. */
  stage?: "first" | "next";
  /** The stage key without which it is never taken. */
  needs?: "candidates";
}

/**
 * The loop. Each node returns one of its outcomes, and this table says where that leads. The graph's edges, the
 * diagram and the studio's drawing are all made from it. `opening` is a stage's first step.
 */
export const ROUTES = {
  analyse: {
    input: { to: "gate", label: "the input is scored first" },
    brief: { to: "produce", label: "only a brief" },
    questions: { to: "ask", label: "questions" },
  },
  produce: {
    written: { to: "gate" },
  },
  gate: {
    retry: { to: "produce", label: "fails: next strategy" },
    nextCandidate: { to: "produce", label: "next candidate", needs: "candidates" },
    passed: { to: "review", label: "passes" },
    reviewed: { to: "vote", label: "no review needed" },
    escalate: { to: "ask", label: "retries used up" },
    undecided: { to: "ask", label: "no candidate wins", needs: "candidates" },
    exit: { to: "finish", label: "retries used up, nobody to ask" },
  },
  review: {
    cast: { to: "vote" },
  },
  vote: {
    iterate: { to: "produce", label: "another iteration" },
    escalate: { to: "ask", label: "needs the author" },
    exit: { to: "finish", label: "exit" },
    nextStage: { to: "opening", stage: "next", label: "accepted" },
  },
  ask: {
    write: { to: "produce", label: "feedback or answers" },
    edited: { to: "gate", label: "edited" },
    restart: { to: "analyse", stage: "first", label: "restart" },
    exit: { to: "finish", label: "approve or reject" },
    nextStage: { to: "opening", stage: "next", label: "approved" },
  },
  finish: {},
} as const satisfies Record<Step, Record<string, Route>>;

export type NodeOutcome<From extends Step> = keyof (typeof ROUTES)[From];

export function routesFrom(from: Step): Record<string, Route> {
  return ROUTES[from];
}

/** The step that follows an outcome. `stage` is the one that the run is in by then. */
export function stepAfter(from: Step, outcome: string, stage: Stage): Step {
  const route = routesFrom(from)[outcome];
  if (!route) throw new Error(`The step ${from} has no outcome ${outcome}.`);
  return route.to === "opening" ? firstStep(stage, stage.refines) : route.to;
}

/** An input is scored before anything is written. */
export function firstStep(stage: Stage, hasInput: boolean): Step {
  return stage.analyst ? "analyse" : hasInput ? "gate" : "produce";
}

// The ledger keeps the next step, so that a run can be entered there by any process.

export function followRoute(ledger: Ledger, from: Step, outcome: string, stage: Stage): void {
  ledger.next = stepAfter(from, outcome, stage);
}

export function enterAtStart(ledger: Ledger, stage: Stage): void {
  ledger.next = firstStep(stage, ledger.current !== null);
}

/** For a decision on a run that has ended, or was halted. */
export function enterAtHumanGate(ledger: Ledger): void {
  ledger.next = "ask";
  ledger.outcome = undefined;
}

/** Whether the run has reached its end, or a pause that still lacks its decision. */
export function hasArrived({ next }: Ledger, decision: Decision | undefined): boolean {
  return next === "finish" || (next === "ask" && !decision);
}
