import fc from "fast-check";
import { unzipSync } from "fflate";
import { describe, expect, test } from "vitest";
import { docxToMarkdown } from "../../src/document/docx-to-markdown.js";
import { trackedWordFile } from "../../src/export/word/tracked-file.js";
import { hasPandoc, ID_TABLE, pandoc, part, planFile, planWith, run, tidy, withParts } from "./word-files.js";

const original = await planFile();
const read = async (bytes: Uint8Array) => (await docxToMarkdown(bytes, "plan.docx")).markdown;
const before = await read(original);
const track = (markdown: string, more = {}, bytes: Uint8Array = original) =>
  trackedWordFile(bytes, "plan.docx", {
    markdown,
    changes: [],
    general: [],
    date: "2026-02-01T00:00:00.000Z",
    ...more,
  });
const edited = (find: string | RegExp, replace: string) => {
  expect(before).toMatch(find);
  return before.replace(find, replace);
};

const EDITS: [name: string, find: string | RegExp, replace: string, accepted: string | RegExp][] = [
  ["a word beside a superscript", "messages from", "texts from", "10<sup>6</sup> texts from **four clinics**[^1] in"],
  ["a word in another author's insertion", "about $55,000 a year", "about $55,000 each year", "55,000 each year."],
  ["words after a link", "study) for", "study) first, for", "[study](https://example.com/study) first, for"],
  ["a new link", "one slot.", "one slot, as [logs](https://example.com/a) show.", /one slot, as \W*(u>)?logs.* show\./],
  ["a footnote", "in March", "in April", "[^1]: Counted in April"],
  ["a rewritten footnote", "Counted in March by the desk.", "See our log.", "[^1]: See our log."],
  ["a struck figure", "90 slots", "~~90~~ 120 slots", "~~90~~ 120 slots"],
  ["a raised figure", "one slot.", "one slot in 10<sup>3</sup>.", "in 10<sup>3</sup>."],
  ["a product", "one slot.", "4*250*12 slots.", String.raw`4\*250\*12 slots.`],
  ["a numbered heading", "# 3. Flow", "# 3. Flow chart", "# Flow chart"],
  ["a requirement", /(- REQ-2.*\n)/, "$1- REQ-3 Log each reply.\n", /first reply\.\n3\. Log each reply\./],
  [
    "a bullet",
    "- Staff see",
    "- Nurses are told.\n- Staff see",
    "- Patients reply by text.\n- Nurses are told.\n- Staff",
  ],
  ["a paragraph that goes", "A note between the steps.\n\n", "", "First step\n2. Second step"],
  ["an empty cell", "| $10 |  |", "| $$10 | Finance |", "| Basic | $10 | Finance |"],
  ["rows", /\| Team.*\n(.*\n)/, "$1| Gold | On request | Legal |\n", /Finance|\| Trial.*\n\| Gold \| On request/],
  [
    "a section",
    "# Risks",
    "## Goals\n\n1. Fill slots\n2. Save calls\n\n| Goal | By |\n| --- | --- |\n| Fill | May |\n\n# Risks",
    "## Goals\n1. Fill slots\n2. Save calls\n| Goal | By |\n| Fill | May |\n# Risks",
  ],
  ["a moved picture", /(\(Picture.*\n\n)([\s\S]*)(Two patients.*\n\n)/, "$2$3$1", /one slot\.\n.*media/],
  [
    "a moved footnote",
    /(We expect.*\n\n)([\s\S]*)(Two patients.*\n\n)/,
    "$2$3$1",
    /one slot\.\nWe expect.*\[\^1\][\s\S]*\[\^1\]: Counted/,
  ],
];

describe.skipIf(!hasPandoc)("as pandoc reads it", () => {
  test.each(EDITS)("%s is accepted and rejected", async (_, find, replace, accepted) => {
    const { bytes, unplaced } = await track(edited(find, replace));
    expect(unplaced).toEqual([]);
    expect(tidy(pandoc(bytes, "accept"))).toMatch(accepted);
    expect(tidy(pandoc(bytes, "reject", "plain"))).toBe(tidy(pandoc(original, "reject", "plain")));
  });
});

test("only the changed word is marked, and every other part stays as it was", async () => {
  const { bytes } = await track(edited("may claim", "could claim"));
  const own = [...part(bytes).matchAll(/<w:(ins|del) [^>]*"Quorate".*?<\/w:\1>/g)];
  expect(own.map(([xml, kind]) => `${kind} ${xml.replace(/<[^>]*>/g, "")}`)).toEqual(["del may", "ins could"]);
  const [was, now] = [unzipSync(original), unzipSync(bytes)];
  for (const path of Object.keys(was).filter((each) => /media|header/.test(each))) expect(now[path]).toEqual(was[path]);
  expect(part(bytes)).toMatch(/w:author="Bob".*Floor price/);
  expect(part(bytes, "word/comments.xml")).toContain("Finance says 120");
  expect((await track(edited("may claim", "could claim"))).bytes).toEqual(bytes);
});

test("proposals and questions are comments, and come back as markers", async () => {
  const refined = edited(
    "Two patients may claim one slot.",
    "Two patients may claim one slot in [proposed: 5% of cases]. [open question: Who decides?]\n\nWe pay [open question: How much?] for it.\n\n[proposed below: fallbacks]\n\n- Call them\n- Write to them",
  );
  const { bytes, unplaced } = await track(refined);
  expect(unplaced).toEqual([]);
  expect(part(bytes)).not.toMatch(/\[(proposed|open)/);
  expect(part(bytes, "word/comments.xml")).toMatch(/Proposed: 5% of cases/);
  expect(await read(bytes)).toBe(refined);
});

test("a change's reason stands at its edit", async () => {
  const changes = [{ section: "risks", title: "Risks", description: "Softened it.", rationale: "It is rare." }];
  const { bytes } = await track(edited("may claim", "could claim"), { changes });
  const asReader = withParts(bytes, { "word/comments.xml": (xml) => xml.replace("Quorate", "Reader") });
  expect((await docxToMarkdown(asReader, "a.docx")).comments.at(-1)).toEqual({
    author: "Reader",
    text: "Softened it.\nWhy: It is rare.",
    quote: "Two patients could claim one slot.",
  });
});

test("an edit that cannot be placed is named, in the file too", async () => {
  const { bytes, unplaced } = await track(edited("REQ-2", "REQ-7"));
  expect(unplaced).toContain("add “REQ-7 Lock the slot at the first reply.”");
  expect(part(bytes, "word/comments.xml")).toContain("REQ-7");
});

test("a clean copy keeps the author's file, with nothing tracked", async () => {
  const refined = edited("may claim", "could claim");
  const { bytes } = await track(refined, { clean: true });
  expect(part(bytes)).not.toMatch(/<w:(ins|del) /);
  expect(await read(bytes)).toBe(refined);
});

test("text stays text in the XML", async () => {
  const attack = 'x < y & "z" ]]> </w:t></w:r><w:fldSimple w:instr="DDE"/>';
  const { bytes } = await track(
    edited(
      "one slot.",
      `one slot. ${attack}\u0007 [a](https://example.com/"%20\\o) [b](file:///c) [open question: <w:p/>&amp;]`,
    ),
  );
  expect(part(bytes)).not.toMatch(/<w:fldSimple|HYPERLINK "file/);
  expect(part(bytes)).toContain('HYPERLINK "https://example.com/%22');
  expect(await read(bytes)).toContain('x < y & "z" ]]>');
});

test("any mix of moves, cuts and rewordings can be placed", async () => {
  const blocks = before
    .trim()
    .split("\n\n")
    .filter((block) => !/^(# \d|- REQ|\d\.)|footnote|Picture/.test(block));
  const mix = fc.shuffledSubarray([...blocks, "## New", "| A | B |\n| --- | --- |\n| 1 | 2 |", "> Said so."], {
    minLength: 3,
  });
  await fc.assert(
    fc.asyncProperty(mix, fc.constantFrom("slot", "the", "e "), async (chosen, word) => {
      const refined = `${chosen.join("\n\n").replaceAll(word, "free place ")}\n\n(Picture: The flow)\n`;
      expect((await track(refined)).unplaced).toEqual([]);
    }),
    { seed: 14, numRuns: 12 },
  );
});

test("a page break goes with the passages around it", async () => {
  const pageBreak = '<w:p><w:r><w:br w:type="page"/></w:r></w:p>';
  const broken = withParts(original, {
    "word/document.xml": (xml) => xml.replace(/reply by text\..*?<\/w:p>/, `$&${pageBreak}`),
  });
  const left = async (gone: RegExp) => part((await track(edited(gone, ""), { clean: true }, broken)).bytes);
  expect(await left(/- Patients.*\n/)).toContain('w:type="page"');
  expect(await left(/- Patients.*\n- Staff.*\n/)).not.toContain('w:type="page"');
});

test("a new row is merged like the rows before it", async () => {
  const merged = withParts(original, {
    "word/document.xml": (xml) =>
      xml
        .replace(/<w:tc>(?=(?:(?!<w:tc>).)*>Team<)/, '$&<w:tcPr><w:gridSpan w:val="2"/></w:tcPr>')
        .replace(/<w:tc>(?:(?!<w:tc>).)*>\$25<.*?<\/w:tc>/, ""),
  });
  const { bytes, unplaced } = await track(
    (await read(merged)).replace(/\| Trial.*\n/, "$&| Gold | | Legal |\n"),
    {},
    merged,
  );
  expect(unplaced).toEqual([]);
  expect(part(bytes).match(/<w:gridSpan/g)).toHaveLength(2);
});

test.each([
  ["a product", `<w:p>${run("Rack of 2*3*4 units")}</w:p>`, "*4", "*5"],
  ["a style's strike", `<w:p>${run("Take ")}${run("five", '<w:rStyle w:val="Gone"/>')}</w:p>`, "~~five~~", "five"],
  ["a column of automatic ids", ID_TABLE, "| FR-2 | Lock", "| FR-2 | Log it |\n| FR-3 | Lock"],
])("%s can be edited", async (_, body, find, replace) => {
  const file = await planWith(body);
  const refined = (await read(file)).replace(find, replace);
  expect(refined).toContain(replace);
  const { bytes, unplaced } = await track(refined, {}, file);
  expect(unplaced).toEqual([]);
  expect(await read(bytes)).toBe(refined);
});

test("a strike that cannot be placed is named", async () => {
  expect((await track(edited("REQ-2", "~~REQ-2~~"))).unplaced).not.toEqual([]);
});

test("a question goes with the passage that was rejected", async () => {
  const { bytes } = await track(edited("# Risks", "# Goals\n\nFill the slots. [open question: By when?]\n\n# Risks"));
  const rejected = withParts(bytes, {
    "word/document.xml": (xml) =>
      xml.replace(/<w:ins ([^>]*"Quorate"[^>/]*)(?:\/>|>.*?<\/w:ins>)/g, (all, own) =>
        all.endsWith("/>") ? `<w:del ${own}/>` : "",
      ),
  });
  const warnings: string[] = [];
  expect((await docxToMarkdown(rejected, "back.docx", (each) => warnings.push(each))).markdown).toBe(before);
  expect(warnings.join()).toContain("1 open question: dropped");
});

test("a person's comment is written at its passage, or named", async () => {
  const comments = [
    { author: "Cy", text: "Which?", quote: "Two patients" },
    { author: "Di", text: "Sure?", quote: "patients may claim" },
    { author: "Ed", text: "Why?", quote: "Nurses work nights" },
  ];
  const { bytes, warnings } = await track(edited("may claim", "could claim"), { comments });
  expect((await docxToMarkdown(bytes, "a.docx")).comments.slice(1)).toEqual([
    comments[0],
    { ...comments[1], quote: "Two patients could claim one slot." },
  ]);
  expect(warnings).toEqual([expect.stringContaining("Ed's comment “Why?”")]);
});
