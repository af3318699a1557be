import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { calcPrice } from "@pydantic/genai-prices";
import { expect, test } from "vitest";
import { pidSections, pidText } from "../../bench/speed/document.mjs";
import { SCRIPT } from "../../bench/speed/workload.mjs";
import { runCrew } from "../../src/index.js";
import { estimateRun } from "../../src/run/estimate-run.js";
import { playScript } from "../../src/testing/script.js";
import { steadyReply } from "../faults/steady-model.js";
import { quorate } from "../support/cli.js";
import { startModelServer } from "../support/model-server.js";
import { panelCrew } from "../support/runs.js";
import { scratch } from "../support/scratch.js";
import { DIALECTS } from "./dialects.js";
import { setEnv, standIn } from "./setup.js";

const input = { text: pidText(pidSections(0)) };
const context = [1, 2].map((seed) => ({ name: `notes-${seed}.md`, text: pidText(pidSections(seed)) }));
const pid = { crew: "pid", input, store: "memory", maxIterations: 2 };

function expectInside(estimate, { calls, inputTokens, outputTokens, cost }) {
  for (const [figure, real] of Object.entries({ calls, tokens: inputTokens + outputTokens, cost })) {
    if (real === null) expect(estimate[figure]).toBeNull();
    else expect(estimate[figure], `${figure} ${real}`).toSatisfy(({ low, high }) => low <= real && real <= high);
  }
}

test.each(Object.keys(DIALECTS))("a pid run passes through %s, at its price and inside its estimate", async (name) => {
  const server = await standIn(name, playScript(SCRIPT).answer);
  const notices = [];
  const options = { ...pid, context, model: server.model, maxCost: 100 };
  const estimate = await estimateRun(options);
  expect(server.chats()).toEqual([]);
  const result = await runCrew({
    ...options,
    onEvent: (event) => event.type === "model:notice" && notices.push(event),
  });

  expect(result).toMatchObject({ exitReason: "max_iterations", iterations: 2 });
  expect([server.chats().length, result.usage.calls, notices]).toEqual([14, 14, []]);
  const { input: inputTokens, read, written, output, thinking } = server.billed;
  expect(result.usage).toMatchObject({ inputTokens, outputTokens: output + thinking, cachedTokens: read });
  expectInside(estimate, result.usage);
  if (name === "ollama") return expect(result.usage.cost).toBe(0);

  // A tenth of the run's tokens is short of every price's threshold for a long prompt.
  const tenth = {
    input_tokens: inputTokens,
    cache_read_tokens: read,
    cache_write_tokens: written,
    output_tokens: output + thinking,
  };
  for (const figure of Object.keys(tenth)) tenth[figure] /= 10;
  const listed = calcPrice(tenth, DIALECTS[name].model, { providerId: name });
  expect(result.usage).toMatchObject({ currency: "USD", cost: expect.closeTo(10 * listed.total_price, 6) });
  expect(read / inputTokens).toBeGreaterThan(0.5);
});

test("of a context too large to send whole, one selection is cached, and each request adds its own", async () => {
  const server = await standIn("anthropic", playScript(SCRIPT).answer);
  const large = [1, 2, 3, 4].map((seed) => ({ name: `notes-${seed}.md`, text: pidText(pidSections(seed)) }));
  const { usage } = await runCrew({ ...pid, context: large, model: server.model });
  const messages = server.chats().map(({ body }) => body.messages);
  expect(new Set(messages.map(([stable]) => stable.content[0].text)).size).toBe(1);
  for (const [stable, rest] of messages) {
    const extra = rest.content.match(/^<source .*?^<\/source>/gms).join("");
    expect(stable.content[0].text.length + extra.length).toBeLessThan(42_000);
  }
  expect(usage.cachedTokens / usage.inputTokens).toBeGreaterThan(0.3);
});

test("a run says when it waits to ask again", async () => {
  let count = 0;
  const intercept = () => count++ === 0 && DIALECTS.anthropic.error(503, "Overloaded");
  const { model } = await standIn("anthropic", playScript(SCRIPT).answer, { intercept });
  const notices = [];
  const onEvent = (event) => event.type === "model:notice" && notices.push(event.message);
  await runCrew({ ...pid, model, maxIterations: 1, onEvent });
  expect(notices).toEqual([`The model ${model} had a fault. Asking again for analyst in a second (attempt 2 of 3).`]);
});

test("without sources, each task has one schema through the run, and the server enforces it", async () => {
  const server = await standIn("openai", playScript(SCRIPT).answer);
  await runCrew({ ...pid, model: server.model });
  const schemas = server.chats().map(({ body }) => body.response_format.json_schema);
  expect(new Set(schemas.map((each) => JSON.stringify(each))).size).toBe(new Set(schemas.map(({ name }) => name)).size);
});

test.each([
  ["a small model", { crew: "pid", input, small: true, maxIterations: 1 }],
  ["editing by section", { crew: "pid", input, editing: "sections", maxIterations: 2 }],
  ["a draft from a brief", { crew: "doc", brief: "How to brew coffee" }],
])("the estimate holds for %s, and an unknown price stays unknown", async (_, more) => {
  const { url } = await startModelServer(steadyReply);
  const options = { store: "memory", baseUrl: url, model: "test-model", ...more };
  const [estimate, { usage }] = [await estimateRun(options), await runCrew(options)];
  expect(usage.cost).toBeNull();
  expect(usage.calls).toBeGreaterThan(0);
  expectInside(estimate, usage);
});

test("a panel mixes providers, and each gets only its own key and headers", async () => {
  const { answer } = playScript({
    review: { yes: true, vote: "complete" },
    revise: { parts: [{ keep: "b1" }] },
    verify: {},
  });
  const [anthropic, google, openai] = [
    await standIn("anthropic", answer),
    await standIn("google", answer),
    await standIn("openai", answer),
  ];
  setEnv({ ANTHROPIC_API_KEY: "", OPENAI_ORG_ID: "made-up-org", TEAM: "made-up-team" });
  const role = { prompt: "You review." };
  const b = { ...role, model: google.model, reasoning: "low", headers: { "x-team": `\${TEAM}` } };
  const crew = panelCrew({}, { agents: { writer: role, a: role, b, c: { ...role, model: openai.model } } });
  const given = { model: anthropic.model, apiKey: anthropic.key, headers: { "x-run": "made-up-run" } };
  await runCrew({ ...pid, crew, maxIterations: 1, ...given });
  const sentTo = (server) =>
    [...new Set(JSON.stringify(server.requests.map(({ headers }) => headers)).match(/made-up-[\w-]+/g))].sort();
  expect(sentTo(anthropic)).toEqual([anthropic.key, "made-up-run"]);
  expect(sentTo(google)).toEqual([google.key, "made-up-team"]);
  expect(sentTo(openai)).toEqual([openai.key, "made-up-org"]);
  expect(google.chats()[0].body.reasoning_effort).toBe("low");
});

test("the command estimates, shows the cost, stores no header, and stops at --max-cost with no setup", async () => {
  const cwd = scratch();
  writeFileSync(join(cwd, "plan.md"), input.text);
  const server = await standIn("anthropic", playScript(SCRIPT).answer);
  const run = ["run", "pid", "plan.md", "--model", server.model];
  expect((await quorate([...run, "--estimate"], { cwd })).stdout).toMatch(/Calls +4 +14 .*Cost +\$0\.\d+ +\$0\.\d+/s);
  expect(server.requests).toEqual([]);

  const flags = [
    "--max-cost",
    "0.15",
    "--reasoning",
    "high",
    "--max-output-tokens",
    "7000",
    "--header",
    "X-Pass: made-up-pass",
  ];
  const { stdout } = await quorate([...run, ...flags], { cwd });
  expect(stdout).toMatch(/cost \$0\.[01]\d+/);
  expect(stdout).toContain("The budget is used up");
  expect(server.chats()[0]).toMatchObject({
    headers: { "x-pass": "made-up-pass" },
    body: { max_tokens: 7000, thinking: { type: "adaptive" }, output_config: { effort: "high" } },
  });
  const [, id] = /quorate resume (\w+)/.exec(stdout);
  expect((await quorate(["resume", id, "--max-cost", "9"], { cwd })).stderr).toMatch(/X-Pass .* not stored/);
});
