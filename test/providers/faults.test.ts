import pLimit from "p-limit";
import { expect, test } from "vitest";
import { chooseModel } from "../../src/models/choose-model.js";
import { ballot, callerWith, calling, open, request } from "../models/calling.js";
import { httpError } from "../support/model-server.js";
import { DIALECTS } from "./dialects.js";
import { callOnce, standIn } from "./setup.js";

const HOSTED = Object.keys(DIALECTS).filter((name) => name !== "ollama");
const long = (words: number) => ({ parts: ["Some words. ".repeat(words / 2)] });
const counted = (prompt_tokens: number, cached_tokens = 0) =>
  httpError(200, {
    choices: [{ message: { content: JSON.stringify(ballot) } }],
    usage: { prompt_tokens, prompt_tokens_details: { cached_tokens } },
  });

test.each(HOSTED)("%s: a bad key is named at once", async (name) => {
  const { model, requests } = await standIn(name);
  await expect(callOnce({ model, apiKey: "made-up-wrong" })).rejects.toMatchObject({
    fault: "auth",
    message: expect.not.stringContaining("Troubleshooting"),
  });
  expect(requests).toHaveLength(1);
});

test.each(["Please pass a valid API key", "API key expired. Please renew the API key."])(
  "Gemini's 400 is a bad key when it says: %s",
  async (message) => {
    const intercept = () => [400, [{ error: { code: 400, message, status: "INVALID_ARGUMENT" } }]];
    const { model } = await standIn("google", undefined, { intercept });
    await expect(callOnce({ model })).rejects.toThrow("Set a valid key in GEMINI_API_KEY.");
  },
);

test.each(Object.keys(DIALECTS))("%s: for a retired model, the error says what can be used", async (name) => {
  await standIn(name, undefined, { models: ["older", "text-embedding", "newer"] });
  await expect(callOnce({ model: `${name}:retired` })).rejects.toMatchObject({
    fault: "unknown_model",
    message: expect.stringContaining(name === "azure" ? "Name a deployment" : "there: newer, older."),
  });
});

test.each([
  ["google", (body) => body.response_format && "Invalid JSON payload: response_format"],
  ["azure", (body) => body.prompt_cache_options && "prompt_cache_options is not supported on this model"],
  ["openai", (body) => body.reasoning_effort && "Unsupported value: 'reasoning_effort' does not support 'max'"],
  ["ollama", ({ think }) => typeof think === "string" && `think value "${think}" is not supported for this model`],
  ["anthropic", (body) => body.output_config && "adaptive thinking is not supported on this model"],
  ["anthropic", (body) => body.max_tokens > 8192 && `max_tokens: ${body.max_tokens} > 8192, which is the maximum`],
])("%s: a rejected field is given up, with a notice (%#)", async (name, complain) => {
  const intercept = (body) => complain(body) && DIALECTS[name].error(400, complain(body));
  const { model, chats } = await standIn(name, undefined, { intercept });
  const notices = [];
  expect(await callOnce({ model, reasoning: "max" }, {}, notices)).toEqual(ballot);
  expect([chats().length, notices.length]).toEqual([2, 1]);
});

test("Gemini's wait is read from the body", async () => {
  const details = [{ "@type": "type.googleapis.com/google.rpc.RetryInfo", retryDelay: "38s" }];
  const intercept = () => [429, [{ error: { code: 429, message: "You exceeded your current quota.", details } }]];
  const { model } = await standIn("google", undefined, { intercept });
  const call = callerWith({ attempts: 1 }).call(await open(chooseModel({ model })), request(), 1);
  await expect(call).rejects.toMatchObject({ fault: "rate_limited", details: { retryAfterMs: 38_000 } });
});

test("OpenRouter's reason is read from its metadata, and its credit sets the cap", async () => {
  const upstream = (raw: string) => [400, { error: { message: "Provider returned error", metadata: { raw } } }];
  const intercept = (body) =>
    (body.max_tokens > 3000 &&
      DIALECTS.openrouter.error(402, "This needs fewer max_tokens. You can only afford 3000")) ||
    (body.response_format && upstream("response_format is not supported")) ||
    (body.messages.at(-1).content.includes("forbidden") && upstream("A made-up reason"));
  const { model, chats } = await standIn("openrouter", undefined, { intercept });
  expect(await callOnce({ model })).toEqual(ballot);
  expect(chats().at(-1).body.max_tokens).toBe(3000);
  await expect(callOnce({ model }, { parts: ["forbidden"] })).rejects.toThrow("A made-up reason");
});

test("Groq's tokens a minute set the cap, and a request that cannot fit blames the plan", async () => {
  const { call } = await calling(({ body, user }) => {
    const requested = Math.ceil(user.length / 4) + body.max_tokens;
    const message = `Request too large for model on tokens per minute (TPM): Limit 8000, Requested ${requested}`;
    return requested > 8000 ? httpError(413, message) : ballot;
  });
  expect(await call({ ...long(2000), outputTokens: 7000 })).toEqual(ballot);
  await expect(call(long(6000))).rejects.toMatchObject({ fault: "quota", message: expect.stringContaining("plan") });
});

test("a server that ignores the schema, and sends JSON of its own, is repaired only once", async () => {
  const { call, requests } = await calling(({ body }) =>
    body.messages.at(-1).content.includes("JSON Schema") ? ballot : { verdict: "fine" },
  );
  expect([await call({}, 1), await call({}, 2), requests.length]).toEqual([ballot, ballot, 3]);
});

test("LM Studio's empty stream is an overflow", async () => {
  const { model } = await standIn("openai", undefined, { intercept: () => [200, ""] });
  await expect(callOnce({ model }, long(4000))).rejects.toMatchObject({ fault: "context_exceeded" });
});

test.each([
  ["just the size of a context", long(3600), 4096],
  ["fewer tokens than words", long(9000), 5000],
  ["text without spaces", { parts: ["这是一个句子。".repeat(2000)] }, 4096],
  ["a table of figures", { parts: ["| 12 | 10407 | 2355699 |\n".repeat(300)] }, 4096],
  ["part of it cached", long(4000), 3000, 1500],
])("a cut prompt is a failure, paid for and never replayed: %s", async (_, prompt, read, cached = 0) => {
  const { call, caller, requests } = await calling(() => counted(read, cached));
  for (const _try of [1, 2]) await expect(call(prompt)).rejects.toMatchObject({ fault: "prompt_cut", fatal: true });
  expect([requests.length, caller.usage().inputTokens]).toEqual([4, 4 * read]);
});

test("a whole prompt that is the size of a context by chance is not taken for a cut", async () => {
  const prompt = long(3600);
  const { call } = await calling(({ user }) => counted(4096 + user.length - prompt.parts[0].length));
  expect(await call(prompt)).toEqual(ballot);
});

test.each([
  ["a thrifty tokenizer", 3700, 0],
  ["a count that leaves out the cached tokens", 1500, 3500],
])("%s is not taken for a cut", async (_, read, cached) => {
  const { call } = await calling(() => counted(read, cached));
  expect(await call(long(3600))).toEqual(ballot);
});

test("Ollama is asked for the context that a request needs, and never for less than before", async () => {
  const { model, chats } = await standIn("ollama");
  for (const words of [10, 9000, 10]) await callOnce({ model, reasoning: "none" }, long(words));
  expect(chats().map(({ body }) => body.options.num_ctx)).toEqual([8192, 24_576, 24_576]);
});

test.each([
  ["context_exceeded", false],
  ["prompt_cut", true],
])("beyond its model's context, Ollama fails with %s", async (fault, alwaysCuts) => {
  const { model } = await standIn("ollama", undefined, { contextLength: 6000, alwaysCuts });
  await expect(callOnce({ model }, long(4400))).rejects.toMatchObject({ fault });
});

test("Ollama behind a base URL is recognised once for all agents, and its first reply is not used", async () => {
  const { origin, requests } = await standIn("ollama");
  const choice = chooseModel({ model: DIALECTS.ollama.model, baseUrl: `${origin}/v1` });
  for (const backend of [await open(choice), await open(choice)])
    expect(await callerWith().call(backend, request(long(9000)), 1)).toEqual(ballot);
  expect(requests.map(({ path }) => path)).toEqual(["/v1/chat/completions", "/api/show", "/api/chat", "/api/chat"]);
});

test.each([
  ["by its prefix", ({ model }) => ({ model })],
  ["behind a base URL", ({ origin }) => ({ model: DIALECTS.ollama.model, baseUrl: `${origin}/v1` })],
])("a request to Ollama %s is free, and starts, with its deadline, only when the last has ended", async (_, given) => {
  const running = new Set();
  const seen = [];
  const server = await standIn("ollama", () => {
    seen.push(running.size);
    return ballot;
  });
  const onCall = ({ phase, callId }) => (phase === "start" ? running.add(callId) : running.delete(callId));
  const caller = callerWith({ onCall, attempts: 1, limit: pLimit(2) });
  const backends = await Promise.all([1, 2, 3, 4].map(() => open(chooseModel(given(server)))));
  await Promise.all(backends.map((backend, step) => caller.call(backend, request(), step)));
  expect(seen).toEqual([1, 1, 1, 1]);
  expect(caller.usage()).toEqual({ ...caller.usage(), calls: 4, cost: 0, currency: "USD", unpricedCalls: undefined });
});
