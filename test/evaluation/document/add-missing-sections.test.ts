import { describe, expect, it } from "vitest";
import { mainText } from "../../../src/document/artifact.js";
import { addMissingSections } from "../../../src/editing/add-missing-sections.js";
import { pid } from "./documents.js";
import { measured, subjectOf } from "./subject.js";

const fixed = (text, known = {}) => mainText(addMissingSections(subjectOf(text, known)).artifact);

describe("add_missing_sections", () => {
  it("has nothing to do for a sound document, or for a gap that a person settled", () => {
    expect(addMissingSections(subjectOf(pid()))).toBeNull();
    expect(addMissingSections(subjectOf(pid({ Risks: null }), { settled: { risks: "waived" } }))).toBeNull();
  });

  it("adds a section in the document's style and leaves every other byte", () => {
    const text = `\ufeff${pid({ Risks: null }, (title) => `### ${title}`).replaceAll("\n", "\r\n")}`;
    const result = fixed(text);
    expect(result.slice(0, text.length)).toBe(text);
    expect(result.slice(text.length)).toMatch(/^\r\n### Risks\r\n\r\n\[open question: [^\n]+\]\r\n/);
  });

  it("asks in an empty section, below its guidance", () => {
    expect(fixed(pid({ Users: "Describe the users." }))).toContain(
      "Describe the users.\n\n[open question: Who will use",
    );
  });

  it.each([
    ["**Launch date:** TBD", '**Launch date:** [open question: What is "Launch date"?]'],
    ["- [Who signs this off?]", "- [open question: Who signs this off?]"],
    ["{{legal_review}}", '[open question: What goes under "Notes" (legal review)?]'],
    ["| Item | Cost |\n|---|---|\n| Texts | TBD |", '| Texts | [open question: What is "Cost for Texts"?] |'],
  ])("names what %j wants", (Notes, expected) => {
    expect(fixed(pid({ Notes }))).toContain(expected);
  });

  it.each([
    "Just one line about an idea",
    "# Idea\n\n## Users\n\n- Role: [job title]\n- Needs: [main task]\n- Size: [head count]\n- Weekly churn dashboard exports\n",
    "# Idea\n\n## Goals & Success Metrics\n\n## Risks\nTBD",
    "**Problem**\n\n[Describe the\nproblem here]\n\n**Users**\n\nTODO: ask sales\n",
    "# Problem\n\nNurses swap shifts by phone.\n",
    "# Idea\n\n## Approach\n\n```\nnever closed\n",
  ])("gets %j through the gate without raising or lowering a score", (text) => {
    const [before, after] = [measured(text), measured(fixed(text))];
    expect([before.gate.passed, after.gate.passed]).toEqual([false, true]);
    expect(after.scores).toEqual(before.scores);
  });
});
