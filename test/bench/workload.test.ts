import { expect, test } from "vitest";
import { pidSections, pidText } from "../../bench/speed/document.mjs";
import { CALLS, ITERATIONS, SCRIPT, WAITS } from "../../bench/speed/workload.mjs";
import { runScripted } from "../support/runs.js";

test("the speed benchmarks take the pid crew through the work that they compare", async () => {
  const sections = pidSections(7);
  const text = pidText(sections);
  expect(Math.round(text.length / 1000)).toBe(20);
  const others = new Set(pidText(pidSections(8)).split("\n"));
  expect(text.split("\n").filter((line) => /^[^#]/.test(line) && others.has(line))).toEqual([]);

  const { result, server, calls, eventsOf } = await runScripted(SCRIPT, { crew: "pid", input: { text } });
  expect(result).toMatchObject({ exitReason: "max_iterations", iterations: ITERATIONS, usage: { calls: CALLS } });
  expect(server.calls.filter((call, index) => call.task !== server.calls[index - 1]?.task)).toHaveLength(WAITS);
  expect(eventsOf("edit:plan").map((plan) => plan.redo.length)).toEqual([2, 2, 2, 2, 2]);
  expect(new Set(calls("write").map((call) => call.section))).toEqual(new Set(sections.map(({ id }) => id)));
  expect(result.text.match(/A named owner/g)).toHaveLength(10);
});
