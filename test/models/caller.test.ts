import { AsyncLocalStorage } from "node:async_hooks";
import { getEventListeners } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";
import pLimit from "p-limit";
import { expect, test, vi } from "vitest";
import { addUsage, NO_USAGE } from "../../src/models/usage.js";
import { stall, withoutUsage } from "../support/model-server.js";
import { ballot, callerWith, calling, inTurn, open, request } from "./calling.js";

const total = (usage) => usage.inputTokens + usage.outputTokens;

test("replays by step and request, free of charge, whatever the model", async () => {
  const { call, records, requests, url, caller } = await calling(() => ballot);
  await Promise.all([call(), call()]);
  const resumed = callerWith({ spent: caller.usage() }, records);
  expect(await resumed.call(await open({ model: "other", baseUrl: url }), request(), 1)).toEqual(ballot);
  expect(resumed.usage()).toEqual(caller.usage());
  expect(requests).toHaveLength(1);
  await Promise.all([call({}, 2), call({ agent: "editor" })]);
  expect(requests).toHaveLength(3);
});

test("stopped during a repair, it repeats only the repair", async () => {
  const run = new AbortController();
  const { call, records, requests, backend } = await calling(inTurn("No idea.", stall(), ballot), {
    signal: run.signal,
  });
  const first = call().catch((error) => error);
  await vi.waitUntil(() => requests.length === 2, { timeout: 60_000 });
  run.abort("killed");
  expect(await first).toBe("killed");
  expect(await callerWith({}, records).call(backend, request(), 1)).toEqual(ballot);
  expect(requests.map(({ body }) => body.messages.length)).toEqual([2, 4, 4]);
});

test("asks anew after a failed repair, and the journal holds all the spend", async () => {
  const { call, records, requests, caller } = await calling(inTurn("a", "b", "c", ballot));
  await expect(call()).rejects.toMatchObject({ fault: "malformed" });
  expect(await call()).toEqual(ballot);
  expect(requests.map(({ body }) => body.messages.length)).toEqual([2, 4, 2, 4]);
  expect([...records.values()].map(({ usage }) => usage).reduce(addUsage)).toEqual(caller.usage());
});

test("reports each request's start and end with the run's total, and prices it", async () => {
  const events = [];
  const prices = { "test-model": { input: 2, output: 10 } };
  const { call, caller, records } = await calling(() => ballot, { prices, onCall: (event) => events.push(event) });
  await call({ section: "Risks" });
  const usage = caller.usage();
  expect(usage).toMatchObject({ estimated: false, cost: (usage.inputTokens * 2 + usage.outputTokens * 10) / 1e6 });
  const [{ callId }] = records.values();
  const about = { agent: "critic", task: "review", section: "Risks", model: "test-model", callId };
  expect(events).toEqual([
    { ...about, phase: "start", usage: NO_USAGE },
    { ...about, phase: "end", usage, callUsage: usage },
  ]);
});

test.each([
  ["tokens", { maxTokens: 2500 }, false],
  ["estimated tokens", { maxTokens: 2500 }, true],
  ["cost", { maxCost: 0.0025, prices: { "test-model": { input: 1, output: 1 } } }, false],
])("a parallel panel stays within a budget of %s, and goes on with more", async (_, limits, estimated) => {
  const { caller, backend, records, requests } = await calling(
    () => (estimated ? withoutUsage(ballot) : ballot),
    limits,
  );
  const panel = ["a", "b", "c", "d", "e"].map((agent) => request({ agent, parts: ["word ".repeat(500)] }));
  const results = await Promise.allSettled(panel.map((each) => caller.call(backend, each, 1)));
  const faults = results.map((result) => (result.status === "rejected" ? result.reason.fault : "answered"));
  expect(new Set(faults)).toEqual(new Set(["answered", "budget"]));
  expect(total(caller.usage())).toBeLessThanOrEqual(2500);
  expect(caller.usage().estimated).toBe(estimated);
  expect(requests[0].body.max_tokens).toBeLessThan(2500 - 625);

  const resumed = callerWith({ spent: caller.usage(), maxTokens: 9000 }, records);
  await Promise.all(panel.map((each) => resumed.call(backend, each, 1)));
  expect([requests.length, resumed.usage().calls]).toEqual([5, 5]);
});

test("a cost limit without a price is refused before any call", async () => {
  const { call, requests } = await calling(() => ballot, { maxCost: 1 });
  await expect(call()).rejects.toMatchObject({ code: "invalid_option" });
  expect(requests).toEqual([]);
});

test("maxOutputTokens replaces the cap", async () => {
  const { call, requests } = await calling(() => ballot, {}, { maxOutputTokens: 50, model: "gpt-5-mini" });
  await call();
  expect(requests[0].body.max_completion_tokens).toBe(50);
});

test("an abort rejects running and queued calls and frees the slot, though the model ignores it", async () => {
  const run = new AbortController();
  const limit = pLimit(1);
  const invoke = vi.fn(() => new Promise(() => {}));
  const backend = await open({ model: { invoke } });
  const caller = callerWith({ limit, signal: run.signal });
  const calls = [1, 2].map((step) => caller.call(backend, request(), step).catch((error) => error));
  await vi.waitUntil(() => invoke.mock.calls.length > 0, { timeout: 60_000 });
  run.abort("stop");
  expect(await Promise.all(calls)).toEqual(["stop", "stop"]);
  expect(await limit(async () => invoke.mock.calls.length)).toBe(1);
});

test("neither the wait for a slot nor the built-in model's time counts toward the deadline", async () => {
  const limit = pLimit(1);
  const caller = callerWith({ limit, callTimeoutMs: 5, attempts: 1 });
  const reply = { text: JSON.stringify(ballot), truncated: false };
  const info = { name: "m", local: false, small: false, tiny: false };
  const slow = { info: { ...info, local: true }, complete: () => sleep(40, reply) };
  const quick = { info, complete: async () => reply };
  const answers = await Promise.all([caller.call(slow, request(), 1), caller.call(quick, request(), 2)]);
  expect(answers).toEqual([ballot, ballot]);
});

test("a finished call leaves no listener, and its open socket does not hold the run's context", async () => {
  setFlagsFromString("--expose-gc");
  const collect = runInNewContext("gc");
  const { signal } = new AbortController();
  const { call } = await calling(() => ballot, { signal, limit: (task) => task() });
  const storage = new AsyncLocalStorage();
  const context = await storage.run({}, async () => {
    await call();
    return new WeakRef(storage.getStore());
  });
  expect(getEventListeners(signal, "abort")).toEqual([]);
  for (let round = 0; round < 3; round++) await sleep(0).then(() => collect());
  expect(context.deref()).toBeUndefined();
});
