import { Annotation, interrupt, type LangGraphRunnableConfig, START, StateGraph } from "@langchain/langgraph";
import type { Crew, Inputs } from "../crew/crew.js";
import { defineCrew } from "../crew/define-crew.js";
import { QuorateError } from "../errors.js";
import type { Decision } from "../ledger/types.js";
import type { RunResult } from "../report/result.js";
import { EmbeddedRuns } from "../run/embedded.js";
import type { RunOptions } from "../run/options.js";
import { firstStep } from "./routes.js";
import { runNode } from "./run-node.js";
import { CrewState, stateOf } from "./state.js";
import { type GraphNode, nodesAt, topology } from "./topology.js";
import { type Wirable, wire } from "./wire.js";

export type CrewGraphOptions = Omit<RunOptions, "crew" | "input" | "inPlace" | "from" | "until" | "onPause">;

/** What the human gate interrupts with. `error` says why the last resume value was not taken. */
export type CrewInterrupt = RunResult & { error?: string };

const Input = Annotation.Root({
  document: Annotation<string | undefined>,
  brief: Annotation<string | undefined>,
  set: Annotation<Inputs | undefined>,
});
const Output = Annotation.Root({ document: Input.spec.document, result: Annotation<RunResult | undefined> });

/** The keys that a crew's graph reads and writes, to spread into the state of yours. */
export const crewChannels = { ...Input.spec, ...Output.spec };

const State = Annotation.Root({ ...CrewState.spec, ...crewChannels });
type State = typeof State.State;

export type CrewGraph = StateGraph<
  typeof State.spec,
  State,
  typeof State.Update,
  string,
  typeof Input.spec,
  typeof Output.spec
>;

/**
 * A crew as an uncompiled graph, to compile with your own checkpointer or to use as a subgraph. It reads `document`,
 * `brief` and `set`, and writes `document` and `result`. The human gate interrupts with a `CrewInterrupt`, and is
 * resumed with a `Decision`. Its events are streamed in `custom` mode. Texts live in `options.store`, which must last
 * as long as your checkpoints.
 */
export function createCrewGraph(source: string | Crew, options: CrewGraphOptions = {}): CrewGraph {
  const crew = typeof source === "string" ? defineCrew({ extends: source }) : source;
  const shape = topology(crew.definition);
  const runs = new EmbeddedRuns(crew, options);
  const graph: CrewGraph = new StateGraph({ stateSchema: State, input: Input, output: Output });
  const wirable = graph as unknown as Wirable<State, LangGraphRunnableConfig>;

  const run = async (node: GraphNode, state: State, { signal, writer }: LangGraphRunnableConfig): Promise<object> => {
    const { runId, result } = state;
    // The panel's edges are fixed, so a halt among the reviewers arrives at the vote.
    if (result?.runId === runId && result.status !== "waiting") return { next: [], document: result.text };
    const decision = node.step === "ask" ? await awaitDecision(runs, state) : undefined;
    return runs.step({ runId, ledger: state.ledger, signal, decision, writer }, (session) =>
      runNode(session, shape.nodes, node, state, decision),
    );
  };
  wirable.addNode("start", async (state) => {
    const { runId, hash, ledger } = await runs.start(state);
    return stateOf(runId, hash, ledger, shape.nodes);
  });
  wire(wirable, crew.definition, run, true);

  const [[stage = "", first] = []] = Object.entries(crew.definition.stages);
  const steps = first ? [firstStep(first, false), firstStep(first, true)] : [];
  wirable.addEdge(START, "start");
  wirable.addConditionalEdges("start", ({ next }) => next, [
    ...new Set(steps.flatMap((next) => nodesAt(shape.nodes, { stage, next }))),
  ]);
  return graph;
}

/** A decision that cannot be taken interrupts again, with the reason, so that it never sticks to the thread. */
async function awaitDecision(runs: EmbeddedRuns, { runId, ledger, result }: State): Promise<Decision> {
  for (let error: string | undefined; ; ) {
    const given: unknown = interrupt({ ...result, error });
    try {
      return await runs.check(runId, ledger, given);
    } catch (thrown) {
      const isDecisions = thrown instanceof QuorateError && /^(invalid_(decision|input)|limit_)/.test(thrown.code);
      if (!isDecisions) throw thrown;
      error = thrown.message;
    }
  }
}
