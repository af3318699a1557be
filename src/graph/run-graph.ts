import {
  type BaseCheckpointSaver,
  Command,
  interrupt,
  type LangGraphRunnableConfig,
  START,
  StateGraph,
} from "@langchain/langgraph";
import type { Decision, Ledger } from "../ledger/types.js";
import { type GraphSession, runNode } from "./run-node.js";
import { CrewState, changesOnly, type State, stateOf } from "./state.js";
import { topology } from "./topology.js";
import { recursionLimit, type Wirable, wire } from "./wire.js";

export interface GraphRun {
  runId: string;
  session: GraphSession;
  checkpointer: BaseCheckpointSaver;
  ledger: Ledger;
  hash: string;
  decision?: Decision;
  /** Hears of a node's error before LangGraph wraps it, and stops the nodes beside it. */
  onError(error: unknown): void;
}

/**
 * Runs a crew's graph from a ledger to the next pause or the end. A new run, a fork and a resumed run all enter at
 * the node that their ledger names; the journal spares them the calls that were already answered.
 */
export async function runGraph({
  runId,
  session,
  checkpointer,
  ledger,
  hash,
  decision,
  onError,
}: GraphRun): Promise<void> {
  const shape = topology(session.crew.definition);
  const builder = new StateGraph(CrewState);
  const wirable = builder as unknown as Wirable<State, LangGraphRunnableConfig>;
  wire(wirable, session.crew.definition, async (node, state) => {
    const given = node.step === "ask" ? interrupt<object, Decision>({ runId, ledger: state.ledger }) : undefined;
    const update = await runNode(session, shape.nodes, node, state, given).catch((error: unknown) => {
      onError(error);
      throw error;
    });
    return changesOnly(state, update);
  });
  const names = shape.nodes.map((node) => node.name);
  wirable.addConditionalEdges(START, (state) => state.next, names);
  const graph = builder.compile({ checkpointer });
  const config = {
    configurable: { thread_id: runId },
    durability: "sync" as const,
    recursionLimit: recursionLimit(session.crew.definition, session.settings.maxIterations),
  };

  const openInterrupt = async (): Promise<string | undefined> => {
    const { values, tasks } = await graph.getState(config);
    return values.ledger === hash ? tasks[0]?.interrupts[0]?.id : undefined;
  };
  let id = decision && (await openInterrupt());
  if (!id) await graph.invoke(stateOf(runId, hash, ledger, shape.nodes), config);
  if (!decision) return;
  id ??= await openInterrupt();
  // By its id, the answer is for this interrupt alone, and never for the next.
  await graph.invoke(new Command({ resume: { [id ?? ""]: decision } }), config);
}
