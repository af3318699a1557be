import { existsSync, readdirSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { defineCrew, reportRun, resumeRun, runCrew } from "../../src/index.js";
import { cutOff, httpError, stall, withoutUsage } from "../support/model-server.js";
import { CREWS, endOf, jobFor, serve, toTheEnd, undisturbed } from "./jobs.js";
import { readRequest, steadyReply } from "./steady-model.js";

const spent = ({ usage }) => usage.inputTokens + usage.outputTokens;

test("every built-in crew has a job here", () => {
  expect(CREWS.map((crew) => `${crew}.yaml`).sort()).toEqual(readdirSync("crews").sort());
});

describe.each(CREWS)("%s", (crew) => {
  /** Answers well until `fault` is set. */
  async function setUp(wrap = (reply) => reply) {
    const state: { fault?: (request) => unknown } = {};
    const server = await serve((request) => state.fault?.(request) ?? wrap(steadyReply(request)));
    const job = jobFor(crew);
    return { job, state, server, options: { ...server.options, store: job.store }, clean: await undisturbed(crew) };
  }

  test("each fatal fault fails the run by name, and resuming ends as if none had happened", async () => {
    const { job, state, server, options, clean } = await setUp();
    const gone = await serve();
    await gone.close();
    const quick = defineCrew({ extends: crew, limits: { retryDelay: "1ms" } });
    state.fault = () => (server.requests.length > 1 ? httpError(401, "Incorrect API key") : undefined);
    const first = await runCrew({ ...job.options, ...options, crew: quick });
    expect(first).toMatchObject({ status: "failed", message: expect.stringMatching(/credentials.*OPENAI_API_KEY/) });
    if (job.options.input) expect(existsSync(first.output)).toBe(true);

    for (const [fault, message] of [
      [httpError(404, "The model `steady` does not exist"), /not found.*--model/],
      [httpError(429, { error: { message: "No more.", code: "insufficient_quota" } }), /no quota.*Add credit/],
    ]) {
      state.fault = () => fault;
      expect(await resumeRun(first.runId, options)).toMatchObject({
        status: "failed",
        message: expect.stringMatching(message),
      });
    }
    const unreachable = await resumeRun(first.runId, { ...options, baseUrl: gone.url });
    expect(unreachable).toMatchObject({ status: "failed", message: expect.stringMatching(/cannot be reached.*Start/) });

    state.fault = undefined;
    const result = await toTheEnd(resumeRun(first.runId, options), options);
    expect(endOf(result, job)).toEqual(clean.end);
    expect(result.usage).toEqual(clean.result.usage);
  });

  test.each([
    ["reported", (reply) => reply],
    ["estimated", withoutUsage],
  ])("a budget on %s usage is never exceeded, and more of it finishes the run", async (kind, wrap) => {
    const { job, options, clean } = await setUp(wrap);
    const step = Math.ceil(spent(clean.result) / 4);
    let maxTokens = step;
    let result = await runCrew({ ...job.options, ...options, maxTokens });
    expect(result).toMatchObject({ status: "stopped", exitReason: "budget" });
    await expect(resumeRun(result.runId, options)).rejects.toMatchObject({ code: "not_resumable" });
    while (result.exitReason === "budget") {
      expect(spent(result)).toBeLessThanOrEqual(maxTokens);
      maxTokens += step;
      result = await toTheEnd(resumeRun(result.runId, { ...options, maxTokens }), options);
    }
    expect(spent(result)).toBeLessThanOrEqual(maxTokens);
    expect(result.usage).toMatchObject({ calls: clean.prompts.length, estimated: kind === "estimated" });
    expect(endOf(result, job)).toEqual(clean.end);
  });

  test("a stalled body ends at the time limit, and more time finishes the run", async () => {
    const { job, state, options, clean } = await setUp();
    state.fault = stall;
    const first = await runCrew({ ...job.options, ...options, timeout: "150ms" });
    expect(first).toMatchObject({ status: "stopped", exitReason: "timeout" });
    if (job.options.input) expect(existsSync(first.output)).toBe(true);
    state.fault = undefined;
    const result = await toTheEnd(resumeRun(first.runId, { ...options, timeout: "30m" }), options);
    expect(endOf(result, job)).toEqual(clean.end);
  });

  test("a reply that was cut off never becomes a version, even when it parses", async () => {
    const { job, state, options, clean } = await setUp();
    state.fault = (request) => {
      const reply = JSON.stringify(steadyReply(request)).replace(/"(text|keyword)":"/g, "$&severed ");
      return ["revise", "research-keywords"].includes(readRequest(request).task) ? cutOff(reply) : undefined;
    };
    const first = await runCrew({ ...job.options, ...options });
    expect(first).toMatchObject({ status: "failed", exitReason: "error_threshold" });
    expect(first.message).toContain("cut off");
    expect(JSON.stringify(await reportRun(first.runId, options))).not.toContain("severed");
    state.fault = undefined;
    expect(endOf(await toTheEnd(resumeRun(first.runId, options), options), job)).toEqual(clean.end);
  });
});

test("a budget that runs out inside the panel keeps the ballots that were paid for", async () => {
  const [job, server, clean] = [jobFor("pid"), await serve(), await undisturbed("pid")];
  const options = { ...server.options, store: job.store };
  const reviews = () => server.requests.filter((request) => readRequest(request).task === "review").length;
  let result = await runCrew({ ...job.options, ...options, maxTokens: 1000 });
  for (let maxTokens = 1500; reviews() === 0; maxTokens += 500) {
    result = await resumeRun(result.runId, { ...options, maxTokens });
    expect(spent(result)).toBeLessThanOrEqual(maxTokens);
  }
  expect([reviews(), result.exitReason]).toEqual([1, "budget"]);
  await toTheEnd(resumeRun(result.runId, { ...options, maxTokens: 1e7 }), options);
  expect(server.requests.map(({ user }) => user).sort()).toEqual([...clean.prompts].sort());
});
