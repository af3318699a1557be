import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { defineCrew, scoreDocument } from "../../src/index.js";
import { quorate } from "../support/cli.js";
import { runScripted, scoring, wantsMore } from "../support/runs.js";
import { scratch } from "../support/scratch.js";

const EXAMPLE = { input: "examples/plan/plan.md", context: ["examples/plan/requirements.md"] };
const CRITERIA = ["completeness", "clarity", "testability", "independence", "size"];

/** The plan crew's gate and exits, with every criterion set by the last `Q70` in the text. */
const stated = defineCrew({
  extends: "plan",
  measures: { stated: ({ text }) => ({ value: Number([...text.matchAll(/\bQ(\d+)/g)].at(-1)?.[1]) }) },
  metrics: Object.fromEntries(CRITERIA.map((name) => [name, { measuredShare: 1, measures: { stated: 1e9 } }])),
});
const planAt = (score: number) => `# Plan\n\n## Task 1: Store loans\n\nAdd the loans table to the schema. Q${score}\n`;

async function refine(start: number, ...scores: number[]) {
  const folder = scratch({ "plan.md": planAt(start) });
  const script = { review: { ...wantsMore("task-1-store-loans"), yes: true }, write: scoring(...scores) };
  const run = await runScripted(script, { crew: stated, input: join(folder, "plan.md") });
  return { ...run, output: readFileSync(join(folder, "plan.refined.md"), "utf8") };
}

describe("exits", () => {
  it.each([
    [[90], "accepted", "quality_threshold", 90],
    [[89, 90], "accepted", "quality_threshold", 90],
    [[80, 89, 89], "stopped", "diminishing_returns", 89],
    [[70, 74], "stopped", "diminishing_returns", 74],
    [[70, 75, 80, 89], "stopped", "max_iterations", 89],
    [[70, 75, 80, 90], "accepted", "quality_threshold", 90],
    [[70, 69], "stopped", "regression", 70],
    [[70, 75, 80, 79], "stopped", "regression", 80],
  ])("scores of %j end %s by %s", async ([start = 0, ...scores], status, exitReason, overall) => {
    const { result, calls } = await refine(start, ...scores);
    expect(result).toMatchObject({ status, exitReason, iterations: scores.length, scores: { overall } });
    expect(calls("review")).toHaveLength(scores.length + 1);
  });

  it("returns the version before a regression, and says so in the table", async () => {
    const { output } = await refine(70, 85, 84);
    expect(output).toBe(`${planAt(70).trimEnd()} Q85

## Refinement History

| Iteration | Score | Changes | Exit reason |
|---|---|---|---|
| 0 | 70 | input | - |
| 1 | 85 | Edited | - |
| 2 | 84 | Edited | regression; returned to iteration 1 |
`);
  });

  it("stops when the writer changes nothing", async () => {
    const script = { review: wantsMore("task-1-store-loans"), write: ({ current }) => current };
    const { result } = await runScripted(script, { crew: stated, input: { text: planAt(70) } });
    expect(result).toMatchObject({ status: "stopped", exitReason: "no_improvement" });
  });

  it("asks a person when a cycle outlasts the ladder, whatever the score", async () => {
    const text = `${planAt(99)}Depends on: Task 2\n\n## Task 2: Mail\n\nDepends on: Task 1\n`;
    const script = { review: { yes: true }, write: ({ current }) => current };
    const { result, calls } = await runScripted(script, { crew: stated, input: { text } });
    expect(result).toMatchObject({ status: "waiting", exitReason: "gate_escalation" });
    expect(calls("write").at(-1)?.prompt).toMatch(/Remove that dependency[\s\S]*Task 1 → Task 2 → Task 1/);
  });
});

it("replaces an earlier table, which is neither scored nor shown to a model", async () => {
  const { output } = await refine(70, 74);
  const folder = scratch({ "again.md": output.replace("| input |", "| Q10 |") });
  const script = { review: wantsMore("task-1-store-loans"), write: scoring(95) };
  const { result, server } = await runScripted(script, { crew: stated, input: join(folder, "again.md") });
  expect(result.initialScores?.overall).toBe(74);
  expect(server.calls.filter((call) => call.prompt.includes("Refinement History"))).toEqual([]);
  expect(readFileSync(result.output ?? "", "utf8").match(/^(\| \d|## Ref).*/gm)).toEqual([
    "## Refinement History",
    "| 0 | 74 | input | - |",
    "| 1 | 95 | Edited | quality_threshold |",
  ]);
});

it("lets the writer take a bare id out of a task and of the overview table", async () => {
  const text = `# Plan\n\n| ID | Task | Depends On |\n|---|---|---|\n| 001 | Store | 007 |\n\n## Task 001: Store\n\n**Size:** S | **Depends On:** 007\n\nAdd the table. Q95\n`;
  const script = { review: { yes: true }, write: ({ current }) => current.replace("007", "None") };
  const { result } = await runScripted(script, { crew: stated, input: { text } });
  expect(result).toMatchObject({ status: "accepted", text: text.replaceAll("007", "None") });
});

it("has a small model reword a task with a missing dependency, not delete it", async () => {
  const text = "# Plan\n\n- [ ] T1 Add the loans table to the schema (depends on T7)\n\nQ95\n";
  // The critic abstains, which leaves only what code found.
  const script = { check: "Unsure", reword: "T1 Add the loans table to the schema" };
  const { result } = await runScripted(script, { crew: stated, input: { text }, small: true, maxIterations: 1 });
  expect(result).toMatchObject({ exitReason: "max_iterations", text: text.replace(" (depends on T7)", "") });
});

describe("the example", () => {
  it("is mended where code found faults, and accepted", async () => {
    const write = ({ current }) =>
      current
        .replace("Handle the emails for loans that are nearly due", "Email each member 2 days before `due_on`")
        .replace("Reminders work correctly", "A loan due in 2 days gets one email")
        .replace("**Depends on:** Task 5", "**Size:** S\n**Requirements:** FR-3\n**Depends on:** None")
        .replace(/profile page\.$/, "$&\n\nDone when: a member with the switch off gets no email.");
    const review = { yes: true };
    const { result, calls } = await runScripted(
      { review, write },
      { crew: "plan", ...EXAMPLE, out: join(scratch(), "a.md") },
    );
    expect(result).toMatchObject({ status: "accepted", iterations: 1, scores: { overall: 100, size: 20 } });
    expect(
      calls("write")
        .map((call) => call.section?.slice(0, 6))
        .sort(),
    ).toEqual(["task-2", "task-3"]);
    expect(calls("write")[0]?.prompt).toContain("Give every task acceptance criteria");
  });

  it("fails `quorate score`, with lines", async () => {
    const args = ["score", EXAMPLE.input, "--crew", "plan", "--context", ...EXAMPLE.context, "--json"];
    const { code, json } = await quorate(args, { cwd: process.cwd() });
    expect(code).toBe(1);
    expect(json().measures.planTasks).toBe(3);
    expect(json().findings).toEqual(
      expect.arrayContaining([
        expect.objectContaining({ line: 33, message: expect.stringContaining("depends on Task 5") }),
        expect.objectContaining({ line: 9, message: expect.stringContaining("FR-3") }),
      ]),
    );
  });
});

it("scores a document without tasks 0", async () => {
  const result = await scoreDocument({ text: "# Ideas\n\nWe should remind people.\n" }, { crew: "plan" });
  expect(result).toMatchObject({ passed: false, scores: { overall: 0 }, findings: [{ measure: "planTasks" }] });
});

it("accepts the proposals of an accepted plan on approval, once", async () => {
  const text = `${planAt(95)}\nKeep loans for [proposed: a year].\n`;
  const { result, resume } = await runScripted({ review: { yes: true } }, { crew: stated, input: { text } });
  expect(result).toMatchObject({ status: "accepted", text });
  expect(await resume({ type: "approve" })).toMatchObject({
    text: expect.stringContaining("for a year."),
    questions: [],
  });
  await expect(resume({ type: "approve" })).rejects.toThrow("already accepted");
});
