import { expect, it } from "vitest";
import { documentOf } from "../../src/document/artifact.js";
import { guardBothWays } from "../editing/guard-both-ways.js";
import { measureOf, subjectOf } from "./subject.js";

const FORMS = {
  status: (id, title, done) => `### Task ${id}: ${title}\n\n**Status:** ${done ? "Done" : "To do"}\n\n`,
  inline: (id, title, done) => `### Task ${id}: ${title}\n\nSize: S. Status: ${done ? "done, merged" : "open"}.\n\n`,
  emoji: (id, title, done) => `### Task ${id}: ${title}${done ? " ✅" : ""}\n\nBuild it.\n\n`,
  leading: (id, title, done) => `### ${done ? "✅ " : ""}Task ${id}: ${title}\n\nBuild it.\n\n`,
  word: (id, title, done) => `- Task ${id}: ${title}${done ? " (done)" : ""}\n`,
  nested: (id, title, done) => `- Task ${id}: ${title}\n  - Status: ${done ? "Done" : "To do"}\n`,
};
const refuses = (before, after) => guardBothWays(before, after).map((reasons) => reasons.includes("as finished"));

it.each(Object.entries(FORMS))("keeps a task finished that is marked by %s", (_, task) => {
  const [users, orders] = [task(1, "Add the users table", true), task(2, "Add the orders table", true)];
  const before = users + orders + task(3, "Send the emails", false);
  expect(refuses(before, before.replace(users, task(1, "Add the users table", false)))).toEqual([true, true]);
  expect(refuses(before, before.replace(users, ""))).toEqual([true, true]);
  const moved =
    task(1, "Draft the emails", false) + task(2, "Add the users table", true) + task(3, "Store orders", true);
  expect(refuses(before, moved)).toEqual([false, false]);
});

it("keeps an overview's row finished, and lets a bullet or a quoted status change", () => {
  const table = "| Task | What | Status |\n|---|---|---|\n| 1 | Tables | Done |\n| 2 | Upload | To do |\n";
  expect(refuses(table, table.replace("Done", "To do"))).toEqual([true, true]);
  expect(refuses(table, table.replace("| 1 |", "| 3 |"))).toEqual([false, false]);
  const prose =
    "- ✅ Write tests first\n- `status: done` is returned\n- Task 4: Show a ✅ beside each row\n\nStatus: ✅ Approved | ❌ Refused\n";
  expect(refuses(prose, "Write tests first.")).toEqual([false, false]);
});

it("asks nothing of a finished task, and reports a long chain once", async () => {
  const ids = [2, 3, 4, 5];
  const text = `# Plan\n\n| Task | Depends on |\n|---|---|\n| 1 | None |\n${ids.map((id) => `| ${id} | ${id - 1} |\n`).join("")}
### Task 1: Handle stuff\n\nDepends on: none. Status: done.\n
${ids.map((id) => `### Task ${id}: Build the part ${id}\n\nSize: S\nDepends on: Task ${id - 1}\nDone when: it returns 1\n`).join("\n")}`;
  const subject = subjectOf(documentOf(text));
  for (const name of ["planCriteria", "planCheckable", "planSizes", "planWording"])
    expect(await measureOf(name, subject)).toEqual({ value: 100, findings: [] });
  expect((await measureOf("planParallelism", subject)).findings).toMatchObject([
    { message: expect.stringMatching(/^4 of 4 tasks run one after another: Task 2 →/) },
  ]);
});
