import { expect, test } from "vitest";
import { bestVersion } from "../../src/evaluation/best-version.js";
import { findExit } from "../../src/evaluation/exits.js";
import { panelCrew } from "../support/runs.js";

const stop = { action: "stop" };
const stage = panelCrew({
  minIterations: 1,
  exits: {
    quality_threshold: { action: "accept" },
    consensus: { action: "accept" },
    convergence: { action: "accept" },
    below_minimum: { action: "reject", overall: 20 },
    regression: { ...stop, margin: 5 },
    needs_input: { action: "ask" },
    no_improvement: { ...stop, patience: 2 },
    diminishing_returns: { ...stop, gain: 3 },
  },
}).definition.stages.edit;

const exitAt = (overall, more = {}) =>
  findExit({
    stage,
    iteration: 1,
    cap: 3,
    scores: { overall, quality: overall },
    earlier: [],
    gatePassed: true,
    ...more,
  })?.reason;

test.each([
  [95, { carried: true, iteration: 3 }, "quality_threshold"],
  [94, { carried: true, convergence: 1 }, "consensus"],
  [10, { convergence: 0.9 }, "convergence"],
  [95, { carried: true, convergence: 1, blocked: true }, undefined],
  [95, { iteration: 0 }, undefined],
  [19, { earlier: [50] }, "below_minimum"],
  [19, { iteration: 0 }, undefined],
  [44, { earlier: [50], stuck: true }, "regression"],
  [44, { earlier: [50], gatePassed: false }, undefined],
  [45, { earlier: [50], stuck: true }, "needs_input"],
  [50, { earlier: [50, 48] }, "no_improvement"],
  [52, { earlier: [50, 48], iteration: 3 }, "diminishing_returns"],
  [53, { earlier: [50], iteration: 3 }, "max_iterations"],
  [null, { earlier: [50, 50] }, undefined],
])("a score of %s with %j exits by %s", (overall, more, reason) => {
  expect(exitAt(overall, more)).toBe(reason);
});

test("versions rank by gate, missed thresholds, score, feedback addressed, then age", () => {
  const version = (id, missed, overall, addressed) => ({
    id,
    addressed,
    scores: { overall },
    gate: { passed: missed === 0, checks: Array(missed).fill({ passed: false }) },
  });
  const worstFirst = [
    version("a", 2, 99, 9),
    version("b", 1, 90, 9),
    version("c", 0, 50, 9),
    version("d", 0, 60, 1),
    version("e", 0, 60, 2),
  ];
  expect(worstFirst.map((_, index) => bestVersion(worstFirst.slice(0, index + 1)).id)).toEqual([
    "a",
    "b",
    "c",
    "d",
    "e",
  ]);
  expect(bestVersion([...worstFirst, version("later twin", 0, 60, 2)]).id).toBe("e");
});
