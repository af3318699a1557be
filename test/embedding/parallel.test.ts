import { Annotation, Command, MemorySaver, START, StateGraph } from "@langchain/langgraph";
import { expect, onTestFinished, test } from "vitest";
import { createCrewGraph, crewChannels, getRun, openStore } from "../../src/index.js";
import { scriptedModel } from "../../src/testing/index.js";
import { DRAFTING } from "../doc/drafting.js";

const config = { configurable: { thread_id: "t" }, recursionLimit: 200 };

async function crewGraph(options = {}) {
  const store = await openStore("memory");
  onTestFinished(() => store.close());
  return { store, crew: createCrewGraph("doc", { model: scriptedModel(DRAFTING), store, ...options }).compile() };
}

/** Two crews side by side, both waiting at their first pause. */
async function twoPauses() {
  const { store, crew } = await crewGraph();
  const branch = (key) => async () => ({ [key]: (await crew.invoke({ brief: key })).result.status });
  const graph = new StateGraph(Annotation.Root({ left: Annotation(), right: Annotation() }))
    .addNode("one", branch("left"))
    .addNode("two", branch("right"))
    .addEdge(START, "one")
    .addEdge(START, "two")
    .compile({ checkpointer: new MemorySaver() });
  const pauses = (await graph.invoke({}, config)).__interrupt__;
  const [left, right] = ["left", "right"].map((title) => pauses.find(({ value }) => value.title === title));
  const statuses = () =>
    Promise.all([left, right].map(async ({ value }) => (await getRun(value.runId, { store })).status));
  return { left, right, statuses, resume: (resume) => graph.invoke(new Command({ resume }), config) };
}

test("a decision answers only the run that it was made for", async () => {
  const { left, right, statuses, resume } = await twoPauses();
  const { __interrupt__: still } = await resume({ type: "approve", at: left.value.pending.id });
  expect(await statuses()).toEqual(["accepted", "waiting"]);
  expect(still.map(({ value }) => value.pending.id)).toEqual([right.value.pending.id]);
  expect(await resume({ type: "reject", at: right.value.pending.id })).toEqual({ left: "accepted", right: "rejected" });
});

test("a bare p1 answers the interrupt to which it is sent", async () => {
  const { right, statuses, resume } = await twoPauses();
  await resume({ [right.id]: { type: "approve", at: "p1" } });
  expect(await statuses()).toEqual(["waiting", "accepted"]);
});

test("a subgraph streams every event in custom mode, and to onEvent too", async () => {
  const heard = [];
  const { crew } = await crewGraph({ pause: false, onEvent: (event) => heard.push(event) });
  const graph = new StateGraph(Annotation.Root(crewChannels))
    .addNode("refine", crew)
    .addEdge(START, "refine")
    .compile();
  const streamed = [];
  const stream = await graph.stream({ brief: "A table." }, { ...config, streamMode: "custom", subgraphs: true });
  for await (const [, event] of stream) streamed.push(event);
  expect(streamed).toEqual(heard);
  expect([streamed[0].type, streamed.at(-1).type]).toEqual(["run:start", "refinement:complete"]);

  const ends = streamed.filter(({ type, phase }) => type === "model:call" && phase === "end");
  expect(new Set(ends.map(({ callId }) => callId)).size).toBe(ends.at(-1).usage.calls);
  expect(ends.reduce((sum, { callUsage }) => sum + callUsage.inputTokens, 0)).toBe(ends.at(-1).usage.inputTokens);
});
