import fc from "fast-check";
import { expect, test } from "vitest";
import { forkRun, listCheckpoints, reportMarkdown, reportRun } from "../../src/index.js";
import { previewDecision } from "../../src/report/preview.js";
import { readRun } from "../../src/report/stored-run.js";
import { draftView } from "../../src/studio/draft-view.js";
import { panelCrew, runScripted, wantsMore } from "../support/runs.js";

const blocks = (...texts) => `${texts.join("\n\n")}\n`;
const PLAN = blocks(
  ...["# Plan", "## Web", "The site lists open slots.", "### Risks", "Browsers differ a lot."],
  ...["## Phone", "The app sends reminders.", "### Risks", "Stores review slowly."],
  ...["## Costs", "Hosting is cheap.", "## Team", "Nurses help us."],
);
const PARTS = [
  { keep: "b1" },
  { keep: "b12-b13" },
  { text: "## Desk\n\nStaff answer within [proposed: one hour].\n\n### Risks\n\nQueues grow at noon." },
  { keep: "b2-b8" },
  { text: "Stores review slowly. Support replies within [proposed: one hour].", replaces: "b9" },
  { text: "## Running costs", replaces: "b10" },
  { text: "Hosting is cheap. It is paid by [open question: Who pays?] each month.", replaces: "b11" },
];

const keep = ({ blocks }) => ({ parts: [{ keep: `b1-b${blocks.length}` }] });

async function revised(stage = {}, script = {}) {
  const crew = panelCrew({ maxIterations: 1, metrics: {}, exits: {}, ...stage });
  const review = {
    ...wantsMore("web"),
    feedback: [{ text: "Say more." }, { text: "Which stores matter?", needsAnswer: true }],
  };
  const run = await runScripted(
    { review, verify: {}, revise: { parts: PARTS }, ...script },
    { crew, input: { text: PLAN } },
  );
  const stored = await readRun(run.store, run.result.runId);
  const cards = (await draftView(stored, run.result.pending.base)).sections.flatMap(({ changed }) => changed ?? []);
  const idOf = (words) => run.result.questions.find(({ text, passage = text }) => passage.includes(words)).id;
  return { ...run, crew, stored, cards, idOf };
}

test("each change is shown as what it is, among sections with one title", async () => {
  const { cards } = await revised();
  expect(cards.map(({ title, kind, moved, before }) => [title, moved ? "moved" : kind, before.trim()])).toEqual([
    ["Team", "moved", "## Team\n\nNurses help us."],
    ["Desk", "added", ""],
    ["Risks", "added", ""],
    ["Risks", "modified", "### Risks\n\nStores review slowly."],
    ["Running costs", "modified", "## Costs\n\nHosting is cheap."],
  ]);
});

test("any mix of accepting, rejecting and answering gives exactly the text that was previewed", async () => {
  const { result, store, crew, stored, cards, server } = await revised();
  const [{ id: last }, calls] = [(await listCheckpoints(result.runId, { store })).at(-1), server.calls.length];
  const signs = [/Plan\n\n## Team/, /## Desk/, /Queues grow/, /Support replies|^$/, /Running costs/];
  const answerTo = ({ id, kind }) =>
    fc.constantFrom(
      undefined,
      `own ${id} words`,
      `Two\n\nlines ${id}`,
      ...(kind === "proposal" ? ["accept", "drop"] : ["unknown", "n/a"]),
    );
  const choices = fc.tuple(fc.subarray(cards), fc.tuple(...result.questions.map(answerTo)));
  const property = fc.asyncProperty(choices, async ([rejected, given]) => {
    const answers = Object.fromEntries(result.questions.flatMap(({ id }, at) => (given[at] ? [[id, given[at]]] : [])));
    const decision = { type: "approve", undo: rejected.flatMap(({ undo }) => undo), answers };
    const { text, status } = await forkRun(result.runId, last, { store, crew, decision });
    expect([status, text]).toEqual(["accepted", (await previewDecision(stored, decision)).text]);
    for (const [at, card] of cards.entries()) {
      if (rejected.includes(card)) expect(text).not.toMatch(signs[at]);
      else if (at !== 3) expect(text).toMatch(signs[at]);
    }
    for (const own of PLAN.match(/^\w.*/gm)) expect(text.split(own)).toHaveLength(2);
    for (const [id, answer] of Object.entries(answers)) if (answer.includes(id)) expect(text).toContain(id);
  });
  await fc.assert(property, { seed: 15, numRuns: 40 });
  expect((await previewDecision(stored, { type: "approve", undo: cards.flatMap(({ undo }) => undo) })).text).toBe(PLAN);
  expect(server.calls).toHaveLength(calls);
});

test("equal proposals in two sections are answered apart, and a sentence can be reworded", async () => {
  const { resume, idOf } = await revised();
  const answers = { [idOf("Staff answer")]: "a day", [idOf("Who pays")]: "us" };
  const { text, warnings } = await resume({ type: "approve", answers, wording: { [idOf("Who pays")]: "We pay." } });
  expect(text).toMatch(/Staff answer within a day\.[\s\S]*within \[proposed: one hour\][\s\S]*cheap\. We pay\.\n/);
  expect(warnings).toEqual([]);
});

test("an answer with no marker is placed, with a warning, also when the writer has failed to work it in", async () => {
  const { resume, idOf } = await revised({}, { revise: [{ parts: PARTS }, keep] });
  const waiting = await resume({ type: "answer", answers: { [idOf("Which stores")]: "Only the big ones" } });
  expect(waiting.requests).toMatchObject([{ outcome: "not_met" }]);
  const { text, warnings, requests } = await resume({ type: "approve" });
  expect(text).toContain("\n\nWhich stores matter? Only the big ones.\n");
  expect([warnings, requests]).toMatchObject([
    [expect.stringContaining("No sentence was waiting")],
    [{ outcome: "done" }],
  ]);
});

test("a person's rejection does not come back as a change, and the report names it", async () => {
  const { resume, cards, store } = await revised();
  const { runId, pending } = await resume({ type: "revise", undo: cards[4].undo });
  expect(pending.changes.filter(({ rationale }) => rationale.includes("A person"))).toEqual([]);
  expect(reportMarkdown(await reportRun(runId, { store }))).toMatch(/Model: scripted[\s\S]*rejected by a person/);
});

test("an accepted run goes on from an edited file, and a proposal that is back has a field", async () => {
  const { resume, idOf, store } = await revised({ approval: true }, { revise: [{ parts: PARTS }, keep] });
  const accepted = await resume({
    type: "approve",
    answers: { [idOf("Staff answer")]: "drop", [idOf("Support")]: "drop", [idOf("Who pays")]: "the clinic" },
  });
  const again = await resume({ type: "edit", text: `${accepted.text}\nWe call back within [proposed: one hour].\n` });
  expect(again).toMatchObject({ status: "waiting", text: expect.stringContaining("paid by the clinic each month") });
  expect(again.questions.filter(({ kind }) => kind === "proposal")).toMatchObject([
    { passage: expect.stringContaining("call back") },
  ]);
  expect(reportMarkdown(await reportRun(again.runId, { store }))).toContain("Edited by hand.");
});

test("approving keeps the panel's part of the score", async () => {
  const metrics = {
    quality: {
      target: 95,
      measuredShare: 0.5,
      measures: { stated: 1 },
      checklist: { clear: { question: "Is it clear?" } },
    },
  };
  const { result, resume, idOf } = await revised(
    { metrics },
    {
      review: { yes: false, feedback: [{ text: "Say more." }] },
      compare: ({ prompt }) => ({ better: prompt.indexOf("## Desk") < prompt.lastIndexOf("# Plan") ? "A" : "B" }),
    },
  );
  const approved = await resume({ type: "approve", answers: { [idOf("Who pays")]: "us" } });
  expect([result.scores.overall, approved.scores.overall, approved.judged]).toEqual([5, 5, true]);
});
