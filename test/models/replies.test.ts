import { expect, test } from "vitest";
import { z } from "zod";
import { completion, cutOff, httpError, refusal } from "../support/model-server.js";
import { ballot, calling, inTurn } from "./calling.js";

const json = JSON.stringify(ballot);
const decoy = JSON.stringify({ vote: "complete", reason: "decoy" });

test.each([
  ["a fence", `Here it is:\n\`\`\`json\n${json}\n\`\`\`\nFill in {name} as needed.`],
  ["a think block with a decoy", `<think>Perhaps ${decoy}, or { "vote</think>\n${json}`],
  ["a think block that the template opened", `Perhaps {"vote": \n</think>\n\n${json}`],
  ["a quoted sample", `The document shows ${decoy}. My ballot: ${json}`],
  ["a trailing comma", json.replace("}", ",}")],
  [
    "reasoning parts",
    completion({
      content: [
        { type: "text", text: json },
        { type: "reasoning", text: decoy },
      ],
    }),
  ],
  ["a whole completion where a stream was asked for", httpError(200, { choices: [{ message: { content: json } }] })],
])("finds the answer despite %s", async (_, reply) => {
  const { call, requests } = await calling(() => reply);
  expect(await call()).toEqual(ballot);
  expect(requests).toHaveLength(1);
});

test("keeps fences and think tags inside JSON strings", async () => {
  const answer = { ...ballot, reason: 'a</think>\n```json\n{"a": 1}\n```\n<think>b</think> }' };
  const { call } = await calling(inTurn(answer, `\`\`\`json\n${JSON.stringify(answer)}\n\`\`\``));
  expect([await call({}, 1), await call({}, 2)]).toEqual([answer, answer]);
});

test.each([
  ["truncated", cutOff(json.slice(0, -8)), /cut off/],
  ["truncated", completion({ content: json, finish: null }), /cut off/],
  ["refusal", refusal("I cannot help with that."), /I cannot help with that/],
  ["refusal", completion({ content: "", finish: "content_filter" }), /content filter/],
  ["empty", "", /empty/],
  ["empty", `<think>${decoy}`, /empty/],
])("names a %s reply, keeps its spend and does not repair it (%#)", async (fault, reply, message) => {
  const { call, requests, records, caller } = await calling(() => reply);
  await expect(call()).rejects.toMatchObject({ fault, fatal: false, message: expect.stringMatching(message) });
  expect(requests).toHaveLength(1);
  expect([...records.values()]).toMatchObject([{ error: expect.stringContaining(fault), usage: caller.usage() }]);
  expect(caller.usage().calls).toBe(1);
});

test("asks once for a repair, saying what was wrong", async () => {
  const { call, requests } = await calling(inTurn({ vote: "maybe", reason: "" }, ballot));
  expect(await call()).toEqual(ballot);
  expect(requests[1].body.messages.slice(2)).toEqual([
    { role: "assistant", content: '{"vote":"maybe","reason":""}' },
    { role: "user", content: expect.stringContaining("vote: Invalid option") },
  ]);
});

test("never closes unfinished JSON itself, even when the server says it is whole", async () => {
  const { call, requests } = await calling(() => json.slice(0, -8));
  await expect(call()).rejects.toMatchObject({ fault: "malformed" });
  expect(requests).toHaveLength(2);
});

test("sends a strict schema, and reads null as a field left out", async () => {
  const item = z.object({ note: z.string().optional(), quote: z.string().nullable(), rank: z.number().default(1) });
  const { call, requests } = await calling(() => ({ items: [{ note: null, quote: null, rank: null }] }));
  const schema = z.object({ items: z.array(item) });
  expect(await call({ reply: { kind: "json", schema } })).toEqual({ items: [{ quote: null, rank: 1 }] });
  expect(requests[0].schema.properties.items.items).toMatchObject({
    required: ["note", "quote", "rank"],
    additionalProperties: false,
    properties: { note: { anyOf: [{ type: "string" }, { type: "null" }] } },
  });
  expect(JSON.stringify(requests[0].schema)).not.toMatch(/default|\$schema/);
});

test("puts a schema that strict mode cannot express in the prompt", async () => {
  const { call, requests } = await calling(() => ({ a: 1 }));
  expect(await call({ reply: { kind: "json", schema: z.record(z.string(), z.number()) } })).toEqual({ a: 1 });
  expect(requests[0].schema).toBeUndefined();
  expect(requests[0].user).toContain("JSON Schema");
});

test.each([[{ answer: "no" }], ["<think>yes</think> **No.**"]])("reads the choice in %j", async (reply) => {
  const { call, requests } = await calling(() => reply);
  expect(await call({ reply: { kind: "choice", choices: ["yes", "no"] } })).toBe("no");
  expect(requests[0].schema.properties.answer.enum).toEqual(["yes", "no"]);
});

test.each([
  [{}, "<think>Hm.</think>\n\nUse a `<think>` tag.", "Use a `<think>` tag."],
  [{ lines: 2, prefix: "- " }, "Sure:\n- one\n- two\n- three", "- one\n- two"],
  [{ prefix: "Goal: " }, "ship it", "Goal: ship it"],
  [{ lines: 3 }, cutOff("one\ntwo\nthr"), "one\ntwo"],
])("shapes text to %j", async (format, reply, text) => {
  const { call } = await calling(() => reply);
  expect(await call({ reply: { kind: "text", ...format } })).toBe(text);
});

test("a text cut off in its first line is not used", async () => {
  const { call } = await calling(() => cutOff("The first"));
  await expect(call({ reply: { kind: "text", lines: 2 } })).rejects.toMatchObject({ fault: "truncated" });
});
