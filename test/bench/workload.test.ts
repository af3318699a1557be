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

  const { result, server, calls } = await runScripted(SCRIPT, { crew: "pid", input: { text } });
  expect(result).toMatchObject({ exitReason: "max_iterations", iterations: ITERATIONS, usage: { calls: CALLS } });
  expect(server.calls.filter((call, index) => call.task !== server.calls[index - 1]?.task)).toHaveLength(WAITS);
  expect([calls("revise").length, calls("verify").length]).toEqual([ITERATIONS, ITERATIONS]);
  expect(result.text.match(/A named owner/g)).toHaveLength(10);
});
