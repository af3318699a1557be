import { join } from "node:path";
import { Annotation, Command, MemorySaver, START, StateGraph } from "@langchain/langgraph";
import { SqliteSaver } from "@langchain/langgraph-checkpoint-sqlite";
import { expect, onTestFinished, test } from "vitest";
import { createCrewGraph, crewChannels, getRun, openStore, resumeRun } from "../../src/index.js";
import { scriptedModel } from "../../src/testing/index.js";
import { DRAFTING, revise } from "../doc/drafting.js";
import { FULL_PID, NOTE } from "../support/documents.js";
import { panelCrew, scoring, wantsMore } from "../support/runs.js";
import { scratch } from "../support/scratch.js";

const config = { configurable: { thread_id: "t" }, recursionLimit: 200 };
const pauseOf = (state) => state.__interrupt__[0].value;

/** A user's graph with the crew in the middle. */
async function parent(crew, script, { checkpointer = new MemorySaver(), location = "memory", ...options } = {}) {
  const store = await openStore(location);
  onTestFinished(() => store.close());
  const model = scriptedModel(script);
  const graph = new StateGraph(Annotation.Root({ ...crewChannels, published: Annotation() }))
    .addNode("refine", createCrewGraph(crew, { model, store, ...options }).compile())
    .addNode("publish", ({ document, result }) => ({ published: `${result.status}: ${document}` }))
    .addEdge(START, "refine")
    .addEdge("refine", "publish")
    .compile({ checkpointer });
  const start = (input, more?) => graph.invoke(input, { ...config, ...more });
  return { model, store, start, resume: (resume) => start(new Command({ resume })) };
}

test("a panel runs inside the graph, and only the crew's keys reach it", async () => {
  const { start } = await parent("pid", { analyse: {}, review: { yes: true } });
  const state = await start({ document: FULL_PID });
  expect(state.published).toBe(`accepted: ${FULL_PID}`);
  expect(Object.keys(state).sort()).toEqual(["document", "published", "result"]);
});

test("it pauses, refuses bad resume values, and goes on in a freshly built graph", async () => {
  const folder = scratch();
  const build = () => {
    const checkpointer = SqliteSaver.fromConnString(join(folder, "theirs.db"));
    onTestFinished(() => void checkpointer.db.close());
    return parent("doc", DRAFTING, { checkpointer, location: join(folder, "runs.db") });
  };
  const first = await build();
  const { runId, pending } = pauseOf(await first.start({ brief: "A table." }));
  expect(await getRun(runId, { store: first.store })).toMatchObject({ status: "waiting", pending });
  await expect(resumeRun(runId, { store: first.store })).rejects.toThrow(/part of another graph/);
  expect(pauseOf(await first.resume("yes please"))).toMatchObject({
    pending,
    error: expect.stringContaining("malformed"),
  });
  expect(pauseOf(await first.resume({ type: "approve", at: "p9" })).error).toMatch(/is for the pause p9/);

  const second = await build();
  const again = pauseOf(await second.resume(revise("Say more.")));
  expect(again).toMatchObject({ runId, iterations: 2 });
  expect(again.error).toBeUndefined();
  expect(second.model.calls.map((call) => call.task)).toEqual(["place", "write", "review"]);
  expect(pauseOf(await second.resume(revise("Say more."))).error).toMatch(/already applied/);

  const end = await second.resume({ type: "approve" });
  expect(end.published).toBe(`accepted: ${again.text}`);
  expect(end.result.usage.calls).toBe(first.model.calls.length + 3);
});

test.each([
  ["the writer", { review: wantsMore() }, "writer.write"],
  ["the panel", { "a.review": {}, "c.review": {} }, "b.review"],
])("a halt in %s ends the subgraph with the best version", async (_, script, call) => {
  const { start } = await parent(panelCrew(), script);
  const { result, published } = await start({ document: NOTE });
  expect(published).toBe(`failed: ${NOTE}`);
  expect(result.message).toContain(`The script has no reply for call 1 of ${call}`);
});

test("a budget spent in the panel stops it, even where the run is then erased", async () => {
  const { start } = await parent(panelCrew({}, { retention: "none" }), { review: {} }, { maxTokens: 10 });
  expect((await start({ document: NOTE })).result).toMatchObject({ status: "stopped", exitReason: "budget" });
});

test("one thread can run the crew twice", async () => {
  const { start, resume } = await parent("doc", DRAFTING);
  await start({ brief: "A table." });
  const first = await resume({ type: "approve" });
  expect(pauseOf(await start({ document: NOTE })).runId).not.toBe(first.result.runId);
  expect((await resume({ type: "approve" })).published).toBe(`accepted: ${NOTE}`);
});

test("compiled alone, it runs twice on one thread too", async () => {
  const options = { model: scriptedModel(DRAFTING), store: "memory", pause: false };
  const graph = createCrewGraph("doc", options).compile({ checkpointer: new MemorySaver() });
  const first = await graph.invoke({ brief: "A table." }, config);
  const second = await graph.invoke({ brief: "A list.", document: "" }, config);
  expect(second.result).toMatchObject({ status: "accepted", title: "A list.", text: second.document });
  expect(second.result.runId).not.toBe(first.result.runId);
});

test("cut off by the caller's recursion limit, it goes on without repeating a call", async () => {
  const { start, model } = await parent(panelCrew(), { review: wantsMore(), write: scoring(50, 70, 99) });
  await expect(start({ document: NOTE }, { recursionLimit: 7 })).rejects.toThrow(/Recursion limit/);
  expect((await start(null)).result).toMatchObject({ status: "accepted", iterations: 3 });
  expect(model.calls).toHaveLength(3 + 4 * 3);
});
