import { Annotation } from "@langchain/langgraph";
import type { Ledger, Scores } from "../ledger/types.js";
import { currentVersion } from "../ledger/versions.js";
import { type GraphNode, nodesAt } from "./topology.js";

/** The members of a panel all write the same value. */
const latest = { reducer: (_: string[], value: string[]): string[] => value };

/** Ids and small values only. Texts, and the ledger itself, are stored once by hash, outside the state. */
export const CrewState = Annotation.Root({
  runId: Annotation<string>,
  /** The hash of the ledger. */
  ledger: Annotation<string>,
  /** The nodes that come next, and those that just ran. */
  next: Annotation<string[]>(latest),
  last: Annotation<string[]>(latest),
  /** What the last node returned. No agent can have this name, which a node may not share with a channel. */
  _outcome: Annotation<string>,
  /** The hashes of the panel's ballots, by node. */
  ballots: Annotation<Record<string, string>, Record<string, string> | null>({
    reducer: (cast, ballot) => (ballot ? { ...cast, ...ballot } : {}),
    default: () => ({}),
  }),
  stage: Annotation<string>,
  iteration: Annotation<number>,
  attempt: Annotation<number>,
  passed: Annotation<boolean | null>,
  scores: Annotation<Scores>,
});

export type State = typeof CrewState.State;
export type Update = typeof CrewState.Update;

/** The state that points to a ledger. */
export function stateOf(runId: string, hash: string, ledger: Ledger, nodes: readonly GraphNode[]): Update {
  const version = currentVersion(ledger);
  return {
    runId,
    ledger: hash,
    next: nodesAt(nodes, ledger),
    last: ledger.node ? [ledger.node] : [],
    ballots: null,
    stage: ledger.stage,
    iteration: ledger.iteration,
    attempt: ledger.attempt,
    passed: version?.gate?.passed ?? null,
    scores: version?.scores ?? {},
  };
}

/** An update without what the state already holds: the checkpointer stores a row for each channel that is written. */
export function changesOnly(state: State, update: Update): Update {
  const held: Record<string, unknown> = { ...state, ballots: Object.keys(state.ballots).length > 0 ? undefined : null };
  const changed = Object.entries(update).filter(([key, value]) => JSON.stringify(value) !== JSON.stringify(held[key]));
  return Object.fromEntries(changed);
}
