import { expect, test } from "vitest";
import { usageLine } from "../../src/cli/layout.js";
import { chooseModel } from "../../src/models/choose-model.js";
import { listedTariff } from "../../src/models/prices.js";
import { serverAddress } from "../../src/models/server-address.js";
import { addUsage, NO_USAGE } from "../../src/models/usage.js";
import { settingsWith } from "../../src/run/settings.js";
import { callerWith, open, request } from "../models/calling.js";
import { setEnv, standIn } from "./setup.js";

const GATEWAY = "http://127.0.0.1:9/v1";
const KEYS = { OPENAI_API_KEY: "for-openai", ANTHROPIC_API_KEY: "for-anthropic" };
const asItIs = { provider: undefined, model: "anthropic:x", baseUrl: GATEWAY };

test.each([
  [{}, { model: "anthropic:x" }, {}, { model: "x", baseUrl: "https://api.anthropic.com/v1", apiKey: "for-anthropic" }],
  [{}, { model: "google:x" }, {}, { apiKey: undefined }],
  [{}, { model: "anthropic:x", baseUrl: GATEWAY }, {}, { ...asItIs, apiKey: "for-openai" }],
  [{ OPENAI_BASE_URL: GATEWAY }, { model: "anthropic:x" }, {}, { ...asItIs, apiKey: "for-openai" }],
  [{}, {}, { model: "anthropic:x", baseUrl: GATEWAY }, { ...asItIs, apiKey: undefined }],
  [
    {},
    { baseUrl: GATEWAY, apiKey: "given" },
    { model: "anthropic:x" },
    { provider: "anthropic", apiKey: "for-anthropic" },
  ],
  [{}, { baseUrl: GATEWAY }, { model: "openai:x" }, { model: "x", baseUrl: GATEWAY }],
  [{}, { model: "anthropic:x", apiKey: "given" }, { model: "gpt-x" }, { apiKey: "for-openai" }],
  [
    {},
    { model: "ollama:qwen2.5:14b" },
    {},
    { model: "qwen2.5:14b", baseUrl: "http://127.0.0.1:11434/v1", apiKey: undefined },
  ],
  [{ OLLAMA_HOST: "0.0.0.0:9" }, { model: "ollama:x" }, {}, { baseUrl: GATEWAY }],
  [
    { AZURE_OPENAI_ENDPOINT: "http://127.0.0.1:9/openai/v1/", AZURE_OPENAI_API_VERSION: "2024-10-21" },
    { model: "azure:mine" },
    {},
    { baseUrl: "http://127.0.0.1:9/openai/deployments/mine?api-version=2024-10-21" },
  ],
])("with %j, the run's %j and the agent's %j", (env, run, agent, expected) => {
  setEnv({ ...KEYS, ANTHROPIC_BASE_URL: "", OLLAMA_HOST: "", ...env });
  expect(chooseModel(run, agent)).toMatchObject(expected);
});

test.each([
  [{ model: "google:x" }, "set GEMINI_API_KEY"],
  [{ model: "azure:x" }, "set AZURE_OPENAI_ENDPOINT"],
  [{ model: "anthropic:" }, "after the colon"],
  [{ baseUrl: "https://made-up.openai.azure.com/openai/v1" }, "Name a deployment"],
  [{ model: "x", baseUrl: GATEWAY, headers: { "x-pass": `\${NOT_SET}` } }, "set NOT_SET"],
])("%j is refused before any request", async (options, fix) => {
  await expect((async () => open(chooseModel(options)))()).rejects.toThrow(fix);
});

test("Azure by its base URL gets the key in api-key", () => {
  const { headers } = serverAddress({ baseUrl: "https://made-up.openai.azure.com/openai/v1", apiKey: "key" });
  expect(headers["api-key"]).toBe("key");
});

test("a run that moves to a provider leaves its server and headers behind", () => {
  const stored = settingsWith({ inputs: {} }, { model: "x", baseUrl: GATEWAY, headers: { a: `\${A}`, b: "plain" } });
  expect(stored.headers).toEqual({ a: `\${A}`, b: "(withheld)" });
  expect(settingsWith(stored, { model: "y" })).toMatchObject({ baseUrl: GATEWAY, headers: stored.headers });
  const { baseUrl, headers } = settingsWith(stored, { model: "anthropic:x" });
  expect([baseUrl, headers]).toEqual([undefined, undefined]);
});

test("a long prompt has its own price, and an open model on an unknown server has none", async () => {
  const tariff = await listedTariff("gpt-5.4", "openai");
  expect(tariff.at(300_000).input).toBe(2 * tariff.at(1000).input);
  expect(await listedTariff("llama-3.3-70b-versatile", undefined, GATEWAY)).toBeUndefined();
  expect(await listedTariff("llama-3.3-70b-versatile", undefined, "https://api.groq.com/openai/v1")).toBeDefined();
});

test("the user's price overrides the table's, with its own rate for reasoning", async () => {
  const { model, billed } = await standIn("google");
  const caller = callerWith({ prices: { "gemini-3.8-flash": { input: 0, output: 0, reasoning: 1e6 } } });
  await caller.call(await open(chooseModel({ model })), request(), 1);
  expect([caller.usage().cost, caller.usage().currency]).toEqual([billed.thinking, undefined]);
});

test("an unknown price is shown as unknown, also beside a known one", () => {
  const unknown = { ...NO_USAGE, calls: 2 };
  expect(usageLine(unknown)).toContain("cost unknown");
  expect(usageLine(addUsage(unknown, { ...NO_USAGE, calls: 1, cost: 0.5, currency: "USD" }))).toContain(
    "cost $0.5000 and 2 calls of unknown price",
  );
});
