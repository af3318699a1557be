import { join } from "node:path";
import { expect, test } from "vitest";
import { scoreDocument } from "../../src/index.js";
import { runScripted } from "../support/runs.js";
import { scratch } from "../support/scratch.js";

const documentOf = (sections) =>
  `# Plan\n\n${Object.entries(sections)
    .map(([title, text]) => `## ${title}\n\n${text}\n`)
    .join("\n")}`;
const completeness = async (sections, options?) =>
  (await scoreDocument({ text: documentOf(sections) }, options)).scores.completeness;

const GUIDANCE = {
  Background: "What led to this work? Give enough history that a newcomer follows.",
  Audience: "Who benefits? Name each group, and say how often they meet the difficulty.",
  Objectives: "Keep to three measurable outcomes. Avoid output targets.",
  Competitors: "Think about rival offerings and manual workarounds.",
  Scope: "A short description of the first release and its boundaries.",
  Requirements: "- **Must have:** List behaviour that blocks launch.\n- **Later:** Note ideas worth keeping.",
  Constraints: "Your budget, deadline and legal limits belong under this heading.",
  "Success Criteria": "For each goal, give a number and a date (e.g., 20% by June).",
  Risks: "What could go wrong? Talk with legal and security before finishing.",
};

test("a template of plain questions and instructions fills nothing, and an answer in it still counts", async () => {
  expect(await completeness(GUIDANCE)).toBe(0);
  expect(
    await completeness({ ...GUIDANCE, Background: `${GUIDANCE.Background} Clinics lose ninety visits each week.` }),
  ).toBe(11);
});

test("a real document's commands are no guidance", async () => {
  const real = {
    Background: "Clinics lose ninety visits each week.",
    Audience: "Receptionists and waiting patients in six clinics.",
    Objectives: "- Keep chairs full during cancellations.\n- Give receptionists their mornings back.",
    Scope: "Texts offer each cancelled slot to waiting patients.",
  };
  expect(await completeness(real)).toBe(44);
});

test("a section in which the analyst finds nothing is unfilled, whatever its heading", async () => {
  const text = documentOf({
    Problem: "Nobis facere possimus omnis voluptas assumenda.",
    Users: "Receptionists in six dental clinics.",
  });
  const filled = async (mapping) => {
    const script = { analyse: { mapping }, review: {}, verify: {}, revise: { parts: [{ keep: "b1" }] } };
    const { result } = await runScripted(script, { crew: "pid", input: { text }, maxIterations: 1 });
    return Math.round(result.initialMeasures.filledSections);
  };
  expect([await filled([]), await filled([{ required: "problem", sections: [] }])]).toEqual([22, 11]);
});

test.each([
  ["Success Metrics", "Metrics & Success Criteria"],
  ["Metrics & Success Criteria", "Success Metrics"],
])("a template's “%s” is served by “%s”", async (wanted, given) => {
  const template = join(scratch({ "t.md": documentOf({ Owner: "Who?", [wanted]: "Which?" }) }), "t.md");
  expect(await completeness({ [given]: "Halve refunds by June 2027." }, { template })).toBe(50);
});

test.each([
  [
    "| Finding | Source |\n|---|---|\n| 41% lose handoffs | Our November panel |\n| Spend is $2 billion | Harbor, p. 2 |",
    100,
  ],
  ["| Finding | Source |\n|---|---|\n| 41% lose handoffs | - |\n| Spend is $2 billion | |", 0],
  ["Spend is $2 billion (market.pdf, page 1).\n\nSome 41% lose handoffs (replies.csv).", 100],
])("a Source column or a file's name is a source: %s", async (evidence, value) => {
  const { measures } = await scoreDocument({ text: documentOf({ "Market Evidence": evidence }) });
  expect(measures.sourcedClaims).toBe(value);
});
