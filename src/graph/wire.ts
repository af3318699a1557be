import { END } from "@langchain/langgraph";
import type { CrewDefinition } from "../crew/schema.js";
import type { GraphNode, Topology } from "./topology.js";

/** The part of a StateGraph that is used. Node names come from a crew, so the compiler cannot know them. */
export interface Wirable<State, Config> {
  addNode(name: string, action: (state: State, config: Config) => Promise<object>): unknown;
  addEdge(from: string, to: string): unknown;
  addConditionalEdges(from: string, route: (state: State) => string[], targets: string[]): unknown;
}

/** Adds a crew's nodes and edges. Steps decide and write `next`; the edges only follow it. */
export function wire<State extends { next: string[] }, Config>(
  graph: Wirable<State, Config>,
  { nodes, edges }: Topology,
  run: (node: GraphNode, state: State, config: Config) => Promise<object>,
  /** Lets any node end the graph, by leaving `next` empty. */
  mayEnd = false,
): void {
  for (const node of nodes) graph.addNode(node.name, (state, config) => run(node, state, config));
  for (const { name, step } of nodes) {
    const targets = edges.filter((edge) => edge.from === name).map((edge) => edge.to);
    const [only = END] = targets;
    if (step === "review" || step === "finish" || (targets.length === 1 && !mayEnd)) graph.addEdge(name, only);
    else
      graph.addConditionalEdges(
        name,
        ({ next }) => (next.length > 0 ? next : [END]),
        mayEnd ? [...targets, END] : targets,
      );
  }
}

/** More steps than a crew can take between two pauses, so that its own exits always come first. */
export function recursionLimit({ stages }: CrewDefinition, maxIterations = 0): number {
  return Object.values(stages).reduce(
    (steps, stage) => steps + (Math.max(maxIterations, stage.maxIterations) + 2) * (2 * stage.gate.retries + 6),
    10,
  );
}
