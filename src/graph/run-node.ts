import type { Decision, Ledger } from "../ledger/types.js";
import type { Session } from "../run/session.js";
import { stageOf } from "../run/subject.js";
import type { RunTrace } from "../tracing/run-trace.js";
import { analyseNode } from "./nodes/analyse.js";
import { decideNode } from "./nodes/decide.js";
import { gateNode } from "./nodes/gate.js";
import { produceNode } from "./nodes/produce.js";
import { reviewNode } from "./nodes/review.js";
import { voteNode } from "./nodes/vote.js";
import { followRoute, stepAfter } from "./routes.js";
import { type State, stateOf, type Update } from "./state.js";
import { type GraphNode, nodesAt } from "./topology.js";

/** A session that can also keep the ledger. */
export interface GraphSession extends Session {
  /** A copy, which the caller may change. */
  load(hash: string): Promise<Ledger>;
  /** Stores the ledger with all that the step made, and returns its hash. */
  commit(ledger: Ledger): Promise<string>;
  flush(): Promise<void>;
  /** Set only where the program has registered a tracer. */
  readonly trace?: Pick<RunTrace, "node">;
}

/** Runs one node. The human gate's `interrupt` comes before this, and gives it the decision. */
export const runNode: typeof runStep = (session, nodes, node, state, decision) => {
  const run = (): Promise<Update> => runStep(session, nodes, node, state, decision);
  return session.trace ? session.trace.node(node, run) : run();
};

async function runStep(
  session: GraphSession,
  nodes: readonly GraphNode[],
  node: GraphNode,
  state: State,
  decision?: Decision,
): Promise<Update> {
  const ledger = await session.load(state.ledger);
  const panel = nodesAt(nodes, { stage: node.stage, next: "review" });
  session.emit("node:start", { node: node.name, stage: ledger.stage, iteration: ledger.iteration });
  if (node.step === "finish") return { last: [node.name], next: [] };
  if (node.step === "review") {
    // Reviewers run side by side, so each leaves the ledger alone and adds only its ballot to the state.
    const { outcome, ballot } = await reviewNode(session, ledger, node.agent ?? "");
    const ballots = { [node.name]: session.put(ballot) };
    await session.flush();
    const next = nodesAt(nodes, { stage: node.stage, next: stepAfter("review", outcome, stageOf(session, ledger)) });
    return { ballots, last: panel, next };
  }
  const outcome = await {
    analyse: () => analyseNode(session, ledger),
    produce: () => produceNode(session, ledger),
    gate: () => gateNode(session, ledger),
    vote: () =>
      voteNode(
        session,
        ledger,
        panel.flatMap((name) => state.ballots[name] ?? []),
      ),
    ask: () => decideNode(session, ledger, decision ?? { type: "continue" }),
  }[node.step]();
  followRoute(ledger, node.step, outcome, stageOf(session, ledger));
  ledger.step++;
  ledger.node = node.name;
  return { ...stateOf(state.runId, await session.commit(ledger), ledger, nodes), _outcome: outcome };
}
