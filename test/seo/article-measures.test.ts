import { describe, expect, it } from "vitest";
import type { Subject } from "../../src/crew/crew.js";
import { documentOf, mainText } from "../../src/document/artifact.js";
import { splitSections } from "../../src/document/sections.js";
import { addInternalLinks } from "../../src/packs/seo/add-internal-links.js";
import { fleschFormula, fleschReadingEase } from "../../src/packs/seo/measures/flesch-reading-ease.js";
import { keywordDensity } from "../../src/packs/seo/measures/keyword-density.js";
import { lengthOffTarget, wordCount } from "../../src/packs/seo/measures/length.js";
import { externalLinks, internalLinks } from "../../src/packs/seo/measures/links.js";

function subject(text: string, inputs = {}, pages?: string): Subject {
  const sources = pages ? [{ name: "pages", kind: "file" as const, text: pages }] : [];
  return {
    text,
    artifact: documentOf(text),
    sections: splitSections(text),
    required: [],
    inputs,
    sources,
    records: {},
  };
}

describe("words and reading ease", () => {
  it("follows the formula", () => {
    expect(fleschFormula({ words: 6, sentences: 1, syllables: 6 })).toBeCloseTo(116.145, 3);
    expect(fleschFormula({ words: 100, sentences: 5, syllables: 150 })).toBeCloseTo(59.635, 3);
  });

  it.each([
    "The cat sat on the mat.",
    "---\ntitle: Not counted\n---\nThe cat sat\r\non the mat.\r\n\r\n```js\nconst notCounted = 1;\n```\n",
    "The **cat** sat on [the mat](https://a.example/long/address). ![a photo](a.png) `code` https://a.example/x",
    '<p>The cat&nbsp;sat on <a\nhref="/x">the mat</a>.</p>\n<script>\nnot counted\n</script>\n<!-- nor this -->',
    "The cat sat on the mat. [open question: Which mat was it?]\n\n    notCounted();",
  ])("reads only the prose of %j", (text) => {
    expect(wordCount(subject(text), {}).value).toBe(6);
    expect(fleschReadingEase(subject(text), {}).value).toBeCloseTo(116.1, 1);
  });

  it("points at the hard passage, and does not score other languages", () => {
    const hard = "The implementation of organisational transformation necessitates considerable preparation.";
    const { findings } = fleschReadingEase(subject(`The cat sat on the mat.\n\n${hard}`), {});
    expect(findings).toMatchObject([{ line: 3, quote: hard }]);
    expect(fleschReadingEase(subject("Die Katze sitzt heute auf der Matte."), {}).value).toBeNull();
    expect(fleschReadingEase(subject(""), {}).value).toBeNull();
  });

  it("takes the target from the brief, the input or the original, and says which section to lengthen", () => {
    const draft = subject("# A\n\none two three four five\n\n# B\n\none two three\n");
    const original = documentOf("one two three four five six seven eight");
    expect(lengthOffTarget(draft, {}).value).toBeNull();
    expect(lengthOffTarget({ ...draft, original }, {}).value).toBe(25);
    const asked = { ...draft, original, inputs: { words: 20 } };
    expect(lengthOffTarget(asked, {})).toMatchObject({ value: 50, findings: [{ section: "b" }] });
    expect(lengthOffTarget({ ...asked, records: { plan: { kind: "brief", words: 10 } } }, {}).value).toBe(0);
  });
});

describe("keyword density", () => {
  it.each([
    ["scan QR code", "Scanning the QR-codes works.", 25],
    ["green tea", "It is green. Tea too.", 0],
    ["overdue invoice reminders", "A reminder for overdue invoices.", 20],
    ["overdue invoice reminders", "Invoice upon invoice is overdue.", 0],
    ["tea", "Teams steam teas daily.", 25],
    ["cookie policy", "Cookies policies vary widely.", 25],
    ["how to", "Learn how to swim.", 25],
  ])("finds %j in %j", (keyword, text, value) => {
    expect(keywordDensity(subject(text, { keyword }), {}).value).toBe(value);
  });

  it("aims its findings at the gate's range", () => {
    const article = subject(`Green tea is good. ${"Drink it warm now. ".repeat(24)}`, { keyword: "green tea" });
    expect(keywordDensity(article, {})).toEqual({ value: 1 });
    expect(keywordDensity(article, { threshold: { min: 2, max: 4 } }).findings?.[0]?.message).toContain("aim for 3");
  });
});

describe("links", () => {
  it("counts distinct pages, and no images, anchors, mail or code", () => {
    const text = `[a](/a) [a again](https://www.shop.example/a/#top) [b][b] <a href="../c">c</a> [top](#top)
[mail](mailto:a@b.example) ![photo](https://img.example/p) \`https://code.example\` https://one.example/x.
[two](https://two.example/Tea_(drink) "Title") [one](https://one.example/x)

[b]: https://shop.example/b`;
    const article = subject(text, { site: "https://shop.example" });
    expect([internalLinks(article, {}).value, externalLinks(article, {}).value]).toEqual([3, 2]);
  });

  const pages = "/green-tea\n/paper-filters\n/water-heat Heating water\n/tea-pots\n/jobs";
  const text = "# Green tea\r\n\r\nUse a Paper filter. `heat water` [tea pots](/tea-pots)";

  it("names the pages to link, but not the article's own or one already linked", () => {
    const { findings } = internalLinks(subject(text, { keyword: "green tea" }, pages), {});
    expect(findings).toMatchObject([{ line: 3, message: expect.stringContaining("[Paper filters](/paper-filters)") }]);
  });

  it("links a matching phrase in code, lists the rest, and keeps every other byte", () => {
    const fixed = addInternalLinks(subject(text, { keyword: "green tea" }, pages));
    expect(fixed && mainText(fixed.artifact)).toBe(
      `${text.replace("Paper filter", "[Paper filter](/paper-filters)")}\r\n\r\nRelated reading: [Heating water](/water-heat).\r\n`,
    );
    expect(addInternalLinks(subject(text))).toBeNull();
  });
});
