import { describe, expect, it } from "vitest";
import { fillOf, requirementsFromTemplate } from "../../../src/evaluation/requirements.js";
import { BODIES, pid } from "./documents.js";
import { measured, subjectOf } from "./subject.js";

const served = (text, known = {}) =>
  Object.fromEntries(
    subjectOf(text, known)
      .required.filter(({ sections }) => sections.length > 0)
      .map(({ key, sections }) => [key, sections]),
  );

function fill(title, body) {
  const { required, sections } = subjectOf(pid({ [title]: body }));
  return fillOf(required[Object.keys(BODIES).indexOf(title)], sections);
}

describe("mapRequirements", () => {
  it.each([
    ["3.1 🎯 KEY OBJECTIVES", ["goals"]],
    ["IV. The Problem We Solve", ["problem"]],
    ["Strategic Goal & Success Metrics", ["goals", "metrics"]],
    ["What does success look like?", ["metrics"]],
    ["Market Risks", ["risks"]],
    ["User Stories", ["requirements"]],
    ["Requirements (MVP)", ["requirements"]],
    ["Non-Functional Requirements", ["approach"]],
    ["项目背景与目标", ["problem", "goals"]],
    ["Métricas de sucesso", ["metrics"]],
    ["Non-Goals", []],
    ["Out of Scope", []],
    ["Revision History", []],
    ["Dealing with users", []],
  ])("reads %s as %j", (title, keys) => {
    expect(Object.keys(served(`# Plan\n\n## Notes\n\n## ${title}\n\nText.\n`))).toEqual(keys);
  });

  it.each(["Product Requirements Document", "Requirements", "Checkout Metrics"])("takes %s for the title", (title) => {
    expect(served(`# ${title}\n\n## Problem\n\n## Notes\n`)).toEqual({ problem: ["problem"] });
  });

  it("puts the best heading first and covers what stands under it, less what is excluded", () => {
    const text = "# T\n## Design Goals\n## Goals\n### Year one\n### Non-Goals\n#### Features\n## Notes\n";
    expect(served(text)).toEqual({ goals: ["goals", "year-one", "design-goals"] });
  });

  it("adds the analyst's sections that exist", () => {
    const mapping = { problem: ["story", "nowhere"] };
    expect(served("# T\n## Story\n### Monday\n## Problem\n", { mapping }).problem).toEqual([
      "problem",
      "story",
      "monday",
    ]);
  });
});

describe("fillOf", () => {
  it.each([
    ["", "empty"],
    ["TBD", "empty"],
    ["[Name the primary customers, their daily tasks and frustrations]", "empty"],
    ["Describe the primary customers, their daily tasks and frustrations.", "empty"],
    ['**Example:**\n> "Busy parents who order groceries weekly from their phones."', "empty"],
    ["<!-- Busy parents who order groceries weekly -->", "empty"],
    ["This is a very important topic, and we will consider all relevant aspects carefully.", "empty"],
    ["Patients patients patients patients patients patients.", "empty"],
    ["Which patients book online, and which phone the desk?", "empty"],
    [BODIES.Problem, "empty"],
    ["[open question: Which patients book online, and which phone the desk?]", "question"],
    ["[open question: Which patients book online,\nAnd which phone the desk?]", "question"],
    ["[proposed: Patients who live within walking distance of a clinic.]", "filled"],
    ["Describe the primary customers.\n\nNight nurses who swap shifts by phone.", "filled"],
    ["需要把访谈转成可执行需求的产品经理。", "filled"],
    ["Медсёстры ночной смены, которые меняются дежурствами.", "filled"],
    [null, "missing"],
  ])("finds %j %s", (body, expected) => {
    expect(fill("Users", body)).toBe(expected);
  });

  it("takes no proposal for evidence", () => {
    expect(fill("Market Evidence", "[proposed: Most patients prefer texts to phone calls.]")).toBe("empty");
  });

  it("lets a summary quote a section without emptying it", () => {
    const text = pid().replace("## Problem", `## Summary\n\n${BODIES.Problem}\n\n## Problem`);
    expect(measured(text).measures).toMatchObject({ filledSections: 100, uniquePassages: 100 });
  });
});

describe("requirementsFromTemplate", () => {
  const template =
    "# Pitch\n\n## 1. Appetite\n\nWeeks available, people assigned, money reserved. How long may it take?\n\n## Key Risks\n\nRabbit holes worth calling out early.\n\n## Press (optional)\n";
  const { sections, guidance } = requirementsFromTemplate(template);

  it("requires the main headings and asks the template's own questions", () => {
    expect(Object.keys(sections)).toEqual(["appetite", "key-risks"]);
    expect(sections.appetite).toMatchObject({ title: "Appetite", questions: ["How long may it take?"] });
  });

  it("counts the template's text as unfilled, and measures only what it asks for", () => {
    expect(measured(template, { guidance }, sections).measures.filledSections).toBe(0);
    const written = template.replace("early.", `early.\n\n${BODIES.Risks}`);
    expect(measured(written, { guidance }, sections).measures).toMatchObject({
      filledSections: 50,
      mitigatedRisks: 100,
      sourcedClaims: null,
    });
  });

  it("reads an outline given inside a code fence", () => {
    const fenced = "# Template\n\n```markdown\n# {Name}\n## Why\n## Who\n## How\n```\n";
    expect(Object.keys(requirementsFromTemplate(fenced).sections)).toEqual(["why", "who", "how"]);
  });

  it("refuses a template without headings", () => {
    expect(() => requirementsFromTemplate("Just prose.")).toThrow(/names no sections/);
  });
});
