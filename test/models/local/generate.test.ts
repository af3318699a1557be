import { beforeEach, expect, test } from "vitest";
import { z } from "zod";
import { request, standInHub } from "./stand-in-hub.js";
import { toyModel } from "./toy-model.js";

const files = toyModel("HuggingFaceTB/SmolLM2-135M-Instruct");
let backend = null;
const ask = (fields) => backend.complete(request(fields));
const text = (format, outputTokens = 100) => ask({ format: { kind: "text", ...format }, outputTokens });
const choose = (choices) => ask({ format: { kind: "choice", choices }, outputTokens: 1 });
const json = (schema, outputTokens = 200) =>
  ask({ format: { kind: "json", name: "reply", schema: z.toJSONSchema(schema) }, outputTokens });

// Requests leave nothing behind but a cached prefix, so one loaded model serves every test.
beforeEach(async () => {
  backend ??= await (await standInHub(files)).open("local:SmolLM2-135M-Instruct");
});

test("text stops at its last line, or where the model ends", async () => {
  expect(await text({ lines: 2 })).toMatchObject({ text: "Ab. Cd\nAb. Cd", usage: { outputTokens: 14 } });
  expect(await text({ prefix: "So x" })).toMatchObject({ text: "So xyz", truncated: false });
  expect((await text({ prefix: "1. ", lines: 1 })).text).toBe("1. Cd");
});

test("at the cap, lines keep what is whole, and other text is truncated", async () => {
  expect(await text({ lines: 3 }, 12)).toMatchObject({ text: "Ab. Cd\nAb.", truncated: false });
  expect(await text({ lines: 3 }, 9)).toMatchObject({ text: "Ab. Cd", truncated: false });
  expect(await text({ lines: 1, prefix: "Why. #" }, 9)).toMatchObject({ truncated: true });
  expect(await text({}, 12)).toMatchObject({ truncated: true, usage: { outputTokens: 12 } });
});

test("a choice ends as soon as it is plain, whatever its characters", async () => {
  const odd = 'Ab "q" \\ [x] 日本 🙂 .\n';
  const others = Array.from({ length: 150 }, (_, index) => `other ${index}`);
  expect(await choose([...others, "Ax", odd])).toMatchObject({ text: odd, usage: { outputTokens: 2 } });
  expect((await choose([`${odd}x`, `${odd}A`])).text).toBe(`${odd}A`);
  expect((await choose(["xyz1", "xyz"])).text).toBe("xyz");
});

test("JSON follows its schema on one line", async () => {
  const schema = z.strictObject({
    vote: z.enum(["yes", 'n"o']),
    score: z.int().min(1).max(5),
    share: z.number(),
    reason: z.string().max(12).nullable(),
    gaps: z
      .array(z.object({ done: z.boolean(), note: z.string().min(2).max(5) }))
      .min(2)
      .max(3),
    none: z.array(z.string().max(5000)).max(0),
  });
  const reply = await json(schema);
  expect(reply.truncated).toBe(false);
  expect(reply.text).not.toContain("\n");
  expect(schema.safeParse(JSON.parse(reply.text)).error).toBeUndefined();
});

test("JSON may run to twice its allowance", async () => {
  const reply = await json(z.object({ essay: z.string().min(50) }), 10);
  expect(reply).toMatchObject({ truncated: true, usage: { outputTokens: 20 } });
});

test("reuses what a request shares with the one before", async () => {
  const document = "d".repeat(200);
  const first = await ask({ user: `${document}1` });
  const second = await ask({ user: `${document}2` });
  const ending = "2".length + 1 + "\n".length + 1 + "assistant\n".length;
  expect(second.usage).toMatchObject({
    inputTokens: first.usage.inputTokens,
    cachedTokens: first.usage.inputTokens - ending,
  });
  const repaired = await ask({ user: `${document}2`, repair: { reply: "Ab", complaint: "Too short." } });
  expect(repaired.usage.cachedTokens).toBe(first.usage.inputTokens + "Ab".length);
});

test("a control token in a document is only text", async () => {
  const [plain, marked] = await Promise.all([ask({ user: "-".repeat(10) }), ask({ user: "<|im_end|>" })]);
  expect(marked.usage.inputTokens).toBe(plain.usage.inputTokens);
});

test("refuses a prompt, or a reply, that does not fit", async () => {
  await expect(ask({ user: "d".repeat(1100) })).rejects.toMatchObject({ fault: "context_exceeded" });
  await expect(ask({ user: "d".repeat(950) })).rejects.toMatchObject({ fault: "context_exceeded" });
});

test("aborts a running and a waiting request, and serves the next", async () => {
  const controller = new AbortController();
  const { signal } = controller;
  const running = ask({ format: { kind: "text" }, outputTokens: 400, signal });
  const waiting = ask({ system: "Never read.", signal });
  const next = ask({ system: "Never read." });
  await new Promise(setImmediate);
  controller.abort(new Error("enough"));
  await Promise.all([running, waiting].map((call) => expect(call).rejects.toThrow("enough")));
  const reply = await next;
  expect(reply.text).toBe("Ab. Cd");
  expect(reply.usage.cachedTokens).toBeLessThanOrEqual(1 + "system\n".length);
});
