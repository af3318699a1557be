import { describe, expect, test } from "vitest";
import { defineCrew, reportMarkdown, reportRun, runCrew, scoreDocument } from "../../src/index.js";
import { scriptedModel } from "../../src/testing/index.js";
import { crewServer } from "../support/crew-server.js";
import { FULL_PID, NOTE } from "../support/documents.js";
import { cutOff, startModelServer } from "../support/model-server.js";
import { panelCrew, runScripted, wantsMore } from "../support/runs.js";

// NOTE's blocks: b1 the title, b2-b3 Summary, b4-b5 Details, b6-b7 Support.
const swap = (edit, find, replace) => ({ edit, swaps: [{ find, replace }] });
const once = (stage = {}) => panelCrew({ maxIterations: 1, invented: "refuse", metrics: {}, exits: {}, ...stage });
const revised = (revise, more = {}, options = {}) =>
  runScripted({ review: wantsMore(), verify: {}, revise, ...more }, { crew: once(), ...options });

describe("a request", () => {
  const PLAN =
    "# Old name\n\n## 1. Requirements\n\nAcme exports 5,000 rows.\n\n```sh\nacme exprot\n```\n\n## 2. Risks\n\nAcme may be slow, see section 1.\n\n## 3. Limits\n\nIt is said here at some length that it needs 2 GB.\n";
  const correction = { removals: [{ quote: "acme exprot", feedback: "f1" }] };
  const REQUESTS = [
    [
      "add an executive summary at the top",
      [{ keep: "b1" }, { text: "## Summary\n\nAcme exports 5,000 rows at once." }, { keep: "b2-b8" }],
      PLAN.replace("## 1.", "## Summary\n\nAcme exports 5,000 rows at once.\n\n## 1."),
    ],
    [
      "move risks before requirements",
      [
        { keep: "b1" },
        swap("b5", "2.", "1."),
        swap("b6", "section 1", "section 2"),
        swap("b2", "1.", "2."),
        { keep: "b3-b4, b7-b8" },
      ],
      /## 1\. Risks\n\nAcme may be slow, see section 2\.\n\n## 2\. Requirements\n\nAcme exports/,
    ],
    ["rename the product everywhere", [swap("b1-b8", "Acme", "Zenith")], PLAN.replaceAll("Acme", "Zenith")],
    ["change the title", [{ text: "# New name", replaces: "b1" }, { keep: "b2-b8" }], PLAN.replace("Old", "New")],
    [
      "cut it to two pages",
      [{ keep: "b1-b7" }, { text: "It needs 2 GB.", replaces: "b8" }],
      PLAN.replace("is said here at some length that it ", ""),
    ],
    [
      "merge these two sections",
      [{ keep: "b1-b4" }, swap("b5", "Risks", "Risks and limits"), { keep: "b6" }, { cut: "b7" }, { keep: "b8" }],
      PLAN.replace("Risks", "Risks and limits").replace("## 3. Limits\n\n", ""),
    ],
    [
      "correct this code block",
      [{ keep: "b1-b3" }, swap("b4", "exprot", "export"), { keep: "b5-b8" }],
      PLAN.replace("exprot", "export"),
      correction,
    ],
  ];
  const verify = { removals: [{ number: 1, covered: true }] };
  const matching = (expected) => (typeof expected === "string" ? expected : expect.stringMatching(expected));

  test.each(REQUESTS)("to %s works from a reviewer", async (text, parts, expected, more = {}) => {
    const review = ({ count }) => ({ feedback: count === 0 ? [{ text }] : [] });
    const { result, calls } = await revised({ parts, ...more }, { review, verify }, { input: { text: PLAN } });
    expect(result.text).toEqual(matching(expected));
    expect([calls("revise").length, calls("verify").length, result.warnings]).toEqual([1, 1, []]);
  });

  test.each(REQUESTS)("to %s works from the author, and can be undone", async (text, parts, expected, more = {}) => {
    const revise = [{ parts: [{ keep: "b1-b8" }] }, { parts, ...more }];
    const { resume } = await revised(revise, { review: {}, verify }, { input: { text: PLAN }, pause: true });
    const result = await resume({ type: "revise", feedback: text });
    expect(result).toMatchObject({
      text: matching(expected),
      requests: [{ text, outcome: "done", reason: expect.stringMatching(/^Edited|^Changed “/) }],
    });
    const undone = await resume({ type: "approve", undo: result.pending.changes.map(({ id }) => id) });
    expect(undone.text).toBe(PLAN);
  });

  test("that was not met is said so at the next pause", async () => {
    const declined = [{ feedback: "f2", reason: "There is no logo." }];
    const { resume } = await revised(
      { parts: [{ keep: "b1-b7" }], declined },
      { review: { addressed: "no" } },
      { pause: true },
    );
    expect((await resume({ type: "revise", feedback: "Shorten it\nAdd the logo" })).requests).toMatchObject([
      { outcome: "not_met", reason: "No change for it is in this version." },
      { outcome: "declined", reason: "There is no logo." },
    ]);
  });
});

describe("the gate", () => {
  const hardened = {
    parts: [swap("b5", "up to 5,000", "5,000"), { text: "## Plans\n\nCustomers love it. More formats may follow." }],
  };
  const faults = [
    { kind: "changed", was: "Exports of up to 5,000 rows", now: "Exports of 5,000 rows" },
    { kind: "unsupported", now: "Customers love it." },
    { kind: "lost", was: "Words that stand nowhere in the text" },
  ];

  test("sends the fact check's findings back, and the retry fixes the draft", async () => {
    const fix = { parts: [swap("b5", "5,000", "up to 5,000"), swap("b9", "Customers love it. ", "")] };
    const { result, calls } = await revised([hardened, fix], { verify: [{ faults }, {}] });
    expect(result.text).toBe(`${NOTE}\n## Plans\n\nMore formats may follow.\n`);
    expect(calls("revise")[1].prompt).toContain("It was: “Exports of up to 5,000 rows”");
    expect(calls("revise")[1].prompt).not.toContain("stand nowhere");
    expect(calls("verify").map(({ agent }) => agent)).toEqual(["a", "a"]);
  });

  test.each([
    ["refuse", "[proposed: Customers love it.] More", []],
    ["flag", "Customers love it. More", [{ section: "Plans", text: "Customers love it." }]],
  ])("under %s, code puts back what the writer will not, and keeps the rest", async (invented, plans, flagged) => {
    const revise = ({ count }) => (count === 0 ? hardened : { parts: [{ keep: "b1-b9" }] });
    const { result, store } = await revised(revise, { verify: { faults } }, { crew: once({ invented }) });
    expect(result.text).toBe(`${NOTE}\n## Plans\n\n${plans} formats may follow.\n`);
    expect((await reportRun(result.runId, { store })).flagged).toEqual(flagged);
  });

  test("lets a sound sum in unmarked, and marks a wrong or unsourced one", async () => {
    const text = "Two exports hold 10,000 rows. A year holds 70,000 rows. A team needs 85,000 rows.";
    const sums = [
      ["5000 * 2", "10,000"],
      ["5000 * 12", "70,000"],
      ["5000 * 17", "85,000"],
    ].map(([formula, result]) => ({ formula, result }));
    const { result, eventsOf } = await revised(({ count }) => ({
      parts: count ? [{ keep: "b1" }] : [{ keep: "b1-b7" }, { text }],
      sums,
    }));
    expect(result.text).toContain(
      "Two exports hold 10,000 rows. [proposed: A year holds 70,000 rows.] [proposed: A team needs 85,000 rows.]",
    );
    expect(JSON.stringify(eventsOf("gate"))).toMatch(/it comes to 60000.*uses 17, which no source holds/);
  });

  test.each([
    [true, "Exports finish while"],
    [false, "up to 5,000 rows"],
  ])("allows a removal that a person asked for only if the fact check agrees (%s)", async (covered, expected) => {
    const removal = {
      parts: [swap("b5", " of up to 5,000 rows", "")],
      removals: [{ quote: "of up to 5,000 rows", feedback: "f1" }],
    };
    const revise = ({ count }) => (count === 1 ? removal : { parts: [{ keep: "b1" }] });
    const { resume, store } = await revised(
      revise,
      { review: {}, verify: { removals: [{ number: 1, covered }] } },
      { pause: true },
    );
    const result = await resume({ type: "revise", feedback: "Make it shorter" });
    expect(result.text).toContain(expected);
    expect((await reportRun(result.runId, { store })).removals).toEqual(
      covered ? [{ section: "Details", text: "5,000" }] : [],
    );
  });

  test("a reviewer's feedback that quotes nothing permits no removal", async () => {
    const removal = {
      parts: [swap("b5", " of up to 5,000 rows", "")],
      removals: [{ quote: "of up to 5,000 rows", feedback: "f1" }],
    };
    const { result } = await revised(({ count }) => (count ? { parts: [{ keep: "b1" }] } : removal), {
      verify: { removals: [{ number: 1, covered: true }] },
    });
    expect(result.text).toContain("up to 5,000 rows");
  });

  test("delivers no draft that the fact check has not read, and goes on from it", async () => {
    const verify = [() => Promise.reject(new Error("The key has expired.")), {}];
    const { result, resume, calls } = await revised({ parts: [swap("b3", "now", "today")] }, { verify });
    expect(result).toMatchObject({ status: "failed", text: NOTE });
    expect((await resume()).text).toBe(NOTE.replace("now", "today"));
    expect(calls("revise")).toHaveLength(1);
  });

  test.each([
    ["cut off", () => cutOff(JSON.stringify({ parts: [{ text: "# Half", replaces: "b1-b7" }] }))],
    ["naming blocks that are not there", { parts: [{ keep: "b1-b70" }] }],
    ["swapping words that are not there", { parts: [swap("b3", "absent", "x")] }],
    ["leaving a fence open", { parts: [{ keep: "b1-b7" }, { text: "```\nopen" }] }],
    ["naming a file outside a folder", { parts: [{ file: "../x.md" }, { text: "x" }] }],
  ])("a reply %s never becomes a version", async (_, revise) => {
    expect((await revised(revise)).result).toMatchObject({ status: "failed", version: "v0", text: NOTE });
  });

  test("--words is checked by code", async () => {
    const shorter = {
      parts: [swap("b7", "Write to the help desk if an export does not arrive.", "No export? Write in.")],
    };
    const { result, calls } = await revised(
      [shorter],
      { review: { vote: "complete" } },
      { words: 40, crew: once({ exits: { consensus: { action: "accept" } } }) },
    );
    expect(result).toMatchObject({ status: "accepted", iterations: 1 });
    expect(calls("revise")[0].prompt).toContain("at most 40 words, and it has 44");
  });
});

describe("questions and proposals", () => {
  const TABLE = "| Rows | Wait |\n|---|---|\n| up to 5,000 | 30 seconds |";
  const parts = [
    { keep: "b1-b4" },
    { text: `[proposed below: the wait]\n${TABLE}\n\nLarger ones arrive by mail.`, replaces: "b5" },
    { keep: "b6" },
    swap("b7", "the help desk", "[proposed: the on-call engineer]"),
  ];

  test.each([
    [
      "accept",
      `## Details\n\n${TABLE}\n\nLarger ones arrive by mail.\n\n## Support\n\nWrite to the on-call engineer if`,
    ],
    [
      "drop",
      "## Details\n\nExports of up to 5,000 rows finish while the user waits.\n\nLarger ones arrive by mail.\n\n## Support\n\nWrite to the help desk if",
    ],
  ])("a proposal is shown with its passage, and can be answered with %s", async (answer, expected) => {
    const { result, resume } = await revised({ parts });
    expect(result.pending.questions).toMatchObject([
      { kind: "proposal", text: "the wait", passage: TABLE },
      { kind: "proposal", passage: "Write to [proposed: the on-call engineer] if an export does not arrive." },
    ]);
    expect((await resume({ type: "approve", answers: { q1: answer, q2: answer } })).text).toContain(expected);
  });

  test("the crew's questions are merged, ranked and cut to five; the rest are in the report", async () => {
    const topics = [
      "Who pays?",
      "When is launch?",
      "Which browsers matter?",
      "Is legal aware?",
      "How many users?",
      "Any rivals?",
      "Where is hosting?",
    ];
    const questions = [{ text: topics[0], ids: ["q3", "q2"] }, ...topics.slice(1).map((text) => ({ text, ids: [] }))];
    const text = topics.map((topic) => `- [open question: ${topic}]`).join("\n");
    const asks = { a: "Whose budget is it?", b: "Who funds this?" };
    const review = ({ agent, count }) => ({
      feedback: count === 0 && asks[agent] ? [{ text: asks[agent], needsAnswer: true }] : [],
    });
    const revise = ({ count, blocks }) => ({
      parts: [{ keep: `b1-b${blocks.length}` }, ...(count ? [] : [{ text: `## Questions\n\n${text}` }])],
      questions,
    });
    const { result, store, calls } = await revised(
      revise,
      { review },
      { input: { text: `${NOTE}\n[NEEDS CLARIFICATION: which mail server?]\n` } },
    );
    expect(result.questions.map((each) => each.text)).toEqual([...topics.slice(0, 5), "which mail server?"]);
    expect(result.text.match(/open question/g)).toHaveLength(5);
    expect((await reportRun(result.runId, { store })).otherQuestions.map((each) => each.text)).toEqual(topics.slice(5));
    expect(calls("review").at(-1).prompt).toContain("- q2 (open): Who pays?");
  });

  test("another tool's markers are findings when scoring", async () => {
    const { findings } = await scoreDocument({ text: `${FULL_PID}\nLogs stay for [NEEDS CLARIFICATION: how long?]\n` });
    expect(findings.map(({ message }) => message)).toContain("Open question: how long?");
  });
});

describe("scores and votes", () => {
  const owner = { target: 90, checklist: { named: { question: "Is an owner named?" } } };
  const judged = (stage = {}) => panelCrew({ metrics: { owner }, maxIterations: 2, ...stage });
  const adding =
    (...texts) =>
    ({ count, blocks }) => ({ parts: [{ keep: `b1-b${blocks.length}` }, { text: texts[count] }] });

  test("a proposal counts only if accepted, and then the author is needed", async () => {
    const review = { yes: true, quote: "The support lead owns it" };
    const crew = judged({ exits: { quality_threshold: { action: "accept" }, needs_input: { action: "ask" } } });
    const { result } = await revised(adding("[proposed: The support lead owns it.]"), { review }, { crew });
    expect(result).toMatchObject({
      exitReason: "needs_input",
      scores: { overall: 0 },
      scoresIfAccepted: { overall: 100 },
    });
  });

  test("a fault counts when it is quoted from a proposal", async () => {
    const metrics = {
      sound: {
        checklist: {
          agrees: { question: "Is it free of conflicts?", absence: true },
          other: { question: "Is it there?" },
        },
      },
    };
    const review = { yes: ["sound.other"], quote: "Exports never arrive by mail" };
    const text = `${NOTE}\n[proposed: Exports never arrive by mail.]\n`;
    const { eventsOf } = await revised(
      { parts: [{ keep: "b1" }] },
      { review },
      { crew: once({ metrics }), input: { text } },
    );
    expect(eventsOf("vote")[0].scores.overall).toBe(0);
  });

  test("an open must keeps its metric below target", async () => {
    const review = {
      yes: true,
      addressed: "no",
      feedback: [{ text: "The owner has left.", priority: "must", metric: "owner" }],
    };
    const { result } = await revised({ parts: [{ keep: "b1" }] }, { review }, { crew: judged() });
    expect(result).toMatchObject({ status: "stopped", scores: { owner: 89 } });
  });

  test("a majority that needs the author ends the loop, but not before the writer has tried", async () => {
    const review = ({ agent }) => ({ ...wantsMore(), vote: agent === "c" ? "continue" : "needs_author" });
    const { result } = await revised(adding("More. Q50"), { review }, { crew: panelCrew() });
    expect(result).toMatchObject({ status: "stopped", exitReason: "needs_input", iterations: 1 });
  });

  test.each([
    [["a", "b"], "v1"],
    [["a"], "v0"],
  ])("between close versions, with %j for the revision, %s is delivered", async (inFavour, version) => {
    const places = [];
    const compare = ({ agent, prompt }) => {
      const place = /name="B">[\s\S]*Clearer/.test(prompt) ? "B" : "A";
      places.push(place);
      return { better: inFavour.includes(agent) ? place : "neither" };
    };
    const { result } = await revised(adding("Clearer. Q8"), { compare }, { crew: panelCrew({ maxIterations: 1 }) });
    expect(result.version).toBe(version);
    expect(new Set(places).size).toBe(2);
  });

  test("a veto blocks an exit on scores, and `score --judge` honours the vote", async () => {
    const crew = panelCrew({ maxIterations: 1, panel: { reviewers: { a: {}, b: {}, c: { veto: true } } } });
    const review = ({ agent }) => ({ vote: agent === "c" ? "continue" : "complete" });
    const text = `${NOTE}\nQ99\n`;
    const { result, server } = await revised({ parts: [{ keep: "b1" }] }, { review }, { crew, input: { text } });
    expect(result.status).toBe("stopped");
    const score = await scoreDocument({ text }, { ...server.options, crew, judge: true });
    expect(score).toMatchObject({
      passed: false,
      ballots: [{ vote: "complete" }, { vote: "complete" }, { vote: "continue" }],
    });
  });

  test("the stated reason names the score that decided", async () => {
    const crew = panelCrew({ exits: { quality_threshold: { action: "accept", overall: 70 } } });
    const { result } = await revised(adding("Q72"), {}, { crew });
    expect(result.message).toBe("The overall score of 72 reached 70.");
  });

  test("a small gain ends the loop from the second revision on", async () => {
    const { result } = await revised(
      adding("Q15", "Q50", "Q56"),
      {},
      { crew: panelCrew({ minGain: 10, maxIterations: 5 }) },
    );
    expect(result).toMatchObject({ exitReason: "diminishing_returns", iterations: 3 });
  });

  test("a declined finding is neither raised again nor reported as addressed", async () => {
    const picky = ({ text }) => ({
      value: 1,
      findings: text.includes("Second") ? [] : [{ line: 1, message: "Too plain." }],
    });
    const crew = panelCrew(
      { metrics: {}, exits: {}, measures: { picky: {} }, maxIterations: 2 },
      { measures: { picky } },
    );
    const revise = (call) => ({
      ...adding("First.", "Second.")(call),
      declined: [{ feedback: "f1", reason: "Plain is right." }],
    });
    const { result, store, calls } = await revised(revise, {}, { crew });
    expect(calls("revise").map(({ prompt }) => prompt.includes("Too plain."))).toEqual([true, false]);
    expect((await reportRun(result.runId, { store })).feedback[0]).toMatchObject({
      text: "Too plain.",
      status: "declined",
    });
  });
});

test("the reading reaches the writer and the reviewers and opens the report; nothing is ruled on before the writing", async () => {
  const lists = { missing: [], conflicts: [], sums: [], warnings: [] };
  const analyse = {
    reading: { reader: "The board", decision: "Fund a pilot", size: "Small", ...lists },
    gaps: [{ for: "risks", text: "Name an owner." }],
  };
  const revise = ({ blocks }) => ({
    parts: [{ keep: `b1-b${blocks.length}` }, { text: "[proposed: The clinic manager owns this risk.]" }],
  });
  const { result, store, calls } = await revised(
    revise,
    { analyse, review: {}, compare: { better: "A" } },
    { crew: "pid", input: { text: FULL_PID }, maxIterations: 1 },
  );
  expect(calls("review")[0].feedback).toEqual([]);
  expect(calls("revise")[0].prompt).toContain("Name an owner.");
  for (const { prompt } of [...calls("revise"), ...calls("review")]) expect(prompt).toContain("Decision: Fund a pilot");
  expect(calls("verify")[0].agent).toBe("critic");
  expect(reportMarkdown(await reportRun(result.runId, { store }))).toMatch(
    /^# .*\n\n## Result\n\n.*\n\n- Reader: The board/,
  );
});

test("a folder is drafted in one call, and revised in one", async () => {
  const main =
    "---\nname: loan-check\ndescription: Checks a loan. Use when asked to check a loan.\n---\n\n# Loan check\n\nRun `scripts/check.sh`.";
  const revise = [
    { parts: [{ file: "SKILL.md" }, { text: main }, { file: "scripts/check.sh" }, { text: "# Checks\n\necho 41" }] },
    { parts: [swap("b3", "Run", "First run"), swap("b4", "41", "42")] },
  ];
  const crew = once({ artifact: "folder", main: "SKILL.md", maxIterations: 2 });
  const { result, store } = await revised(
    revise,
    { review: wantsMore(null) },
    { crew, input: undefined, brief: "Check loans." },
  );
  expect((await reportRun(result.runId, { store, versions: true })).versions.at(-1).files).toEqual({
    "SKILL.md": `${main.replace("Run", "First run")}\n`,
    "scripts/check.sh": "# Checks\n\necho 42\n",
  });
});

test.each([
  [{ write: ({ current }) => `${current} Q99` }, ["review", "write"]],
  [{ revise: `${NOTE}\nQ99`, verify: {} }, ["review", "revise", "verify"]],
])("a scripted model gets only the kinds of call that its script has", async (writing, tasks) => {
  const model = scriptedModel({ review: wantsMore(), ...writing });
  const result = await runCrew({ crew: panelCrew(), input: { text: NOTE }, model, store: "memory" });
  expect(result.status).toBe("accepted");
  expect([...new Set(model.calls.map(({ task }) => task))]).toEqual(tasks);
});

test("a document that the model has no room for is refused before any call", async () => {
  const server = await crewServer({ revise: {} });
  const options = { ...server.options, store: "memory", input: { text: FULL_PID.repeat(20) } };
  const crew = defineCrew({ extends: "pid", agents: { critic: { contextWindow: 16_000 } } });
  await expect(runCrew({ ...options, crew })).rejects.toThrow(/critic's model has 16000/);
  await expect(runCrew({ ...options, crew: "pid", contextWindow: 16_000 })).rejects.toMatchObject({
    code: "limit_exceeded",
  });
  const telling = await startModelServer(expect.unreachable, { window: 20_000 });
  await expect(runCrew({ ...options, crew: "pid", baseUrl: telling.url, model: "test-model" })).rejects.toThrow(
    /model has 20000/,
  );
  expect([...server.calls, ...telling.requests]).toEqual([]);
});
