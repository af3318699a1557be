import { resolve } from "node:path";
import { DynamicTool, tool } from "@langchain/core/tools";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { z } from "zod";
import { z as z3 } from "zod/v3";
import { httpError } from "../support/model-server.js";
import { panelCrew, runScripted, wantsMore } from "../support/runs.js";

const role = { prompt: "You work on release notes." };
const crewWith = (writer, more, a = {}) =>
  panelCrew(
    { invented: "refuse", maxIterations: 1, gate: { retries: 0 } },
    { agents: { writer: { ...role, ...writer }, a: { ...role, ...a }, b: role, c: role }, ...more },
  );
const citing = (figure) => ({ review: wantsMore(), write: ({ current }) => `${current} It had ${figure} uses.` });
const asks = (name, feature = "export") => ({ tool: name, arguments: { feature } });

function usageTool(answer = ({ feature }) => `${feature} had 8,412 uses.`) {
  const spy = vi.fn(answer);
  const schema = z.object({ feature: z.string() });
  return { spy, usage: tool(spy, { name: "usage", description: "Counts uses.", schema }) };
}

describe("LangChain tools", () => {
  test.each([
    ["8,412", true],
    ["9,999", false],
  ])("a result is a source: the figure %s gets in: %s", async (figure, admitted) => {
    const crew = crewWith({ tools: ["usage"] }, { tools: { usage: usageTool().usage } });
    const { result, calls } = await runScripted({ ...citing(figure), tool: [asks("usage"), {}] }, { crew });
    expect(calls("write")[0].prompt).toContain("export had 8,412 uses.");
    expect(calls("review").length > 3).toBe(admitted);
    expect(result.status).toBe("stopped");
  });

  test("calls stop at the cap", async () => {
    const { spy, usage } = usageTool();
    const crew = crewWith({ tools: ["usage"], maxToolCalls: 2 }, { tools: { usage } });
    await runScripted({ ...citing("8,412"), tool: ({ count }) => asks("usage", `f${count}`) }, { crew });
    expect(spy.mock.calls.map(([input]) => input.feature)).toEqual(["f0", "f1"]);
  });

  test("a failure or bad arguments are told to the agent, and are no source", async () => {
    const { usage } = usageTool(() => Promise.reject(new Error("Error 7731.")));
    const script = { ...citing("7731"), tool: [asks("usage"), { tool: "usage", arguments: "{oops" }, {}] };
    const run = await runScripted(script, { crew: crewWith({ tools: ["usage"] }, { tools: { usage } }) });
    expect(run.eventsOf("tool:call").map((event) => event.error)).toEqual([
      "The tool failed: Error 7731.",
      expect.stringContaining("JSON"),
    ]);
    expect(run.calls("tool")[1].prompt).toContain("Error 7731.");
    expect(run.eventsOf("gate").at(-1).refusals[0].reason).toMatch(/No source holds the figure “7731/);
  });

  test("what a reviewer's tool finds reaches the writer, and not the reviewers beside it", async () => {
    const crew = crewWith({}, { tools: { usage: usageTool().usage } }, { tools: ["usage"], maxToolCalls: 1 });
    const { calls } = await runScripted({ ...citing("8,412"), "a.tool": asks("usage") }, { crew });
    const told = calls("review").filter((call) => call.count === 0 && call.prompt.includes("8,412"));
    expect(told.map((call) => call.agent)).toEqual(["a"]);
    expect(calls("write")[0].prompt).toContain("8,412");
  });

  test("a resumed step does not call its tool again", async () => {
    const { spy, usage } = usageTool();
    const write = [() => httpError(401), citing("8,412").write];
    const crew = crewWith({ tools: ["usage"] }, { tools: { usage } });
    const run = await runScripted({ review: wantsMore(), write, tool: [asks("usage"), {}] }, { crew });
    expect(run.result.status).toBe("failed");
    expect(await run.resume()).toMatchObject({ exitReason: "max_iterations" });
    expect(run.calls("write")[1].prompt).toContain("8,412");
    expect(spy).toHaveBeenCalledOnce();
  });

  test("Zod 3 and plain-text tools are described in JSON Schema", async () => {
    const tools = {
      old: tool(() => "", { name: "old", description: "Old.", schema: z3.object({ year: z3.number() }) }),
      echo: new DynamicTool({ name: "echo", description: "Echoes.", func: async (text) => `Heard ${text}.` }),
    };
    const script = { ...citing("no"), tool: [{ tool: "echo", arguments: { input: "hello" } }, {}] };
    const { calls } = await runScripted(script, { crew: crewWith({ tools: ["old", "echo"] }, { tools }) });
    expect(calls("tool")[0].prompt).toContain('"properties":{"year":{"type":"number"}}');
    expect(calls("tool")[0].prompt).toContain('"properties":{"input":{"type":"string"}}');
    expect(calls("write")[0].prompt).toContain("Heard hello.");
  });
});

describe("an MCP server over stdio", () => {
  const stats = { command: process.execPath, args: [resolve("test/tools/mcp-server.mjs")], env: ["STATS_REGION"] };

  test("its results are sources, it gets only the variables named, and it ends with the run", async () => {
    vi.stubEnv("STATS_REGION", "the north").stubEnv("STATS_PRIVATE", "private");
    onTestFinished(() => void vi.unstubAllEnvs());
    const crew = crewWith({ tools: ["stats", "usage"] }, { mcp: { stats }, tools: { usage: usageTool().usage } });
    const script = { ...citing("8,412"), tool: [{ tool: "broken" }, asks("stats.usage"), {}] };
    const { calls, eventsOf } = await runScripted(script, { crew });
    const { prompt } = calls("write")[0];
    expect(prompt).toContain("export had 8,412 uses in the north. Also given: nothing.");
    expect(prompt).not.toContain("7731");
    expect(eventsOf("tool:call")[0].error).toContain("7731");
    expect(eventsOf("gate").at(-1)).toMatchObject({ version: "v1", refusals: [] });
    const pid = Number(/Process (\d+)/.exec(prompt)[1]);
    await vi.waitFor(() => expect(() => process.kill(pid, 0)).toThrow(), { timeout: 60_000 });
  });

  test("a tool that it lacks, or a server that cannot start, is refused before any call", async () => {
    await expect(runScripted({}, { crew: "test/tools/misspelt-crew.yaml" })).rejects.toThrow(
      /no tool stats.usge; there are .*stats.usage/,
    );
    const dead = crewWith({ tools: ["stats"] }, { mcp: { stats: { ...stats, args: ["-e", ""] } } });
    await expect(runScripted({}, { crew: dead })).rejects.toMatchObject({ code: "invalid_crew" });
  });
});
