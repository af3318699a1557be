import { inspect } from "node:util";
import pLimit from "p-limit";
import { expect, onTestFinished, test, vi } from "vitest";
import { httpError, reset, stall } from "../support/model-server.js";
import { ballot, callerWith, calling, inTurn, open, request } from "./calling.js";

test.each([
  ["rate_limited", httpError(429)],
  ["rate_limited", httpError(429, "Slow down", { "retry-after": "0" })],
  ["server", httpError(500)],
  ["server", httpError(503)],
  ["server", reset()],
  ["server", httpError(200, "The upstream provider failed")],
  ["server", httpError(200, {})],
])("makes exactly the configured attempts on %s (%#)", async (fault, reply) => {
  const { call, requests } = await calling(() => reply);
  await expect(call()).rejects.toMatchObject({ name: "ModelError", fault, fatal: false });
  expect(requests).toHaveLength(3);
});

test("recovers when a retry succeeds", async () => {
  const { call, caller } = await calling(inTurn(httpError(503), reset(), ballot));
  expect(await call()).toEqual(ballot);
  expect(caller.usage().calls).toBe(1);
});

test.each([429, 503])("waits for Retry-After on %i without holding its slot", async (status) => {
  const run = new AbortController();
  const { call, requests } = await calling(
    ({ user }) => (user === "first" ? httpError(status, "Busy", { "retry-after": "119" }) : ballot),
    { limit: pLimit(1), signal: run.signal },
  );
  const first = call({ parts: ["first"] }).catch((error) => error);
  for (const step of [1, 2, 3]) await call({}, step);
  run.abort("stopped");
  expect(await first).toBe("stopped");
  expect(requests.filter(({ user }) => user === "first")).toHaveLength(1);
});

test.each([
  ["auth", httpError(401), /OPENAI_API_KEY/],
  ["unknown_model", httpError(404, "The model `test-model` does not exist"), /--model/],
  ["unknown_model", httpError(400, "test-model is not a valid model ID"), /--model/],
  ["quota", httpError(429, { error: { message: "Check your plan", code: "insufficient_quota" } }), /credit/],
  ["context_exceeded", httpError(413), /context/],
])("fails at once on %s, naming the fix", async (fault, reply, message) => {
  const { call, requests } = await calling(() => reply);
  await expect(call()).rejects.toMatchObject({ fault, fatal: true, message: expect.stringMatching(message) });
  expect(requests).toHaveLength(1);
});

test("does not repeat a request that the server calls bad", async () => {
  const { call, requests } = await calling(() => httpError(400, { detail: "Roles must alternate" }));
  await expect(call()).rejects.toThrow("Roles must alternate");
  expect(requests).toHaveLength(1);
});

test("says when nothing is listening", async () => {
  const { call, close, url } = await calling(() => ballot);
  await close();
  await expect(call()).rejects.toMatchObject({ fault: "unreachable", message: expect.stringContaining(url) });
  await expect(open({ baseUrl: url })).rejects.toMatchObject({ fault: "unreachable" });
});

test.each([
  ["a stalled body", stall],
  ["missing headers", () => new Promise(() => {})],
])("the deadline ends %s", async (_, handler) => {
  const { call } = await calling(handler, { callTimeoutMs: 100, attempts: 1 });
  await expect(call()).rejects.toMatchObject({ fault: "timeout", fatal: false });
});

test.each([
  ["response_format", "This response_format type is unavailable now"],
  ["temperature", "Unsupported value: 'temperature' does not support 0.2 with this model."],
  ["max_tokens", "Unsupported parameter: 'max_tokens' is not supported. Use 'max_completion_tokens' instead."],
  ["stream_options", "Unrecognized request argument supplied: stream_options"],
  ["stream", "Your organization must be verified to stream this model."],
])("falls back once from %s, also in parallel, and remembers", async (field, message) => {
  const { call, requests, notices, caller } = await calling(
    ({ body }) => (field in body ? httpError(400, message) : ballot),
    { attempts: 1 },
    { temperature: 0.2 },
  );
  expect(await Promise.all([1, 2, 3].map((step) => call({}, step)))).toEqual([ballot, ballot, ballot]);
  requests.length = 0;
  await call({}, 4);
  expect(requests).toHaveLength(1);
  expect(notices).toHaveLength(1);
  expect(requests[0].body.max_tokens ?? requests[0].body.max_completion_tokens).toBeGreaterThan(100);
  expect(requests[0].user.includes("JSON Schema")).toBe(field === "response_format");
  expect(caller.usage().calls).toBe(4);
});

test("gives up the room for reasoning before it calls a request too long", async () => {
  const tooLong = httpError(400, "This model's maximum context length is 4096 tokens. Lower max_tokens.");
  const { call, requests } = await calling(({ body, user }) =>
    user.length + body.max_tokens > 4096 ? tooLong : ballot,
  );
  expect(await call()).toEqual(ballot);
  await expect(call({ parts: ["word ".repeat(1000)] })).rejects.toMatchObject({ fault: "context_exceeded" });
  expect(requests).toHaveLength(3);
});

test("shows the schema to a server that takes it and ignores it", async () => {
  const { call, requests } = await calling(({ body }) =>
    body.messages.at(-1).content.includes("JSON Schema") ? ballot : "Looks unfinished to me.",
  );
  expect([await call({}, 1), await call({}, 2)]).toEqual([ballot, ballot]);
  expect(requests).toHaveLength(3);
});

test("keys reach the server and never an error", async () => {
  vi.stubEnv("OTHER_API_KEY", "made-up-env-key");
  onTestFinished(() => void vi.unstubAllEnvs());
  const { call, url, requests } = await calling(
    ({ headers, path }) => httpError(401, `Bad: ${headers.authorization} ${path} made-up-env-key`),
    {},
    { apiKey: "made-up-api-key" },
  );
  const inUrl = await open({ model: "m", baseUrl: `${url.replace("//", "//me:made-up%40pass@")}?code=made-up-query` });
  const errors = [
    await call().catch((e) => e),
    await callerWith()
      .call(inUrl, request(), 1)
      .catch((e) => e),
  ];
  const basic = btoa("me:made-up@pass");
  expect(requests.map(({ headers }) => headers.authorization)).toEqual(["Bearer made-up-api-key", `Basic ${basic}`]);
  expect(requests[1].path).toBe("/v1/chat/completions?code=made-up-query");
  expect(errors).toMatchObject([{ fault: "auth" }, { fault: "auth" }]);
  expect(inspect(errors, { depth: 9 })).not.toMatch(new RegExp(`made-up|${basic}`));
});
