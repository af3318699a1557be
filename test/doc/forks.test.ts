import { expect, test } from "vitest";
import { forkRun, getCheckpoint, listCheckpoints, loadCrew, reportMarkdown, reportRun } from "../../src/index.js";
import { setThresholds } from "../../src/run/set-thresholds.js";
import { panelCrew, runScripted, scoring, wantsMore } from "../support/runs.js";

async function forkable(stage, script = {}, options = {}) {
  const crew = panelCrew({ maxIterations: 1, ...stage });
  const run = await runScripted(
    { review: wantsMore(), place: { section: "summary" }, write: ({ current }) => `${current} Q50`, ...script },
    { crew, ...options },
  );
  const { result, store, server } = run;
  const steps = () => listCheckpoints(result.runId, { store });
  const fork = (step, more = {}) => forkRun(result.runId, step, { ...server.options, store, crew, ...more });
  return { ...run, steps, fork };
}

test("a stopped run is forked from every step, and judged against the new target", async () => {
  const { result, steps, fork } = await forkable({}, {}, { unattended: true });
  expect(result.status).toBe("stopped");
  for (const { step } of await steps()) {
    expect(await fork(step, { thresholds: { quality: 50 } })).toMatchObject({
      status: "accepted",
      scores: { quality: 50 },
    });
  }
  expect(await fork((await steps()).length - 1)).toMatchObject({ status: "waiting", text: result.text });
});

test("after a failed gate, a fork shows its new threshold, and its report says that it is one", async () => {
  const { result, steps, fork, store } = await forkable({ gate: { thresholds: { stated: { min: 80 } }, retries: 0 } });
  expect(reportMarkdown(await reportRun(result.runId, { store }))).toMatch(/Failed gates\n\n.*stated is 50/);
  const last = (await steps()).length - 1;
  expect((await fork(last, { thresholds: { stated: 60 } })).pending.missed).toMatchObject([{ required: "≥ 60" }]);
  const passed = await fork(last, { thresholds: { stated: 40 } });
  expect(passed.pending.missed).toEqual([]);
  expect(reportMarkdown(await reportRun(passed.runId, { store }))).toContain(`A fork of run ${result.runId}`);
});

test("an impossible value is refused before any call", async () => {
  const { fork, server } = await forkable({ gate: { thresholds: { stated: { min: 5, max: 60 } } } });
  const calls = server.calls.length;
  for (const thresholds of [{ quality: 500 }, { stated: 70 }, { overall: -1 }])
    await expect(fork(0, { thresholds })).rejects.toMatchObject({ code: "invalid_option" });
  expect(server.calls).toHaveLength(calls);
});

test("overall is not set on a stage that has no score", async () => {
  const definition = structuredClone((await loadCrew("seo")).definition);
  expect(() => setThresholds(definition, { overall: 50 })).toThrow(/sets no threshold/);
});

test("the replies that made a run fail are on its last step, and resuming repeats no step", async () => {
  let broken = true;
  const write = ({ current }) => (broken ? { text: 7 } : `${current} Q50`);
  const { result, steps, store, resume } = await forkable({}, { write });
  expect(result.status).toBe("failed");
  const { calls } = await getCheckpoint(result.runId, (await steps()).length - 1, { store });
  expect(calls.filter(({ task, error }) => task === "write" && error).length).toBeGreaterThan(0);
  broken = false;
  await resume();
  const nodes = async (run) => (await run.steps()).map(({ node }) => node);
  expect(await nodes({ steps })).toEqual(await nodes(await forkable({})));
});

test.each([
  [50, "Q50 Q50"],
  [20, "Q50"],
])("work that a person asked for, and that scores %i after 50, ends as %j", async (score, ending) => {
  const write = ({ current, prompt, count }) =>
    count === 1
      ? `${current} Q50`
      : prompt.includes("owner")
        ? `${current} Q${score}`
        : scoring(50)({ current, count: 0 });
  const { resume } = await forkable(
    { maxIterations: 3 },
    { write, review: { ...wantsMore(), addressed: "partly" } },
    { pause: true },
  );
  await resume({ type: "revise", feedback: [{ section: "summary", text: "Name the owner." }] });
  const { text } = await resume({ type: "continue" });
  expect(text).toContain(`. Q50 ${ending}\n`);
});
