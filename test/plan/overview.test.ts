import { expect, it } from "vitest";
import { documentOf } from "../../src/document/artifact.js";
import { runScripted } from "../support/runs.js";
import { measureOf, subjectOf } from "./subject.js";

const task = (id: number, size: string, needs: string) =>
  `### Task ${id}: Build part ${id}\n\n**Size:** ${size}\n**Depends on:** ${needs}\n\n`;
const plan = (rows: string[], ...tasks: string[]) =>
  `# Plan\n\n| Task | Size | Depends on |\n|---|---|---|\n${rows.map((row) => `| ${row} |\n`).join("")}\n${tasks.join("")}`;
const messages = async (name: string, text: string) =>
  (await measureOf(name, subjectOf(documentOf(text)))).findings.map(({ message }) => message);

it("names each way in which the overview disagrees with the tasks", async () => {
  const rows = ["Task 1 | S | None", "Task 3 | M | Task 1", "Task 9 | S | None"];
  const text = plan(rows, task(1, "S", "None"), task(4, "S", "None"), task(3, "S", "Task 4 (its column)"));
  expect(await messages("planOverview", text)).toEqual([
    "The overview gives Task 3 the size M, and the task says S.",
    "The overview has Task 3 depend on Task 1, and the task says Task 4.",
    "The overview lists Task 9, which is not among the tasks.",
    "The overview has no row for Task 4. Add one.",
  ]);
  expect(await messages("planNumbering", text)).toEqual([expect.stringContaining("Task 3 follows Task 4")]);
});

it("lets an overview say the same in other words, or be the whole plan", async () => {
  const rows = ["1 | Small | -", "2 | M | None", "3 | L | 2, 1"];
  const tasks = [task(1, "S", "None"), task(2, "medium", "None"), task(3, "L (one migration)", "Tasks 1-2")];
  expect(await messages("planOverview", plan(rows, ...tasks))).toEqual([]);
  expect(await messages("planOverview", plan(rows))).toEqual([]);
});

const TASKS = ["Store due dates", "Send reminder emails", "Show the admin page"]
  .map((title, at) => `### Task ${at + 1}: ${title}\n\n**Estimate:** S\n\n`)
  .join("");

it.each([
  ["Order", "Task | Title | Effort", ["1 | Due date storage | S", "2 | Reminders | L", "3 | Admin | S"], [/size L/]],
  [
    "Order",
    "Task | Title | Size",
    ["1 | Dates | S", "2 | Migrate to Stripe | S", "3 | Send reminder emails | S"],
    [/calls Task 2/, /calls Task 3/],
  ],
  ["Order", "Task | Owner | Size", ["1 | Ann | S", "2 | Bo | S", "3 | Cy | S"], []],
  [
    "Overview",
    "Task | Title | Size",
    ["1 | Store due dates | M"],
    [/size M/, /no row for Task 2/, /no row for Task 3/],
  ],
  ["Start here", "Task | Title | Size", ["1 | Store due dates | M"], [/size M/]],
  ["Overview", "# | Phase | Size", ["1 | Foundations | L"], []],
])("reads under %s the table %s with %j", async (heading, columns, rows, expected) => {
  const table = [columns, "--- | --- | ---", ...rows].map((row) => `| ${row} |\n`).join("");
  const found = await messages("planOverview", `# Plan\n\n## ${heading}\n\n${table}\n## Tasks\n\n${TASKS}`);
  expect(found).toEqual(expected.map((pattern) => expect.stringMatching(pattern)));
});

const BEFORE = `# Tasks

- [x] T001 Create the reminders table in db/schema.sql
- [ ] T002 Send the text and log failures in jobs/remind.ts (depends on T001)
- [ ] T003 Read replies in api/reply.ts (depends on T002)
`;
const SPLIT = `# Tasks

- [x] T001 Create the reminders table in db/schema.sql
- [ ] T002 Send the text in jobs/remind.ts (depends on T001)
- [ ] T003 Log failures in jobs/remind.ts (depends on T002)
- [ ] T004 Read replies in api/reply.ts (depends on T002)
`;
const revised = (text: string) => {
  const revise = ({ blocks }) => ({
    parts: [{ text, replaces: blocks.map(({ id }) => id).join(), change: "Split T002." }],
  });
  return runScripted(
    { review: { yes: true }, verify: {}, revise },
    { crew: "plan", input: { text: BEFORE }, maxIterations: 1 },
  );
};

it("lets a split renumber the tasks at the first try", async () => {
  const { result, calls } = await revised(SPLIT);
  expect(calls("revise")).toHaveLength(1);
  expect(result.text).toContain("T004 Read replies");
});

it("keeps a finished task finished", async () => {
  const { result, calls } = await revised(SPLIT.replace("[x]", "[ ]"));
  expect(calls("revise").length).toBeGreaterThan(1);
  expect(result.text).toContain("- [x] T001 Create the reminders table");
});
