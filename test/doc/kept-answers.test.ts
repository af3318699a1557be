import { expect, test } from "vitest";
import { previewDecision } from "../../src/report/preview.js";
import { readRun } from "../../src/report/stored-run.js";
import { panelCrew, runScripted } from "../support/runs.js";

const PLAN = "# Plan\n\n## Web\n\nNo site lists the 12 open slots.\n";
const TABLE = [
  "| Task | Owner | Due |",
  "|---|---|---|",
  "| Texts for clinics | [open question: Who owns this?] | [proposed: two weeks] |",
  "| Calls for clinics | [open question: Who owns this?] | [proposed: two weeks] |",
].join("\n");
const keep = ({ blocks }) => ({ parts: [{ keep: `b1-b${blocks.length}` }] });

/** A run that waits after its writer has added `text`. Its reviewers ask one question, and confirm everything. */
async function added(text) {
  const crew = panelCrew({ maxIterations: 1, metrics: {}, exits: {}, approval: true });
  const review = { feedback: [{ text: "Say more." }, { text: "Is consent stored?", needsAnswer: true }] };
  const revise = [{ parts: [{ keep: "b1-b3" }, { text }] }, keep];
  const run = await runScripted({ review, verify: {}, compare: {}, revise }, { crew, input: { text: PLAN } });
  return { ...run, idOf: (words, kind?) => idIn(run.result, words, kind) };
}

function idIn({ questions }, words, kind?) {
  return questions.find((each) => `${each.text} ${each.passage}`.includes(words) && (!kind || each.kind === kind)).id;
}

/** A run on the author's own text, which no writer changes. */
function given(text) {
  const crew = panelCrew({ maxIterations: 1, metrics: {}, exits: {}, approval: true });
  return runScripted(
    { review: {}, verify: {}, compare: {}, revise: keep },
    { crew, input: { text: `${PLAN}\n${text}\n` } },
  );
}

test.each(["No", "12", "Only by Dr Okafor"])(
  "%j is placed on approval, though reviewers called it done",
  async (answer) => {
    const { resume, idOf } = await added("It is slow.");
    const waiting = await resume({ type: "answer", answers: { [idOf("consent")]: answer } });
    expect(waiting.requests).toMatchObject([
      {
        text: `Is consent stored? — ${answer}`,
        outcome: "not_met",
        reason: "The writer has not put it into the text.",
      },
    ]);
    const { text, requests } = await resume({ type: "approve" });
    expect(text).toContain(`Is consent stored? ${answer}.`);
    expect(requests).toMatchObject([{ outcome: "done" }]);
  },
);

test("an answer that code has placed is not placed again", async () => {
  const { resume, idOf } = await added("It serves [open question: How many?] clinics.");
  const waiting = await resume({ type: "answer", answers: { [idOf("How many")]: "12" } });
  expect(waiting.requests).toMatchObject([{ outcome: "done", reason: "It is in the text." }]);
  expect((await resume({ type: "approve" })).text).toBe(`${PLAN}\nIt serves 12 clinics.\n`);
});

test("proposals that differ in a sign, and each row of a table, are answered apart", async () => {
  const { result, resume } = await given(`${TABLE}\n\nWe ask [proposed: $10] and lose [proposed: 10%] of them.`);
  const answers = {
    [idIn(result, "Texts", "question")]: "Ana",
    [idIn(result, "Calls", "question")]: "Bo",
    [idIn(result, "Calls", "proposal")]: "ten days",
    [idIn(result, "$10")]: "$15",
  };
  const { text, questions } = await resume({ type: "approve", answers });
  expect(text).toContain("| Texts for clinics | Ana | [proposed: two weeks] |\n| Calls for clinics | Bo | ten days |");
  expect(text).toContain("We ask $15 and lose [proposed: 10%] of them.");
  expect(questions.map(({ id }) => id)).toEqual(result.questions.map(({ id }) => id).filter((id) => !answers[id]));
});

test("a marker keeps its id when its sentence is reworded and moved", async () => {
  const { result, resume } = await given("Texts take [proposed: a week]. Calls take [proposed: a week].");
  const text = `${PLAN}\nAll calls will take [proposed: a week]. The texts need [proposed: a week].\n`;
  const edited = await resume({ type: "edit", text });
  expect(edited.questions).toHaveLength(2);
  expect([idIn(edited, "texts"), idIn(edited, "calls")]).toEqual([idIn(result, "Texts"), idIn(result, "Calls")]);
});

test("a question that is repeated is asked once, and each of its sentences is shown and reworded alone", async () => {
  const { result, resume, store } = await given("We start on [open question: When?]. Train by [open question: When?].");
  expect(result.questions).toHaveLength(1);
  const decision = { type: "approve", answers: { q1: "3 May" }, wording: { "q1/2": "Training ends by then." } };
  const { placements } = await previewDecision(await readRun(store, result.runId), decision);
  expect(placements.map(({ key }) => key)).toEqual(["q1", "q1/2"]);
  expect((await resume(decision)).text).toContain("We start on 3 May. Training ends by then.");
});

test.each([
  ["On 3 May, [open question: Who?] starts it.", "On 3 May, Priya starts it.", []],
  ["We start on 3 May.", "We start on 3 May.", [expect.stringContaining("leaves out the answer “Priya”")]],
])("the wording %j takes the sentence's other answer", async (words, expected, warned) => {
  const { resume } = await given("It starts on [open question: When?] and is led by [open question: Who?].");
  const answers = { q1: "3 May", q2: "Priya" };
  const { text, warnings } = await resume({ type: "approve", answers, wording: { q1: words } });
  expect([text, warnings]).toEqual([`${PLAN}\n${expected}\n`, warned]);
});

test("an edited file that was made before the answers gets them, and keeps the sentence that its author changed", async () => {
  const { result, resume, idOf } = await added(
    "It moves to [open question: When?] at worst. A pilot runs for [proposed: six weeks]. Staff rate it [proposed: well] in a survey.",
  );
  const answers = { [idOf("When")]: "May", [idOf("six")]: "drop", [idOf("well")]: "drop" };
  await resume({ type: "approve", answers: { ...answers, [idOf("consent")]: "No" } });
  const edited = await resume({ type: "edit", text: result.text.replace("a survey", "a yearly survey") });
  expect(edited.questions).toEqual([]);
  expect((await resume({ type: "approve" })).text).toBe(
    `${PLAN}\nIt moves to May at worst. Staff rate it (to be decided) in a yearly survey.\n\nIs consent stored? No.\n`,
  );
});

test("an old file's rows each get their own answer, and a new row is asked about", async () => {
  const { result, resume } = await given(TABLE);
  const answers = { [idIn(result, "Texts", "question")]: "Ana", [idIn(result, "Calls", "question")]: "Bo" };
  await resume({ type: "approve", answers });
  const row = "| Posters for clinics | [open question: Who owns this?] | May |\n";
  const { text } = await resume({ type: "edit", text: result.text + row });
  expect(text).toMatch(/Texts for clinics \| Ana .*\n\| Calls for clinics \| Bo /);
  expect(text).toContain(row);
});

test("an answer that the author changes by hand does not come back", async () => {
  const { resume, idOf } = await added("It moves to [open question: When?] at worst.");
  const accepted = await resume({ type: "approve", answers: { [idOf("When")]: "May" } });
  const text = accepted.text.replace("May", "June");
  await resume({ type: "edit", text });
  expect(await resume({ type: "approve" })).toMatchObject({ text, requests: [{ outcome: "declined" }] });
});
