import { Annotation, interrupt, type LangGraphRunnableConfig, START, StateGraph } from "@langchain/langgraph";
import type { Crew, Inputs } from "./crew/crew.js";
import { defineCrew } from "./crews.js";
import { QuorateError } from "./errors.js";
import { runNode } from "./graph/nodes.js";
import { CrewState, stateOf } from "./graph/state.js";
import { nodesAt, topology } from "./graph/topology.js";
import { type Wirable, wire } from "./graph/wire.js";
import type { RunOptions } from "./options.js";
import type { RunResult } from "./report/result.js";
import { checkDecision } from "./run/decision.js";
import { embeddedRuns } from "./run/embedded.js";
import { firstStep } from "./steps/stages.js";
import type { Decision } from "./store/ledger.js";

export type CrewGraphOptions = Omit<RunOptions, "crew" | "input" | "inPlace" | "from" | "until" | "onPause">;

const Input = Annotation.Root({
  document: Annotation<string | undefined>,
  brief: Annotation<string | undefined>,
  set: Annotation<Inputs | undefined>,
});
const Output = Annotation.Root({ document: Input.spec.document, result: Annotation<RunResult | undefined> });
const State = Annotation.Root({ ...CrewState.spec, ...Input.spec, ...Output.spec });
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
 * `brief` and `set`, and writes `document` and `result`. The human gate interrupts with the result so far, and is
 * resumed with a `Decision`. Texts live in `options.store`, which must last as long as your checkpoints.
 */
export function createCrewGraph(source: string | Crew, options: CrewGraphOptions = {}): CrewGraph {
  const crew = typeof source === "string" ? defineCrew({ extends: source }) : source;
  const shape = topology(crew.definition);
  const runs = embeddedRuns(crew, options);
  const graph: CrewGraph = new StateGraph({ stateSchema: State, input: Input, output: Output });
  const wirable = graph as unknown as Wirable<State, LangGraphRunnableConfig>;

  wirable.addNode("start", async (state) => {
    const { runId, hash, ledger } = await runs.start(state);
    return { ...stateOf(runId, hash, ledger, shape.nodes), result: undefined };
  });
  wire(
    wirable,
    shape,
    async (node, state, { signal }) => {
      if (node.step === "finish") return { next: [], document: state.result?.text };
      // The panel's edges are fixed, so a halt among the reviewers ends the graph here.
      if (node.step === "vote" && (await runs.hasHalted(state.runId))) return { next: [] };
      const decision = node.step === "ask" ? await awaitDecision(state) : undefined;
      return runs.step(state.runId, signal, decision, (session) =>
        runNode(session, shape.nodes, node, state, decision),
      );
    },
    true,
  );
  const [[stage = "", first] = []] = Object.entries(crew.definition.stages);
  const steps = first ? [firstStep(first, { current: null }), firstStep(first, { current: "v0" })] : [];
  wirable.addEdge(START, "start");
  wirable.addConditionalEdges("start", ({ next }) => next, [
    ...new Set(steps.flatMap((next) => nodesAt(shape.nodes, { stage, next }))),
  ]);
  return graph;

  /** A decision that cannot be taken interrupts again, with the reason, so that it never sticks to the thread. */
  async function awaitDecision({ runId, ledger, result }: State): Promise<Decision> {
    for (let error: string | undefined; ; ) {
      const given: unknown = interrupt({ ...result, error });
      try {
        return checkDecision(given, await runs.ledger(runId, ledger));
      } catch (thrown) {
        if (!(thrown instanceof QuorateError)) throw thrown;
        error = thrown.message;
      }
    }
  }
}
