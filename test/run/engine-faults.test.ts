import { readFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { ROUTES } from "../../src/graph/routes.js";
import { topology } from "../../src/graph/topology.js";
import { defineCrew, getRun, loadCrew, scoreDocument } from "../../src/index.js";
import { NOTE } from "../support/documents.js";
import { panelCrew, runScripted, scoring, wantsMore } from "../support/runs.js";
import { scratch } from "../support/scratch.js";

test("the best reviewed version is delivered, whatever the retries in between scored", async () => {
  const score = fc.integer({ min: 11, max: 90 });
  const property = fc.asyncProperty(score, fc.array(score, { minLength: 6, maxLength: 6 }), async (input, scores) => {
    // Each first try has one edit refused, for dropping a figure, so that a retry follows.
    const write = ({ section, current, count }) =>
      section === "details" && count % 2 === 0
        ? "Exports finish while the user waits, or else arrive by mail."
        : `${current} Q${scores[count]}`;
    const review = {
      feedback: ["summary", "details"].map((section) => ({ section, text: `Say more in ${section}.` })),
      addressed: "no",
    };
    const text = NOTE.replace("text files.", `text files. Q${input}`);
    const { result, eventsOf } = await runScripted(
      { write, review },
      { crew: panelCrew({ maxIterations: 2 }), input: { text } },
    );
    expect(eventsOf("gate").some(({ next }) => next === "retry")).toBe(true);
    expect(result).toMatchObject({
      judged: true,
      scores: { overall: Math.max(...eventsOf("vote").map((vote) => vote.scores.overall)) },
    });
  });
  await fc.assert(property, { seed: 11, numRuns: 12, examples: [[80, [20, 20, 20, 20, 20, 20]]] });
});

test.each([
  ["{{figures.overal.value}}", /unknown variable "overal".*overall/],
  ["{{#checks}}{{reslt}}{{/checks}}", /unknown variable "reslt"/],
  ["{{^votes}}{{stages.edit.verson}}{{/votes}}", /verson.*version/],
])("the typo in the report template %s is caught at loading", (template, message) => {
  expect(() => panelCrew({ reports: { review: template } })).toThrow(message);
});

test("a report that cannot be rendered costs neither the run nor its output", async () => {
  const out = join(scratch({}), "out.md");
  const note = {
    produce: async () => ({ artifact: { main: "a.md", files: { "a.md": "A note." }, data: { size: 1 } } }),
    parse: expect.unreachable,
  };
  const stage = {
    artifact: "record",
    record: "note",
    reports: { size: "{{record.sise}}" },
    maxIterations: 1,
    panel: {},
    metrics: {},
  };
  const crew = panelCrew(stage, { records: { note } });
  const { result, store } = await runScripted({}, { crew, input: undefined, brief: "A note.", out });
  expect(result.warnings).toEqual([expect.stringContaining("{{record.sise}}")]);
  expect(readFileSync(out, "utf8")).toBe("A note.");
  expect(await getRun(result.runId, { store })).toMatchObject({ status: result.status, text: "A note." });
});

test.each([
  ["NaN", () => ({ value: Number.NaN })],
  ["'7'", () => ({ value: "7" })],
  ["late", async () => Promise.reject(new Error("late"))],
  ["undefined", () => 7],
  [
    "no such file",
    () => {
      throw new Error("no such file");
    },
  ],
])("a measure that gives %s fails the run by name", async (given, links) => {
  const crew = panelCrew({ metrics: {}, gate: { thresholds: { links: { max: 0 } } } }, { measures: { links } });
  const message = new RegExp(`The measure links .*${given}`);
  const { result } = await runScripted({}, { crew });
  expect(result).toMatchObject({ status: "failed", message: expect.stringMatching(message) });
  await expect(scoreDocument({ text: NOTE }, { crew })).rejects.toThrow(message);
});

test("with no panel, the writer's first try gets what the judged gate found", async () => {
  const stage = {
    panel: {},
    metrics: { tone: { checklist: { warm: { question: "Is it warm?" } } } },
    gate: { thresholds: { tone: { min: 50 } } },
    maxIterations: 1,
  };
  const review = ({ document }) => (document.includes("Q1") ? { yes: true } : wantsMore());
  const { calls, eventsOf } = await runScripted({ review, write: scoring(1) }, { crew: panelCrew(stage) });
  expect(calls("write").map((call) => call.prompt)).toEqual([expect.stringContaining("Say more.")]);
  expect(eventsOf("gate").at(-1)).toMatchObject({ iteration: 1, attempt: 0, passed: true });
});

test("a stage may be called human", async () => {
  const stage = { agent: "writer", panel: { reviewers: { a: {} } }, exits: { consensus: { action: "accept" } } };
  const agents = { writer: { prompt: "Write." }, a: { prompt: "Review." } };
  const crew = defineCrew({ name: "two", agents, stages: { human: stage, polish: { ...stage, refines: true } } });
  const { result } = await runScripted({ review: { vote: "complete" } }, { crew });
  expect(result).toMatchObject({ status: "accepted", stage: "polish" });
});

test("a user's fix is registered like a built-in one", async () => {
  const sign = ({ artifact, text }) => ({
    artifact: { ...artifact, files: { [artifact.main]: `${text}\nQ99\n` } },
    rationale: "Signed.",
  });
  const gate = { thresholds: { stated: { min: 50 } }, ladder: [{ name: "sign", fix: "sign" }] };
  const script = { review: {}, place: { section: "summary" }, write: ({ current }) => current };
  const { result } = await runScripted(script, { crew: panelCrew({ gate }, { fixes: { sign } }) });
  expect(result).toMatchObject({ status: "accepted", text: `${NOTE}\nQ99\n` });
});

test("the pid graph has an edge for each route that stays in its one stage, and no other", async () => {
  const { nodes, edges } = topology((await loadCrew("pid")).definition);
  const step = (name) => nodes.find((node) => node.name === name).step;
  const routes = Object.entries(ROUTES).flatMap(([from, outcomes]) =>
    Object.values(outcomes)
      .filter(({ stage, needs }) => stage !== "next" && !needs)
      .map(({ to, label }) => `${from} ${to} ${label}`),
  );
  expect([...new Set(edges.map(({ from, to, label }) => `${step(from)} ${step(to)} ${label}`))]).toEqual(routes);
});

test("a file with a stray byte is not misread in silence", async () => {
  const bytes = Buffer.concat([Buffer.from(NOTE.replace("help desk", "Café")), Buffer.from([0x92])]);
  const input = join(scratch({ "note.md": bytes }), "note.md");
  const script = { review: wantsMore(), write: ({ current }) => `${current} → Q96` };
  const { result } = await runScripted(script, { crew: panelCrew(), input });
  expect(result.warnings).toEqual([
    expect.stringMatching(/note.md is not valid UTF-8/),
    expect.stringMatching(/written as UTF-8/),
  ]);
});
