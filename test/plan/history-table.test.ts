import { expect, it } from "vitest";
import type { Ledger } from "../../src/ledger/types.js";
import { withHistory, withoutHistory } from "../../src/report/history-table.js";

const TITLE = "Refinement History";
const ledger = {
  stage: "plan",
  versions: [
    { id: "v1", iteration: 0, changes: [{ description: "Not of this iteration." }] },
    {
      id: "v2",
      parent: "v1",
      iteration: 1,
      changes: [{ description: "Split task 4." }, { description: "Split task 4. Sized a|b." }],
    },
  ],
  rounds: [
    { stage: "earlier", iteration: 1, scores: { overall: 1 }, changes: 9 },
    { stage: "plan", iteration: 0, scores: { overall: 70 }, changes: 0 },
    {
      stage: "plan",
      iteration: 1,
      version: "v2",
      scores: { overall: 60 },
      changes: 2,
      exit: "regression",
      rolledBackTo: "v1",
    },
  ],
  outcome: { reason: "regression" },
} as unknown as Ledger;

it("lists the stage's iterations in the document's line ends", () => {
  expect(withHistory("# Plan\r\n", TITLE, ledger).split("\r\n")).toEqual([
    "# Plan",
    "",
    "## Refinement History",
    "",
    "| Iteration | Score | Changes | Exit reason |",
    "|---|---|---|---|",
    "| 0 | 70 | input | - |",
    "| 1 | 60 | Split task 4; Sized a\\|b | regression; returned to iteration 0 |",
    "",
  ]);
});

it.each(["# Plan\n", "# Plan", "\ufeff# Plan\r\n\r\n\r\n", "# Plan\r\ntext  ", "# Plan\n\n```\nnever closed\n"])(
  "restores every byte of %j, and never adds a second table",
  (text) => {
    const once = withHistory(text, TITLE, ledger);
    expect(withoutHistory(once, TITLE)).toBe(text);
    expect(withHistory(once, TITLE, ledger)).toBe(once);
  },
);

it("keeps what the author wrote after the table, under the same title, or in a code block", () => {
  const added = `${withHistory("# Plan\n", TITLE, ledger)}\n## Task 9\n`;
  expect(withoutHistory(added, TITLE)).toBe("# Plan\n\n## Task 9\n");
  for (const text of [`## ${TITLE}\n\nWe met twice.\n`, `\`\`\`\n## ${TITLE}\n\n| a |\n\`\`\`\n`]) {
    expect(withoutHistory(text, TITLE)).toBe(text);
  }
});
