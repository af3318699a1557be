import { expect, test } from "vitest";
import { reportRun } from "../../src/index.js";
import { draft, revise, ruling } from "./drafting.js";

const item = (section, priority) => ({ section, priority, text: `A ${priority} for ${section}.` });
const signals = (feedback, shrinking, blockers) => ({ feedback, shrinking, blockers });

test("each iteration stores the score that the formula gives", async () => {
  const rulings = [{}, { f2: "yes" }, { f1: "yes", f4: "partly" }, { f4: "yes" }];
  const { result, resume, store, eventsOf } = await draft({ review: (call) => ruling(rulings[call.count])(call) });
  await resume(revise([item("props", "must"), item("props", "should"), item("props", "could")]));
  await resume(revise([item("states", "should")]));
  const last = await resume({ type: "continue" });
  const { history } = await reportRun(result.runId, { store });
  expect(history.map((round) => round.changes)).toEqual([3, 1, 2, 2]);
  expect(history.map((round) => round.convergence)).toEqual([
    { score: 0, signals: signals(1, 1, 1) },
    // 0.7 of 2.0 is addressed, the changes fell, a must is open: 0.5 × 0.35 + 0.3.
    { score: 0.475, signals: signals(0.35, 1, 0) },
    // 1.7 of 2.7; the changes rose to 2, so 1 − 2 ÷ 10: 0.3148 + 0.24 + 0.2.
    { score: 0.7548, signals: signals(0.6296, 0.8, 1) },
    // 2.4 of 2.7; 1, 2, 2 still holds a rise: 0.4444 + 0.24 + 0.2.
    { score: expect.closeTo(0.8844, 3), signals: signals(0.8889, 0.8, 1) },
  ]);
  expect(last.pending.convergence).toEqual(history[3].convergence);
  expect(eventsOf("convergence:detected")).toEqual([]);
});

test("with the pause on it recommends, and the person decides", async () => {
  const paused = await (await draft()).resume(revise("Say more."));
  expect(paused).toMatchObject({ status: "waiting", pending: { convergence: { score: 1 } } });
  expect(paused.pending.recommendation).toMatch(/converged.*approve/);
});

test("with the pause off it ends the run, and never before the second iteration", async () => {
  const { result } = await draft({ review: [{ feedback: [item("props", "must")] }, {}] }, {}, { pause: false });
  expect(result).toMatchObject({ status: "accepted", exitReason: "convergence", iterations: 2 });
});

test.each([
  // The critic's one `should` stays open: feedback is 0, and the other two signals are 1.
  [{}, "max_iterations"],
  [{ threshold: 0.5 }, "convergence"],
  [{ signals: ["shrinking", "blockers"] }, "convergence"],
  [{ signals: ["feedback", "blockers"], threshold: 0.3 }, "max_iterations"],
  [{ signals: ["feedback", "blockers"], threshold: 0.28 }, "convergence"],
])("with %j the exit is %s", async (convergence, exitReason) => {
  const review = { addressed: "no", feedback: [item("props", "should")] };
  const { result } = await draft({ review }, { pause: false, maxIterations: 3, exits: { convergence } });
  expect(result.exitReason).toBe(exitReason);
});

test("turned off, it neither ends the run nor is reported", async () => {
  const { result, eventsOf } = await draft({}, { pause: false, exits: { convergence: null } });
  expect(result).toMatchObject({ status: "stopped", exitReason: "no_improvement" });
  expect(eventsOf("convergence:detected")).toEqual([]);
});
