import { describe, expect, it } from "vitest";
import { documentOf } from "../../src/document/artifact.js";
import { planPack } from "../../src/packs/plan/index.js";
import { measureOf, subjectOf } from "./subject.js";

const measure = (name: string, text: string, requirements?: string) =>
  measureOf(
    name,
    subjectOf(documentOf(text), requirements ? [{ name: "spec.md", kind: "context", text: requirements }] : []),
  );
const planMeasures = Object.keys(planPack.measures).filter((name) => name.startsWith("plan"));

const HEADINGS = `# Plan

| ID | Task | Complexity | Depends On | Requirements |
|---|---|---|---|---|
| 001 | Store loans | S | - | FR-1 |
| 002 | Send reminders | M | 001 | FR-2 |
| 003 | Export loans as CSV | XL | None | FR-3 |

### Task 001: Store loans in a table
**Complexity:** S | **Depends On:** None

- [ ] **Step 1:** Write the migration
- [ ] **Step 2:** Run it

Expected: \`loans\` exists

\`\`\`markdown
### Task 9: Only a sample
\`\`\`

### Task 002: Send reminders by email
**Depends On:** 001 (needs the table, as 7 others do)

#### Acceptance criteria
- [ ] Reminders work correctly
- [ ] A loan due in 2 days gets one email
`;

const IDS = `# Tasks: loans

## Phase 1: Setup

- [X] T001 [P] Create the loans table
- [ ] T002 [US1] List loans on the member's page (depends
  on T001)

**Checkpoint**: The page lists 3 seeded loans.

## Validation

- [ ] T003 Run the load test (depends on T001-T002).
`;

const PHASES = `## Prerequisites

- [ ] Database access

## Phase 1

**Tasks:**

- [ ] Create the loans table
  - [ ] Add an index
- [ ] Seed three sample loans

**Acceptance Criteria:**
- [ ] The table has 3 rows
`;

const NUMBERED = `## 1. Storage

### Tasks

1. Create the loans table:
   - \`due_on\`
2. Seed three sample loans.

### Verification gate

- The table has 3 rows.

## 2. Mail

### Tasks

1. Write the reminder template.
2. Send the reminder; depends on task 1.
`;

describe("tasks", () => {
  it.each([
    ["headings with an overview table, whose checkboxes are steps", HEADINGS, 3],
    ["checkboxes with ids", IDS, 3],
    ["checkboxes under phases, apart from criteria and prerequisites", PHASES, 2],
    ["numbered lists under Tasks", NUMBERED, 4],
    ["Step headings", "# Plan\n\n## Step 1: Store loans\n\nText.\n\n## Step 2: Mail\n\nText.\n", 2],
    ["plain lists under phases", "## Phase 1\n\n- Store loans\n- Mail members\n\n## Notes\n\n- None\n", 2],
  ])("counts %s", async (_, text, count) => {
    expect((await measure("planTasks", text)).value).toBe(count);
    const saved = `\ufeff${text.replaceAll("\n", "\r\n").trimEnd()}`;
    for (const name of planMeasures) expect((await measure(name, saved)).value).toBe((await measure(name, text)).value);
  });

  it("gives a document without tasks one finding and no points", async () => {
    const results = await Promise.all(planMeasures.map((name) => measure(name, "# Thoughts\n\nWe should build it.\n")));
    expect(results.map((result) => result.value)).toEqual(planMeasures.map(() => 0));
    expect(results.flatMap((result) => result.findings)).toMatchObject([
      { message: expect.stringContaining("No tasks were found") },
    ]);
  });
});

describe("dependencies", () => {
  it.each([HEADINGS, IDS, NUMBERED])("finds no fault in a sound plan", async (text) => {
    expect((await measure("planCycles", text)).value).toBe(0);
    expect((await measure("planMissingDependencies", text)).value).toBe(0);
  });

  it("names a cycle wherever its backward dependency is written", async () => {
    const text = HEADINGS.replace("| S | - |", "| S | 002 |").replace("On:** None", "On:** Task 2");
    const { value, findings } = await measure("planCycles", text);
    expect(value).toBe(1);
    expect(findings.map((finding) => finding.line).sort()).toEqual([10, 5]);
    expect(findings[0]?.message).toContain("Task 001 → Task 002 → Task 001");
  });

  it.each([
    ["a wrapped phrase", IDS.replace("loans table", "loans table (depends on T002)")],
    ["a range", IDS.replace("on T001)", "on T003)")],
    ["a statement outside the tasks", `${IDS}\n## Order\n\n- T001 depends on T003.\n`],
    ["a task that waits for itself", "- [ ] T1 Create the table (depends on T1)\n"],
    ["a list of titles", "## Task 1: Mail\nDepends on:\n- Table\n\n## Task 2: Table\nBlocked by: #1\n"],
  ])("finds a cycle through %s", async (_, text) => {
    expect((await measure("planCycles", text)).value).toBeGreaterThan(0);
  });

  it("names a missing task, but not a library, a phase or a count", async () => {
    const text =
      "## Task 1: Mail\nDepends on: Postgres 16, Phase 2, 3 servers, Task 7\nIt no longer depends on Task 8.\n";
    expect(await measure("planMissingDependencies", text)).toMatchObject({
      value: 1,
      findings: [{ line: 2, message: expect.stringContaining("Task 1 depends on Task 7") }],
    });
  });

  it("ranks parallel above unstated above serial", async () => {
    const plan = (field: (n: number) => string) =>
      [1, 2, 3, 4].map((n) => `- [ ] T${n} Build it ${field(n)}\n`).join("");
    const texts = [plan(() => "[P]"), plan(() => ""), plan((n) => (n > 1 ? `(depends on T${n - 1})` : ""))];
    const results = await Promise.all(texts.map((text) => measure("planParallelism", text)));
    expect(results.map((result) => result.value)).toEqual([100, 50, 25]);
  });

  it("walks a chain too long for recursion", async () => {
    const text = Array.from({ length: 12_000 }, (_, n) => `- [ ] T${n} x (depends on T${(n + 1) % 12_000})\n`).join("");
    expect((await measure("planCycles", text)).value).toBe(1);
  });
});

describe("requirements", () => {
  const spec = `# Loans\n\n- **FR-001**: Store loans.\n- FR-2: Remind.\n- FR-10: Print a receipt.\n- FR-11 (v2): Fines.\n- G-1: Grow.\n\n## Out of scope\n\n- FR-12: Texts.\n`;

  it("names an unmapped first-release requirement with its file and line", async () => {
    const { value, findings } = await measure("planCoverage", HEADINGS, spec);
    expect(value).toBeCloseTo(66.7, 1);
    expect(findings).toMatchObject([{ file: "spec.md", line: 5, section: "new:Task 004: Print a receipt" }]);
  });

  it("reads ranges, stories and the plan's own list, whose definitions map nothing", async () => {
    const text = "## Requirements\n\n- R1: a\n- R2: b\n- R3: c\n- R4: d\n\n## Tasks\n\n- [ ] Build it (R1 to R3)\n";
    expect(await measure("planCoverage", text)).toMatchObject({ value: 75, findings: [{ line: 6, section: "tasks" }] });
    const stories = "# Spec\n\n## User Story 1 - List loans\n\n## User Story 2 - Renew\n";
    expect((await measure("planCoverage", IDS, stories)).value).toBe(50);
  });

  it("is not checked where no requirement has an id", async () => {
    expect((await measure("planCoverage", IDS, "Members need reminders. UTF-8 only.")).value).toBeNull();
  });
});

describe("criteria, sizes and wording", () => {
  it("credits a task's own criteria in full and a phase's in part", async () => {
    expect((await measure("planCriteria", HEADINGS)).value).toBeCloseTo(66.7, 1);
    expect((await measure("planCriteria", PHASES)).value).toBe(75);
    expect(await measure("planCriteria", NUMBERED)).toMatchObject({ value: 37.5, findings: [{ line: 17 }] });
    expect((await measure("planCriteria", "## Task 1: Mail\n\nAcceptance criteria: TBD\n")).value).toBe(0);
  });

  it("gives nothing for a criterion that cannot be checked", async () => {
    expect(await measure("planCheckable", HEADINGS)).toMatchObject({ value: 50, findings: [{ line: 25 }] });
  });

  it.each([
    ["Size: S", 100],
    ["Complexity: Medium", 100],
    ["Size: L (one migration that cannot be split)", 100],
    ["Size: L", 40],
    ["Estimate: about 450 lines", 40],
    ["Size: XL", 0],
    ["Size: soon", 50],
  ])("scores %s", async (field, value) => {
    expect((await measure("planSizes", `## Task 1: Mail\n${field}\n`)).value).toBe(value);
  });

  it.each([
    ["Kill the worker process on [timeout](a.md)", 100],
    ["Handle the reminder emails", 50],
    ["Create [Entity] model in src", 0],
    ["Emails", 0],
    ["Send one email\n- [ ] Send one email", 50],
  ])("scores the wording of %j", async (task, value) => {
    expect((await measure("planWording", `- [ ] ${task}\n`)).value).toBe(value);
  });
});
