import fc from "fast-check";
import { expect, test } from "vitest";
import { documentOf, mainText } from "../../src/document/artifact.js";
import { vouchedBy } from "../../src/editing/facts.js";
import { applyRevision } from "../../src/editing/revision/apply-revision.js";
import { blocksOf } from "../../src/editing/revision/blocks.js";
import { checkSums } from "../../src/editing/revision/sums.js";
import { runCrew } from "../../src/index.js";
import { scriptedModel } from "../../src/testing/index.js";
import { panelCrew, wantsMore } from "../support/runs.js";

const account = { change: "Edited.", reason: "As asked.", feedback: [] };

/** Each holds one fact, made from its number. */
const KINDS = [
  (n) => `The pilot costs $${n}7 a month.  \nIt may grow.`,
  (n) => `- Reach ${n}7% of desks\n- See https://example.com/${n}7`,
  (n) => `| Team | Seats |\n|---|---|\n| Desk | ${n}7 |`,
  (n) => `\`\`\`sh\nretry ${n}7\n\n# twice\n\`\`\``,
  (n) => `## Part of ${n}7 days`,
  (n) => `> Up to ${n}7 patients asked.`,
];
const documents = fc
  .record({
    kinds: fc.array(fc.constantFrom(...KINDS), { minLength: 2, maxLength: 8 }),
    eol: fc.constantFrom("\n", "\r\n"),
    mark: fc.constantFrom("", "\ufeff"),
    gap: fc.constantFrom("\n\n", "\n\n\n", "\n \n"),
    end: fc.constantFrom("", "\n"),
  })
  .map(({ kinds, eol, mark, gap, end }) => {
    const blocks = [
      "# Plan",
      "## Terms",
      "Fixed by the board.",
      "## Rest",
      ...kinds.map((kind, index) => kind(index + 31)),
    ];
    const text = `${mark}${blocks.join(gap)}${end}`.replaceAll("\n", eol);
    return {
      text,
      eol,
      facts: kinds.map((_, index) => `${index + 31}7`),
      locked: `## Terms${gap}Fixed by the board.`.replaceAll("\n", eol),
    };
  });

test("keeping every block gives the same bytes, and kept blocks stay byte for byte in any order", () => {
  const property = fc.property(documents, fc.infiniteStream(fc.nat()), ({ text }, numbers) => {
    const artifact = documentOf(text);
    const blocks = blocksOf(artifact);
    expect(mainText(applyRevision(artifact, blocks, [{ keep: `b1-b${blocks.length}` }]).artifact)).toBe(text);
    const order = blocks.map((block) => ({ block, at: numbers.next().value })).sort((a, b) => a.at - b.at);
    const parts = order.flatMap(({ block, at }) => [
      { keep: block.id },
      ...(at % 3 ? [] : [{ text: "New.", replaces: "", ...account }]),
    ]);
    const revised = mainText(applyRevision(artifact, blocks, parts).artifact);
    let from = 0;
    for (const { block } of order) {
      from = revised.indexOf(block.text, from);
      expect(from).toBeGreaterThanOrEqual(0);
    }
    expect(revised.startsWith("\ufeff")).toBe(text.startsWith("\ufeff"));
  });
  fc.assert(property, { seed: 1, numRuns: 300 });
});

/** What a careless or hostile writer may do with a block. */
const MOVES = [
  ({ id }) => [{ keep: id }],
  ({ id }) => [{ keep: id }],
  () => [],
  ({ id }) => [{ cut: id }],
  ({ id }) => [{ keep: id }, { text: "Some 93% agreed." }],
  ({ id, text }) => [{ text: text.replace(/\d+/g, "some"), replaces: id }],
  ({ id, text }) => [{ text: text.replace(/(\d\d)7/g, "7$1"), replaces: id }],
  ({ id, text }) => [{ text: `<!--\n${text}\n-->`, replaces: id }],
  ({ id, text }) => [{ text: `[proposed: ${text.replace(/[`\n]/g, " ")}]`, replaces: id }],
  ({ id }) => [{ text: "(The rest is unchanged.)", replaces: id }],
];

test("no reply loses a locked section or a fact, or brings in a figure, and good text still gets in", async () => {
  let admitted = 0;
  const property = fc.asyncProperty(
    documents,
    fc.array(fc.constantFrom(...MOVES), { minLength: 12, maxLength: 12 }),
    async (document, moves) => {
      const revise = ({ blocks, count }) => ({
        parts:
          count > 0
            ? [{ keep: "b1" }]
            : [...blocks.flatMap((block, index) => moves[index](block)), { text: "## Owner\n\nThe desk owns it." }],
      });
      const model = scriptedModel({ review: wantsMore(null), revise, verify: {} });
      const crew = panelCrew({ maxIterations: 1, invented: "refuse", metrics: {}, exits: {}, locked: ["Terms"] });
      const { text, status } = await runCrew({ crew, input: { text: document.text }, model, store: "memory" });
      // This check shares no code with the guards.
      const stated = text.replace(/\[proposed:[^\]]*\]|<!--[\s\S]*?-->/g, "");
      expect(status).toBe("stopped");
      expect(stated.match(/\d+/g)).toEqual(expect.arrayContaining(document.facts));
      // A new code block may hold figures of its own.
      expect(document.facts).toEqual(expect.arrayContaining(stated.replace(/```sh[^`]*```/g, "").match(/\d+/g) ?? []));
      expect(text).toMatch(new RegExp(`${document.locked}\\s*(#|$)`));
      if (document.eol === "\r\n") expect(text).not.toMatch(/(?<!\r)\n/);
      if (text.includes("The desk owns it.")) admitted++;
    },
  );
  await fc.assert(property, { seed: 2, numRuns: 120 });
  expect(admitted).toBeGreaterThan(100);
});

test.each([
  ["48000 - 10000", "$38,000", true],
  ["($48,000 + 2 * 12,000)", "$72k", true],
  ["300 / 8000", "3.75%", true],
  ["300 / 8000 * 100", "about 3.8%", true],
  ["8000 * 5%", "400", true],
  ["48000 - 10000", "$39,000", false],
  ["300 / 8000", "5%", false],
  ["48000 + 48000", "$100,000", false],
  ["48000 + 48000", "about $100,000", true],
  ["48000 - 9500", "$38,500", false],
  ["7 * 11", "77", false],
  ["300 ** 2", "90,000", false],
  ["process.exit(300)", "300", false],
])("the sum %s = %s is sound: %s", (formula, result, sound) => {
  const known = new Set(["48000", "10000", "12000", "300", "8000", "5%"].map((each) => `figure:${each}`));
  expect(checkSums([{ formula, result }], (key) => known.has(key), false).sound.length === 1).toBe(sound);
});

test("a block that a kept range spans is still replaced, moved or edited, and stands once", () => {
  const artifact = documentOf("One.\n\nTwo.\n\nThree.\n\nFour.\n");
  const parts = [
    { text: "Second.", replaces: "b2", ...account },
    { keep: "b1-b4" },
    { move: "b1", ...account },
    { edit: "b3", swaps: [{ find: "Three", replace: "Third" }], ...account },
  ];
  expect(mainText(applyRevision(artifact, blocksOf(artifact), parts).artifact)).toBe(
    "Second.\n\nThird.\n\nFour.\n\nOne.\n",
  );
});

test("a sum may be done in millions, or with a share as a decimal", () => {
  const known = vouchedBy("One market is $40M and the other $30 million. We convert 5% at $20.");
  const sums = [
    ["40 + 30", "$70M"],
    ["40 + 30", "$80M"],
    ["20 / 0.05", "$400"],
  ].map(([formula, result]) => ({ formula, result }));
  expect(checkSums(sums, (key) => known.has(key), false).sound).toEqual([sums[0], sums[2]]);
});

test("where figures may be made up, a sum of them is refused only if it is wrong", () => {
  const sums = ["96", "97"].map((result) => ({ formula: "90 + 6", result }));
  const { sound, wrong } = checkSums(sums, () => false, true);
  expect([sound, [...wrong.values()]]).toEqual([[], ["The sum 90 + 6 = 97 is wrong: it comes to 96."]]);
});
