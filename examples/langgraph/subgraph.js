// node examples/langgraph/subgraph.js
// The doc crew as one node of your own graph, under your checkpointer.
import { Annotation, Command, MemorySaver, START, StateGraph } from "@langchain/langgraph";
import { createCrewGraph, crewChannels } from "quorate";

const State = Annotation.Root({ ...crewChannels, ticket: Annotation() });

const graph = new StateGraph(State)
  .addNode("prepare", ({ ticket }) => ({ brief: `A short design note for this ticket: ${ticket}` }))
  .addNode("refine", createCrewGraph("doc").compile())
  .addEdge(START, "prepare")
  .addEdge("prepare", "refine")
  .compile({ checkpointer: new MemorySaver() });

const config = { configurable: { thread_id: "ticket-1" }, recursionLimit: 500 };
let state = await graph.invoke({ ticket: "Let people sort a table by any column." }, config);

const [pause] = state.__interrupt__ ?? [];
if (pause) {
  console.log(pause.value.pending.prompt);
  state = await graph.invoke(new Command({ resume: { type: "approve", at: pause.value.pending.id } }), config);
}
console.log(`${state.result.status}\n${state.document}`);
