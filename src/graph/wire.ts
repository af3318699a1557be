import { END } from "@langchain/langgraph";
import type { CrewDefinition } from "../crew/schema.js";
import { stepAfter } from "./routes.js";
import type { State } from "./state.js";
import type { GraphNode } from "./topology.js";
import { nodesAt, topology } from "./topology.js";

/** The part of a StateGraph that is used. Node names come from a crew, so the compiler cannot know them. */
export interface Wirable<State, Config> {
  addNode(name: string, action: (state: State, config: Config) => Promise<object>): unknown;
  addEdge(from: string, to: string): unknown;
  addConditionalEdges(from: string, route: (state: State) => string[], targets: string[]): unknown;
}

/** Adds a crew's nodes, and the edges that take each node's outcome along its route. */
export function wire<GraphState extends Pick<State, "next" | "stage" | "_outcome">, Config>(
  graph: Wirable<GraphState, Config>,
  crew: CrewDefinition,
  run: (node: GraphNode, state: GraphState, config: Config) => Promise<object>,
  /** Lets a halt end the graph after any node, by leaving `next` empty. */
  mayEnd = false,
): void {
  const { nodes, edges } = topology(crew);
  for (const node of nodes) graph.addNode(node.name, (state, config) => run(node, state, config));
  for (const { name, step } of nodes) {
    const targets = edges.filter((edge) => edge.from === name).map((edge) => edge.to);
    const route = ({ next, stage: into, _outcome: outcome }: GraphState): string[] => {
      const stage = crew.stages[into];
      return stage && next.length > 0 ? nodesAt(nodes, { stage: into, next: stepAfter(step, outcome, stage) }) : [END];
    };
    const isFixed = step === "review" || step === "finish" || (targets.length === 1 && !mayEnd);
    if (isFixed) graph.addEdge(name, targets[0] ?? END);
    else graph.addConditionalEdges(name, route, mayEnd ? [...targets, END] : targets);
  }
}

/** More steps than a crew can take between two pauses, so that its own exits always come first. */
export function recursionLimit({ stages }: CrewDefinition, maxIterations = 0): number {
  return Object.values(stages).reduce(
    (steps, stage) =>
      steps +
      (Math.max(maxIterations, stage.maxIterations) + (stage.candidates ? 28 : 2)) * (6 * stage.gate.retries + 10),
    10,
  );
}
