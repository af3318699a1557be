import { analyseStep } from "../steps/analyse.js";
import { decideStep } from "../steps/decide.js";
import { gateStep } from "../steps/gate.js";
import { produceStep } from "../steps/produce.js";
import { reviewStep } from "../steps/review.js";
import type { Session } from "../steps/session.js";
import { voteStep } from "../steps/vote.js";
import type { Decision, Ledger } from "../store/ledger.js";
import { type State, stateOf, type Update } from "./state.js";
import { type GraphNode, nodesAt } from "./topology.js";

/** A session that can also keep the ledger. */
export interface GraphSession extends Session {
  /** A copy, which the caller may change. */
  load(hash: string): Promise<Ledger>;
  /** Stores the ledger with all that the step made, and returns its hash. */
  commit(ledger: Ledger): Promise<string>;
  flush(): Promise<void>;
}

/** Runs one node. The human gate's `interrupt` comes before this, and gives it the decision. */
export async function runNode(
  session: GraphSession,
  nodes: readonly GraphNode[],
  node: GraphNode,
  state: State,
  decision?: Decision,
): Promise<Update> {
  const ledger = await session.load(state.ledger);
  const panel = nodesAt(nodes, { stage: node.stage, next: "review" });
  session.emit("node:start", { node: node.name, stage: ledger.stage, iteration: ledger.iteration });
  switch (node.step) {
    case "analyse":
      await analyseStep(session, ledger);
      break;
    case "produce":
      await produceStep(session, ledger);
      break;
    case "gate":
      await gateStep(session, ledger);
      break;
    case "review": {
      const ballot = session.put(await reviewStep(session, ledger, node.agent ?? ""));
      await session.flush();
      return {
        ballots: { [node.name]: ballot },
        last: panel,
        next: nodesAt(nodes, { stage: node.stage, next: "vote" }),
      };
    }
    case "vote": {
      const cast = panel.flatMap((name) => state.ballots[name] ?? []);
      await voteStep(session, ledger, cast);
      break;
    }
    case "ask":
      if (decision) await decideStep(session, ledger, decision);
      break;
    case "finish":
      return { last: [node.name], next: [] };
  }
  ledger.step++;
  ledger.node = node.name;
  return stateOf(state.runId, await session.commit(ledger), ledger, nodes);
}
