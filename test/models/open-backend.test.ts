import { AIMessage } from "@langchain/core/messages";
import { ChatOpenAI } from "@langchain/openai";
import { expect, test } from "vitest";
import { cutOff, httpError, startModelServer } from "../support/model-server.js";
import { ballot, callerWith, inTurn, open, request } from "./calling.js";

test("a server alone gives its first chat model, and needs no key", async () => {
  const { url, requests } = await startModelServer(() => ballot, { models: ["nomic-embed-text", "qwen2.5:3b"] });
  const backend = await open({ baseUrl: `${url}/` });
  expect(await callerWith().call(backend, request(), 1)).toEqual(ballot);
  expect(requests[0].body.model).toBe("qwen2.5:3b");
  expect(backend.info).toEqual({ name: "qwen2.5:3b", local: false, small: true, tiny: false });
});

test("a key alone gives the default model", async () => {
  expect((await open({ apiKey: "made-up-key" })).info.name).toBe("gpt-5.6-terra");
});

test("settings that cannot work are refused with the fix", async () => {
  const { url } = await startModelServer(() => ballot, { models: [] });
  for (const [settings, fix] of [
    [{ model: "gpt-5" }, "OPENAI_API_KEY"],
    [{ baseUrl: "localhost:1" }, "http://"],
    [{ baseUrl: url }, "--model"],
    [{ baseUrl: url, apiKey: "made\nup" }, "line break"],
  ]) {
    await expect(open(settings)).rejects.toMatchObject({
      code: "invalid_option",
      message: expect.stringContaining(fix),
    });
  }
});

test.each([
  ["SmolLM2-135M-Instruct", true, true],
  ["qwen2.5:0.5b", true, true],
  ["meta-llama/Llama-3.2-3B-Instruct", true, false],
  ["Qwen2.5-7B-Instruct-1M", false, false],
  ["Qwen3-30B-A3B", false, false],
  ["llama-8x2b-4bit", false, false],
  ["gpt-4o-mini", false, false],
])("reads the size of %s, unless told", async (name, small, tiny) => {
  const model = { modelName: name, invoke: async () => "" };
  expect((await open({ model })).info).toMatchObject({ name, small, tiny });
  expect((await open({ model, small: !small })).info.small).toBe(!small);
});

test("a LangChain model is asked for JSON in the prompt, and its faults are named", async () => {
  const { url, requests } = await startModelServer(inTurn(httpError(503), ballot, cutOff("{"), httpError(401)));
  const model = new ChatOpenAI({ model: "mine", apiKey: "made-up", maxRetries: 0, configuration: { baseURL: url } });
  const backend = await open({ model });
  const caller = callerWith();
  expect(await caller.call(backend, request(), 1)).toEqual(ballot);
  expect(requests[1].user).toContain('"enum":["complete","continue"]');
  expect(caller.usage()).toMatchObject({ calls: 1, estimated: false });
  await expect(caller.call(backend, request(), 2)).rejects.toMatchObject({ fault: "truncated" });
  await expect(caller.call(backend, request(), 3)).rejects.toMatchObject({ fault: "auth" });
});

test.each([
  [{ stop_reason: "max_tokens" }, "truncated"],
  [{ finishReason: "MAX_TOKENS" }, "truncated"],
  [{ done_reason: "length" }, "truncated"],
  [{ finishReason: "SAFETY" }, "refusal"],
  [{ stop_reason: "end_turn" }, undefined],
])("reads other providers' content parts and %j", async (response_metadata, fault) => {
  const content = [
    { type: "thinking", thinking: '{"vote":"complete"}' },
    { type: "text", text: JSON.stringify(ballot) },
  ];
  const backend = await open({ model: { invoke: async () => new AIMessage({ content, response_metadata }) } });
  const outcome = await callerWith()
    .call(backend, request(), 1)
    .catch((error) => error.fault);
  expect(outcome).toEqual(fault ?? ballot);
});
