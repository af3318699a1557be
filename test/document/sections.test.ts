import fc from "fast-check";
import { expect, test } from "vitest";
import { documentOf, mainText } from "../../src/document/artifact.js";
import { addSection, applyEdits, fitBody } from "../../src/document/patch.js";
import { joinSections, splitSections } from "../../src/document/sections.js";
import { parseTarget } from "../../src/document/target.js";

const PIECES = [
  "# A",
  "## B",
  "##Tight",
  "### B",
  "Setext",
  "===",
  "---",
  "**Bold**",
  "```",
  "<!--",
  "-->",
  "- item",
  "| a |",
  "",
  " ",
  "a: b",
];
const documents = fc
  .tuple(
    fc.constantFrom("", "\ufeff"),
    fc.array(
      fc.tuple(
        fc.oneof(fc.constantFrom(...PIECES), fc.string({ unit: "binary", maxLength: 8 })),
        fc.constantFrom("\n", "\r\n", "\r"),
      ),
      { maxLength: 30, size: "max" },
    ),
    fc.constantFrom("", "end"),
  )
  .map(([mark, lines, last]) => mark + lines.flat().join("") + last);

test("splitting and joining is the identity, and ids are unique", () => {
  const property = fc.property(documents, (text) => {
    const sections = splitSections(text);
    expect(joinSections(sections)).toBe(text);
    expect(new Set(sections.map((section) => section.id)).size).toBe(sections.length);
  });
  fc.assert(property, { seed: 1, numRuns: 1000 });
});

test("an edit changes no byte outside its section", () => {
  const property = fc.property(documents, fc.nat(), (text, pick) => {
    const sections = splitSections(text);
    fc.pre(sections.length > 0);
    const at = pick % sections.length;
    const edited = mainText(
      applyEdits(documentOf(text), [{ target: parseTarget(sections[at].id), body: "New text." }]),
    );
    const [before, after] = [
      joinSections(sections.slice(0, at)) + sections[at].heading,
      joinSections(sections.slice(at + 1)),
    ];
    expect([edited.slice(0, before.length), edited.slice(edited.length - after.length)]).toEqual([before, after]);
    expect(edited.startsWith("\ufeff")).toBe(text.startsWith("\ufeff"));
    expect(edited).toContain("New text.");
  });
  fc.assert(property, { seed: 2, numRuns: 1000 });
});

test.each([
  ["numbered and emoji", "## 1. 🎯 Goals\nx\n## 2) RISKS\ny"],
  ["tight", "#Goals\nx\n#Risks\ny"],
  ["setext", "Goals\n=====\nx\n\nRisks\n-----\ny"],
  ["bold lines", "**Goals**\nx\n\n**Risks:**\ny"],
  ["around a fence", "# Goals\n```sh\n# comment\n```\n# Risks\n    - indented"],
])("headings are found: %s", (_, text) => {
  expect(splitSections(text).map((section) => section.id)).toEqual(["goals", "risks"]);
});

test("a document without headings still gets sections", () => {
  const text = `${"Words and more words. ".repeat(80)}\n\n`.repeat(3);
  expect(splitSections(text).map((section) => section.id)).toEqual(["part-1", "part-2", "part-3"]);
});

test("a new section takes the document's style, and goes before an appendix", () => {
  const text = "# T\r\n\r\n## One\r\n\r\nx\r\n\r\n## Appendix\r\n\r\ny";
  expect(mainText(addSection(documentOf(text), "Two", "z"))).toBe(
    text.replace("## App", "## Two\r\n\r\nz\r\n\r\n## App"),
  );
});

test("a writer's headings are kept below the section's own", () => {
  expect(fitBody("## Risks\n\nText\n\n# Theft\n\nMore", "Risks", 2)).toBe("Text\n\n### Theft\n\nMore");
});

test.each([
  ["a fence inside a fence", "## Goals\n\n```markdown\n1. Run:\n    ```sh\n    # ls\n    ```\n```\n\n## Risks\n\ny"],
  ["a fence left open in a list", "## Goals\n\n- Run this:\n  ```sh\n  npm start\n\n## Risks\n\ny"],
  ["a hash inside <pre>", "## Goals\n\n<pre>\n# x\n\n#Y\n</pre>\n\n## Risks\n\ny"],
  ["a channel's name", "## Goals\n\n#team-name hears of it first\n\n#launch too\n\n## Risks\n\ny"],
  ["an anchor after the title", "## 1. Goals {#1.-goals}\n\nx\n\n## Risks {#risks}\n\ny"],
  ["a quoted heading", "## Goals\n\n> # Quoted\n\n## Risks\n\ny"],
  ["a numbered title with an underline", "1. Goals\n--------\n\nx\n\n2. Risks\n--------\n\ny"],
])("sections are as a reader sees them: %s", (_, text) => {
  expect(splitSections(text).map((section) => section.id)).toEqual(["goals", "risks"]);
});

test("a table without leading pipes is a table", () => {
  const [{ lines }] = splitSections("## Costs\nItem | Cost\n--- | ---\nRent | high\n");
  expect(lines.map((line) => line.kind)).toEqual(["row", "rule", "row"]);
});

test("a new section follows a fence that its list has closed", () => {
  const text = "## One\n\n- Run:\n  ```sh\n  ls\n";
  expect(mainText(addSection(documentOf(text), "Two", "z"))).toBe(`${text}\n## Two\n\nz\n`);
});
