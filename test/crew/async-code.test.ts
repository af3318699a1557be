import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { scoreDocument } from "../../src/index.js";
import { panelCrew, runScripted, wantsMore } from "../support/runs.js";

const content = { review: { vote: "complete" } };
const never = () => new Promise(() => {});
const crewOf = (stated, stage = {}, limits = {}) => panelCrew(stage, { measures: { stated }, limits });
const journaled = async ({ store, result }) => (await store.listCalls(result.runId)).filter(({ agent }) => !agent);

test("the command gate example fails a broken sample, and passes it once fixed", async () => {
  const crew = "examples/command-gate/crew.yaml";
  const input = { text: readFileSync("examples/command-gate/guide.md", "utf8") };
  const { findings } = await scoreDocument(input, { crew });
  expect(findings).toMatchObject([{ line: 7, priority: "must", message: expect.stringContaining("SyntaxError") }]);
  const revise = ({ feedback }) => ({
    text: input.text.replace('"utf8";', '"utf8");'),
    removals: [{ quote: 'const text = await readFile("notes.txt", "utf8";', feedback: feedback[0] }],
  });
  const script = { revise, verify: { removals: [{ number: 1, covered: true }] } };
  const { result, calls } = await runScripted(script, { crew, input });
  expect(result).toMatchObject({ status: "accepted", measures: { brokenSamples: 0 } });
  expect(calls("revise")[0].prompt).toContain("SyntaxError");
});

test("an async measure runs once for each text, and a resume does not repeat it", async () => {
  const seen = [];
  const crew = crewOf(async ({ text }) => ({ value: seen.push(text) }), { pause: true });
  const run = await runScripted({ review: wantsMore(), write: ({ current }) => `${current} More.` }, { crew });
  expect(run.result.status).toBe("waiting");
  const before = [...seen];
  expect(new Set(seen).size).toBe(seen.length);
  expect(await run.resume({ type: "approve" })).toMatchObject({ status: "accepted", measures: run.result.measures });
  expect(seen).toEqual(before);
  expect(await journaled(run)).toHaveLength(seen.length);
});

test("a synchronous measure writes nothing to the journal", async () => {
  const run = await runScripted(content, { crew: crewOf(() => ({ value: 100 })) });
  expect([run.result.status, await journaled(run)]).toEqual(["accepted", []]);
});

test("the deadline ends a measure that ignores its signal", async () => {
  let given;
  const hangs = (_subject, _options, { signal }) => {
    given = signal;
    return never();
  };
  const crew = crewOf(hangs, {}, { measureTimeout: "20ms" });
  const { result } = await runScripted(content, { crew });
  expect(result).toMatchObject({ status: "failed", message: expect.stringMatching(/stated failed.*measureTimeout/) });
  expect(given.aborted).toBe(true);
  await expect(scoreDocument({ text: "# A\n\nText." }, { crew })).rejects.toThrow("measureTimeout");
});

test("cancelling the run aborts the measure, and is no fault of it", async () => {
  const stop = new AbortController();
  const signals = [];
  const crew = crewOf((_subject, _options, { signal }) => {
    signals.push(signal);
    stop.abort();
    return never();
  });
  const { result } = await runScripted(content, { crew, signal: stop.signal });
  expect([result.exitReason, signals.map(({ aborted }) => aborted)]).toEqual(["cancelled", [true]]);
});

test.each([
  ["rejects", () => Promise.reject(new Error("offline"))],
  ["gives no number", async () => ({ value: Number.NaN })],
])("a measure that %s fails the run, and is tried again on resume", async (_name, broken) => {
  let measure = broken;
  const { result, resume } = await runScripted(content, { crew: crewOf(() => measure()) });
  expect(result).toMatchObject({ status: "failed", message: expect.stringContaining("The measure stated") });
  measure = async () => ({ value: 100 });
  expect(await resume()).toMatchObject({ status: "accepted", measures: { stated: 100 } });
});
