import { readFileSync } from "node:fs";
import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { BODIES, lineOf, pid } from "./documents.js";
import { measured } from "./subject.js";

const DRAFT = readFileSync(new URL("../../../examples/pid/initiative.md", import.meta.url), "utf8");
const LONG = `Patients ${Array.from({ length: 45 }, (_, index) => `word${index}`).join(" ")}.`;

describe("findings", () => {
  it("has none for a sound document", () => {
    const { findings, scores } = measured(pid());
    expect(findings).toEqual([]);
    expect(scores.overall).toBeGreaterThan(95);
  });

  it.each([
    ["resolvedReferences", "Solution", "Costs are in [the budget](#budget)."],
    ["resolvedReferences", "Solution", "For costs, see Appendix B."],
    ["resolvedReferences", "Requirements", "- FR-1 Send one text.\n- FR-2 Log replies.\n- Retries follow FR-7."],
    ["uniquePassages", "Solution", BODIES.Problem.replace("Our", "our")],
    ["consistentFigures", "Success Metrics", "The budget is $55,000."],
    ["shortSentences", "Users", LONG],
    ["specificWording", "Solution", "Booking becomes seamless for patients."],
    ["checkableRequirements", "Requirements", "- The screen should be intuitive."],
    ["mitigatedRisks", "Risks", "- Older patients may ignore texts."],
    ["sourcedClaims", "Market Evidence", "Dentistry earns $9 billion yearly."],
  ])("%s points at the fault added to %s", (measure, title, added) => {
    const text = pid({ [title]: `${BODIES[title]}\n\n${added}` });
    const result = measured(text);
    expect(result.linesOf(measure)).toEqual([lineOf(text, added.split("\n").at(-1))]);
    expect(result.measures[measure]).toBeLessThan(measured(pid()).measures[measure]);
  });

  it.each([
    ["measurableGoals", "Goals", "- Refill more cancelled slots in Phase 2."],
    ["statedConstraints", "Approach", "A small service sends texts overnight."],
    ["namedAlternatives", "Market Evidence", "Patients dislike waiting weeks for dentists."],
    ["userEvidence", "Market Evidence", "We will interview 20 patients and run a survey."],
  ])("%s notices what %s lacks", (measure, title, body) => {
    const result = measured(pid({ Problem: "Clinics lose appointments to late cancellations.", [title]: body }));
    expect(result.linesOf(measure)).toHaveLength(1);
    expect(result.measures[measure]).toBeLessThanOrEqual(60);
  });

  it("lets the writer remove a repeat, and says where a missing section goes", () => {
    const { findings } = measured(pid({ Risks: null, Notes: BODIES.Problem }));
    expect(findings).toContainEqual(expect.objectContaining({ quote: BODIES.Problem, remove: true }));
    expect(findings).toContainEqual(expect.objectContaining({ section: "new:Risks", priority: "must" }));
  });

  it("takes one figure written two ways for one, and tiers for different things", () => {
    const Notes = "The budget is $40k.\n\n### Basic\n\nMonthly fee: $10\n\n### Plus\n\nMonthly fee: $30";
    expect(measured(pid({ Notes })).measures.consistentFigures).toBe(100);
  });

  it.each([
    "| Risk | Mitigation |\n|---|---|\n| Texts arrive late | Phone urgent cases |\n| Carrier blocks us | - |",
    "- Texts arrive late\n  - Mitigation: phone urgent cases\n- Carrier blocks us\n  - Mitigation: TBD",
    "### Risk: late texts\n\n**Mitigation:**\n- Phone urgent cases\n\n### Risk: blocking\n\nA carrier blocks our number.",
  ])("finds one of two risks mitigated in %j", (Risks) => {
    expect(measured(pid({ Risks })).measures.mitigatedRisks).toBe(50);
  });
});

describe("placeholders", () => {
  it.each([
    "Owner: TBD",
    "{{launch_date}}",
    "Ask <Project Name> first.",
    "- [Key benefit]",
    "TODO: add costs",
    "Saves XX% yearly.",
  ])("counts %s", (Notes) => expect(measured(pid({ Notes })).measures.placeholders).toBe(1));

  it.each([
    "[Your name](https://example.com)",
    "[user guide]\n\n[user guide]: https://example.com",
    "- [ ] Call the clinic\n- [x] Book a room",
    "Texts work [1], [^2], [Lee 2021].",
    "Use `{{name}}` or `[your name]`.\n\n```\nTODO: [your name]\n```",
    "[open question: is the date TBD?] [proposed: [your name] signs]",
    'It says "Hello, [Name]".',
    "GET /users/{id} returns List<Name>.<br>",
    "Cards move from the TODO column.",
    "> [!NOTE]",
  ])("does not count %j", (Notes) => expect(measured(pid({ Notes })).measures.placeholders).toBe(0));
});

describe("scores", () => {
  it("gives nothing to a document with nothing in it", () => {
    const blank = pid(Object.fromEntries(Object.keys(BODIES).map((title) => [title, "[Describe this here]"])));
    expect(new Set(Object.values(measured(blank).scores))).toEqual(new Set([0]));
  });

  it("leaves a waived section out, and an unknown one in", () => {
    const text = pid({ Risks: null });
    const passing = { unfilledSections: 0, filledSections: 100, mitigatedRisks: null };
    expect(measured(text, { settled: { risks: "waived" } }).measures).toMatchObject(passing);
    expect(measured(text, { settled: { risks: "unknown" } }).measures).toMatchObject({
      unfilledSections: 0,
      mitigatedRisks: 0,
    });
  });

  it("does not apply English rules to other languages", () => {
    const text =
      "# Plano\n\n## Problema\n\nAs clínicas perdem consultas porque os pacientes não avisam com antecedência.\n";
    expect(measured(text).scores).toMatchObject({ clarity: null, completeness: expect.closeTo(11, 0) });
  });

  it("takes no marked text for evidence", () => {
    const proposed = `[proposed: ${BODIES["Market Evidence"].replaceAll("\n", " ")}]`;
    expect(measured(`${DRAFT}\n## Market\n\n${proposed}\n`).scores.marketValidation).toBe(
      measured(DRAFT).scores.marketValidation,
    );
  });

  const lines = DRAFT.split("\n");
  const ends = lines.flatMap((line, index) => (line === "" || line.startsWith("#") ? [] : index));
  const additions = (texts) =>
    fc.array(fc.tuple(fc.constantFrom(...ends), fc.constantFrom(...texts)), { maxLength: 6 });
  const withAdded = (added) =>
    lines.map((line, at) => line + added.flatMap(([index, text]) => (index === at ? text : [])).join("")).join("\n");
  const before = measured(DRAFT).scores;

  it("never falls for a question or a proposal", () => {
    const markers = ["[open question: Is it fast, or TBD?]", "[proposed: make it easy]", "[proposed: 30% by May]"];
    const placed = markers.flatMap((text) => [` ${text}`, `\n\n${text}\n`, `\n- ${text}`]);
    const property = fc.property(additions(placed), (added) => {
      const { scores } = measured(withAdded(added));
      for (const name of Object.keys(before)) expect(scores[name]).toBeGreaterThanOrEqual(before[name]);
    });
    fc.assert(property, { seed: 1, numRuns: 60 });
  });

  it("never rises for filler or repeats", () => {
    const padding = ["This is very important.", "- We will ensure strategic alignment.", "More details to follow."];
    const property = fc.property(additions(padding.map((text) => `\n\n${text}\n`)), (added) => {
      const { scores } = measured(`${withAdded(added)}\n${DRAFT.slice(DRAFT.indexOf("## Problem"))}`);
      for (const name of Object.keys(before)) expect(scores[name]).toBeLessThanOrEqual(before[name]);
    });
    fc.assert(property, { seed: 1, numRuns: 40 });
  });

  const flawed = { Goals: "- Make booking easy for anxious patients.", Notes: "Owner: TBD" };
  it.each([
    ["CRLF", pid(flawed).replaceAll("\n", "\r\n")],
    ["CR", pid(flawed).replaceAll("\n", "\r")],
    ["a byte order mark and no last line end", `\ufeff${pid(flawed).trimEnd()}`],
    ["non-breaking spaces", pid(flawed).replaceAll(" ", "\u00a0")],
    ["indented bodies", pid(flawed).replace(/^(?=[^#\n])/gm, "    ")],
    ["numbered headings", pid(flawed, (title, index) => `## ${index + 1}. ${title.toUpperCase()}`)],
    ["emoji headings", pid(flawed, (title) => `## ⚠️ ${title}`)],
    ["bold headings", pid(flawed, (title) => `**${title}**`)],
    ["setext headings", pid(flawed, (title) => `${title}\n---`)],
    ["tight headings", pid(flawed, (title) => `##${title}`)],
  ])("is the same with %s", (_, text) => {
    expect(measured(text).measures).toEqual(measured(pid(flawed)).measures);
  });
});
