import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { usageLine } from "../../src/cli/layout.js";
import { resumeRun, runCrew } from "../../src/index.js";
import { chooseModel } from "../../src/models/choose-model.js";
import { listedTariff } from "../../src/models/prices.js";
import { serverAddress } from "../../src/models/server-address.js";
import { addUsage, NO_USAGE } from "../../src/models/usage.js";
import { playScript } from "../../src/testing/script.js";
import { callerWith, open, request } from "../models/calling.js";
import { panelCrew, wantsMore } from "../support/runs.js";
import { scratch } from "../support/scratch.js";
import { DIALECTS } from "./dialects.js";
import { setEnv, standIn } from "./setup.js";

const GATEWAY = "http://127.0.0.1:9/v1";
const OTHER = "http://127.0.0.1:9/other/v1";
const KEYS = { OPENAI_API_KEY: "for-openai", ANTHROPIC_API_KEY: "for-anthropic" };
const asItIs = { provider: undefined, model: "anthropic:x", baseUrl: GATEWAY };

test.each([
  [{}, { model: "anthropic:x" }, {}, { model: "x", baseUrl: "https://api.anthropic.com/v1", apiKey: "for-anthropic" }],
  [{}, { model: "google:x" }, {}, { apiKey: undefined }],
  [{}, { model: "anthropic:x", baseUrl: GATEWAY }, {}, { ...asItIs, apiKey: "for-openai" }],
  [{ OPENAI_BASE_URL: GATEWAY }, { model: "anthropic:x" }, {}, { ...asItIs, apiKey: "for-openai" }],
  [{}, {}, { model: "anthropic:x", baseUrl: GATEWAY }, { ...asItIs, apiKey: undefined }],
  [{}, { baseUrl: GATEWAY, apiKey: "given" }, { model: "anthropic:x" }, { ...asItIs, apiKey: "given" }],
  [{ ANTHROPIC_BASE_URL: OTHER }, { baseUrl: GATEWAY }, { model: "anthropic:x" }, asItIs],
  [{ OPENAI_BASE_URL: GATEWAY }, {}, { model: "anthropic:x", apiKeyEnv: "ANTHROPIC_API_KEY" }, asItIs],
  [{ OPENAI_BASE_URL: GATEWAY, ANTHROPIC_BASE_URL: OTHER }, {}, { model: "anthropic:x" }, { baseUrl: OTHER }],
  [{}, { baseUrl: GATEWAY }, { model: "openai:x" }, { model: "openai:x", baseUrl: GATEWAY }],
  [{ OPENAI_BASE_URL: GATEWAY }, { model: "openai:x" }, {}, { model: "openai:x", baseUrl: GATEWAY }],
  [{ OPENAI_BASE_URL: "https://api.openai.com/v1" }, { model: "openai:x" }, {}, { model: "x" }],
  [{ OPENAI_API_BASE: OTHER }, { model: "openai:x", apiKey: "given" }, { model: "y" }, { apiKey: "for-openai" }],
  [{ TEAM_KEY: "team" }, { model: "openai:x" }, { apiKeyEnv: "TEAM_KEY" }, { apiKey: "team" }],
  [{ TEAM_KEY: "team" }, {}, { model: "anthropic:x", apiKeyEnv: "TEAM_KEY" }, { apiKey: "team" }],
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

test("an agent's key does not follow the run to another provider", () => {
  setEnv({ TEAM_KEY: "for-openai" });
  expect(() => chooseModel({ model: "anthropic:x" }, { apiKeyEnv: "TEAM_KEY" })).toThrow(/TEAM_KEY but no model/);
});

test("Azure by its base URL gets the key in api-key", () => {
  const { headers } = serverAddress({ baseUrl: "https://made-up.openai.azure.com/openai/v1", apiKey: "key" });
  expect(headers["api-key"]).toBe("key");
});

describe("a resumed run", () => {
  const headers = { "x-pass": `\${PASS}` };
  const { answer } = playScript({ review: wantsMore(), revise: { parts: [{ keep: "b1" }] }, verify: {} });

  /** Starts a run that stops before its first call, and gives a function that resumes it and returns its notices. */
  async function stopped(options) {
    setEnv({ PASS: "made-up-pass" });
    const store = join(scratch(), "runs.db");
    const crew = panelCrew({ maxIterations: 1 });
    const { runId } = await runCrew({ crew, input: { text: "A plan." }, store, headers, maxTokens: 1, ...options });
    return async (changes) => {
      const notices = [];
      const onEvent = (event) => event.type === "model:notice" && notices.push(event.message);
      await resumeRun(runId, { crew, store, maxTokens: 1e6, onEvent, ...changes });
      return notices.join("\n");
    };
  }
  const passes = ({ requests }) => [...new Set(requests.map((each) => each.headers["x-pass"]))];

  test("leaves its headers behind when its model came from the environment, and says so", async () => {
    const [first, second] = [await standIn("anthropic", answer), await standIn("openai", answer)];
    setEnv({ QUORATE_MODEL: first.model });
    const resume = await stopped({});
    expect(await resume({ model: DIALECTS.openai.model })).toMatch(/headers \(x-pass\).*left out/);
    expect(passes(second)).toEqual([undefined]);
  });

  test.each([
    ["another base URL", (server) => ({ baseUrl: `${server.origin}/v1` })],
    ["no base URL", (server) => ({ baseUrl: "", model: server.model })],
  ])("leaves its headers behind for %s", async (_, changes) => {
    const second = await standIn("openai", answer);
    const resume = await stopped({ baseUrl: GATEWAY, model: DIALECTS.openai.model });
    expect(await resume(changes(second))).toContain("left out");
    expect([passes(second), second.chats().length > 0]).toEqual([[undefined], true]);
  });

  test("keeps its gateway and its headers, whatever the new model's name", async () => {
    const gateway = await standIn("openai", answer, { models: ["openai:x"] });
    const openai = await standIn("openai", answer);
    const resume = await stopped({ baseUrl: `${gateway.origin}/v1`, model: "m" });
    expect(await resume({ model: "openai:x" })).toContain("the name openai:x is sent as it is");
    expect([passes(gateway), openai.requests]).toEqual([["made-up-pass"], []]);
  });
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
