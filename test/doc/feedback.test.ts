import { describe, expect, test } from "vitest";
import { diffRun, getRun, listCheckpoints, reportRun } from "../../src/index.js";
import { DRAFTING, draft, revise, ruling } from "./drafting.js";

const reportOf = ({ result, store }, options = {}) => reportRun(result.runId, { store, ...options });

describe("pauses", () => {
  test("it pauses after every iteration, with the crew's prompt", async () => {
    expect((await draft()).result.pending.prompt).toMatch(/^Iteration 1 is ready. What works/);
    const { result, resume } = await draft({}, { pausePrompt: "Round {{iteration}}: {{preview}}" });
    expect(result).toMatchObject({ status: "waiting", exitReason: null, pending: { reason: "review" } });
    expect(result.pending.prompt).toBe(`Round 1: ${result.text}`);
    expect((await resume(revise("Say more."))).pending.prompt).toMatch(/^Round 2: [\s\S]*props\. More\./);
  });

  test("the six events come in order, with their data", async () => {
    const { result, resume, events } = await draft();
    const { text } = await resume(revise("must: Say more."));
    await resume({ type: "approve" });
    const six = events.filter(({ type }) => /^(iteration|review|convergence|refinement):/.test(type));
    expect(six).toMatchObject([
      { type: "iteration:start", iteration: 1, cap: 10, runId: result.runId },
      { type: "iteration:complete", iteration: 1, versionId: "v1", changes: 3 },
      { type: "review:pause", iteration: 1, preview: result.text },
      { type: "review:resume", iteration: 1, feedback: [{ id: "f1", priority: "must", text: "Say more." }] },
      { type: "iteration:start", iteration: 2, cap: 10 },
      { type: "iteration:complete", iteration: 2, versionId: "v2", changes: 1 },
      { type: "convergence:detected", score: 1, iterations: 2 },
      { type: "review:pause", iteration: 2, preview: text },
      { type: "review:resume", iteration: 2, feedback: [] },
      { type: "refinement:complete", versionId: "v2", iterations: 2, summary: "A person approved it." },
    ]);
  });
});

describe("feedback", () => {
  test("free text becomes items with priorities, which the critic scores 1, 0.5 or 0", async () => {
    const run = await draft({ review: ruling({ f1: "yes", f2: "partly" }) });
    await run.resume(revise("needs sorting, filtering and column resize\nmust: name the owner; could: add a picture"));
    expect((await reportOf(run)).feedback).toMatchObject([
      { text: "needs sorting", priority: "should", score: 1, status: "addressed", addressedIn: 2, changes: ["c4"] },
      { text: "needs filtering", priority: "should", score: 0.5, status: "open", refinedIn: [2] },
      { text: "needs column resize", priority: "should", score: 0, status: "open" },
      { text: "name the owner", priority: "must", source: "user" },
      { text: "add a picture", priority: "could" },
    ]);
    expect(run.calls("write").at(-1).feedback).toEqual(["f4", "f1", "f2", "f3", "f5"]);
  });

  test("it belongs to its run alone", async () => {
    const first = await draft({ review: ruling({}) });
    await first.resume(revise("Mention zebras."));
    const second = await draft({}, {}, { store: first.store });
    expect(second.result.openFeedback).toEqual([]);
    expect(second.server.calls.map((call) => call.prompt).join()).not.toContain("zebras");
  });

  test("where the writer names no feedback, the critic's ruling gives the link", async () => {
    const write = (call) => ({ text: DRAFTING.write(call), rationale: "Readers sort.", addresses: [] });
    const run = await draft({ write, review: ruling({ f1: "yes" }, "props") });
    await run.resume(revise("Say how to sort.\nSay how to print."));
    const change = (await reportOf(run)).changes.at(-1);
    expect(change).toMatchObject({ section: "props", iteration: 2, rationale: "Readers sort.", feedback: ["f1"] });
    expect(change.diff).toContain("+This is the first text about props. More.");
  });

  test("the writer may decline with a reason, but a person's must stays open", async () => {
    const write = (call) => ({
      text: call.current || DRAFTING.write(call),
      addresses: [],
      declined: call.feedback.map((feedback) => ({ feedback, reason: "Out of scope." })),
    });
    const run = await draft({ write });
    const paused = await run.resume(revise("Add charts.\nmust: Add maps."));
    expect(paused).toMatchObject({ status: "waiting", openFeedback: [{ id: "f2" }] });
    const { feedback, decisions } = await reportOf(run);
    expect(feedback).toMatchObject([
      { status: "declined", declinedBecause: "Out of scope." },
      { status: "open", declinedBecause: "Out of scope." },
    ]);
    expect(decisions).toContainEqual({ iteration: 2, by: "crew", decision: "decline f1", reason: "Out of scope." });
  });
});

describe("tracking", () => {
  const tracked = async (tracking, more = {}) => {
    const run = await draft({}, { tracking, ...more });
    await run.resume(revise("Say more."));
    return { ...run, report: await reportOf(run) };
  };

  test.each(["deltas", "rationale", "linking", "feedbackScores", "history"])("%s switches only itself", async (off) => {
    const { changes, feedback, history } = (await tracked({ [off]: false })).report;
    const shown = {
      deltas: changes.at(-1).diff,
      rationale: changes.at(-1).rationale,
      linking: changes.at(-1).feedback.length,
      feedbackScores: feedback[0].score,
      history: history.length,
    };
    expect(Object.keys(shown).filter((name) => !shown[name])).toEqual([off]);
    expect(feedback[0].status).toBe("addressed");
  });

  test("with no links and no panel, feedback is still closed by its change", async () => {
    const { report } = await tracked({ linking: false }, { panel: { reviewers: { critic: null } } });
    expect(report.feedback).toMatchObject([{ status: "addressed", addressedIn: 2 }]);
  });

  test("the crew picks the default delta and report, and a caller may pick another", async () => {
    const run = await tracked({ delta: "line", report: "minimal" });
    const diff = async (kind?) => (await diffRun(run.result.runId, { store: run.store, kind })).text;
    expect(await diff()).toContain("\n+This is the first text about props. More.");
    expect(await diff("summary")).toContain("Props: +1 -1 lines");
    expect(await diff("semantic")).toMatch(/Props: Edited. \[f1\]\n +Why: As asked./);
    expect(run.report).toMatchObject({ level: "minimal", changes: [], versions: [] });
    expect((await reportOf(run, { level: "summary", versions: true })).versions).toHaveLength(2);
  });
});

describe("retention", () => {
  const ended = async (retention) => {
    const run = await draft({}, { retention });
    expect((await listCheckpoints(run.result.runId, { store: run.store })).length).toBeGreaterThan(0);
    await run.resume(revise("Say more."));
    expect((await run.resume({ type: "approve" })).text).toContain("More.");
    return { ...run, id: run.result.runId };
  };

  test.each([
    ["all", true],
    ["versions", false],
  ])("%s keeps the versions and the report", async (retention, keepsCalls) => {
    const run = await ended(retention);
    expect((await reportOf(run, { versions: true })).versions).toHaveLength(2);
    expect((await run.store.listCalls(run.id)).length > 0).toBe(keepsCalls);
    expect((await listCheckpoints(run.id, { store: run.store })).length > 0).toBe(keepsCalls);
  });

  test("none erases the run when it ends", async () => {
    const { id, store } = await ended("none");
    await expect(getRun(id, { store })).rejects.toMatchObject({ code: "run_not_found" });
  });

  test("dropping the calls does not forget what they cost", async () => {
    const { result, resume, server } = await draft({}, { retention: "versions" }, { unattended: true });
    expect(result.status).toBe("stopped");
    expect((await resume(revise("Say more."))).usage.calls).toBe(server.calls.length);
  });
});
