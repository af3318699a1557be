import { applyPatch, parsePatch } from "diff";
import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { documentOf } from "../../src/document/artifact.js";
import { unifiedDiff } from "../../src/report/diff-lines.js";
import { sectionChanges } from "../../src/report/section-changes.js";

const diff = (before: string, after: string, deadline?: number) =>
  unifiedDiff(documentOf(before), documentOf(after), deadline);
const apply = (before: string, patch: string) =>
  patch ? applyPatch(before, patch, { autoConvertLineEndings: false }) : before;
const folder = (files: Record<string, string>) => ({
  main: "SKILL.md",
  files,
  folder: { name: "x", binaries: {}, executable: [] },
});

describe("a unified diff", () => {
  it("shows the changed lines under their real line numbers", () => {
    const before = "# A\n\none\ntwo\nthree\n\n# B\n\nfour\n";
    expect(diff(before, before.replace("four", "five"))).toBe(
      "--- a/document.md\n+++ b/document.md\n@@ -6,4 +6,4 @@\n \n # B\n \n-four\n+five\n",
    );
    expect(diff(before, before)).toBe("");
  });

  it("turns any document into any other, even when its time is spent", () => {
    const line = fc.constantFrom(
      "# A\n",
      "# B\n",
      "## A\n",
      "\n",
      "one\n",
      "two\r\n",
      "- x\n",
      "```\n",
      "end",
      "a\rb\n",
    );
    const text = fc.array(line, { maxLength: 30 }).map((lines) => lines.join(""));
    fc.assert(
      fc.property(text, text, fc.constantFrom(0, undefined), (before, after, deadline) => {
        expect(apply(before, diff(before, after, deadline))).toBe(after);
      }),
      { seed: 7, numRuns: 400 },
    );
  });

  it("stays short for a large file with an edit in each section, and correct for one that is rewritten", () => {
    const file = (word: string) =>
      Array.from({ length: 1500 }, (_, n) => `## S${n}\n\nKept ${n}.\n${word} ${n}.\n\n`).join("");
    const patch = diff(file("Old"), file("New"), Number.POSITIVE_INFINITY);
    expect(patch.match(/^-(?!--)/gm)).toHaveLength(1500);

    const flat = (word: string) => `# T\n${Array.from({ length: 30_000 }, (_, n) => `${word} ${n}\n`).join("")}`;
    expect(apply(flat("a"), diff(flat("a"), flat("b")))).toBe(flat("b"));
  });

  it("covers the files of a folder that were added and removed", () => {
    const patch = unifiedDiff(
      folder({ "SKILL.md": "a\n", "old.sh": "x\n" }),
      folder({ "SKILL.md": "a\n", "new.sh": "y\n" }),
    );
    expect(parsePatch(patch).map((file) => [file.oldFileName, file.newFileName])).toEqual([
      ["a/old.sh", "/dev/null"],
      ["/dev/null", "b/new.sh"],
    ]);
  });
});

describe("section changes", () => {
  const changes = (before: string, after: string) => sectionChanges(documentOf(before), documentOf(after));

  it("names what was added, modified and removed, with both texts", () => {
    expect(changes("# A\none\n# B\ntwo\n# C\nthree\n", "# A\nuno\n# C\nthree\n# D\nfour\n")).toEqual([
      { section: "a", title: "A", kind: "modified", before: "# A\none\n", after: "# A\nuno\n" },
      { section: "d", title: "D", kind: "added", before: "", after: "# D\nfour\n" },
      { section: "b", title: "B", kind: "removed", before: "# B\ntwo\n", after: "" },
    ]);
  });

  it("does not blame a section for its neighbours", () => {
    expect(changes("# A\none", "# A\none\n\n# B\ntwo\n")).toMatchObject([{ section: "b", kind: "added" }]);
    expect(changes("# Notes\nold\n", "# Notes\nnew\n# Notes\nold\n")).toMatchObject([
      { kind: "added", after: "# Notes\nnew\n" },
    ]);
  });

  it("counts a renamed file as removed and added", () => {
    const kinds = sectionChanges(
      folder({ "SKILL.md": "a\n", "x.sh": "x\n" }),
      folder({ "SKILL.md": "a\n", "y.sh": "x\n" }),
    );
    expect(kinds.map(({ section, kind }) => `${kind} ${section}`)).toEqual(["added file:y.sh", "removed file:x.sh"]);
  });
});
