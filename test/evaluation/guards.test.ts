import { describe, expect, test } from "vitest";
import { vouchedBy } from "../../src/editing/facts.js";
import { guardEdits } from "../../src/editing/guards.js";

function guard(...edits) {
  const known = vouchedBy(edits.map((edit) => edit.before).join("\n"));
  const has = (key) => known.has(key);
  const verdicts = guardEdits(
    edits.map((edit) => ({ target: { kind: "section", id: "a" }, mayRemove: [], ...edit })),
    { isKnown: has, isAuthors: has, invented: "refuse" },
  );
  return verdicts.map((verdict) => verdict.reasons.join(" "));
}

const LONG =
  "The team will phone every patient who has not replied by noon on the day before their visit, and note the outcome.";
const TABLE = "| Plan | Seats |\n|---|---|\n| Basic | few |\n| Team | many |";

describe("refused", () => {
  test.each([
    [
      "a changed figure",
      "Churn is 12%.",
      "Churn is 21%.",
      /drops the author's figure “12%”.*No source holds the figure “21%”/,
    ],
    ["a percentage turned into a count", "Churn is 12%.", "Churn is 12 users.", /drops/],
    ["a figure turned into a proposal", "Churn is 12%.", "Churn is [proposed: 12%].", /drops/],
    ["a lost link", "See [the study](https://example.org/a).", "See the study.", /link/],
    ["a made-up citation", "It is slow.", "It is slow (https://example.org/study).", /No source holds the link/],
    ["a made-up year", "It is slow.", "It is slow (Smith, 2021).", /2021/],
    ["a lost row", TABLE, TABLE.replace("| Basic | few |\n", ""), /table row/],
    ["a changed code block", "```\nrun --all\n```", "```\nrun\n```", /code block/],
    ["a tenth of the body", LONG, "We phone.", /more than half/],
    ["a body traded for a question", LONG, `[open question: ${LONG}]`, /more than half/],
    ["an elision", "One.", "One, better.\n\n(rest of the section unchanged)", /leaves text out/],
    ["a bare elision", "One.", "One, better.\n\n... rest unchanged", /leaves text out/],
    ["an elided table", "One.", "One. [other rows unchanged]", /leaves text out/],
    ["chatter", "One.", "Sure! Here is the revised section:\n\nOne.", /chatter/],
    ["reasoning", "One.", "<think>hm</think> One.", /chatter/],
    ["an open fence", "One.", "One.\n\n```js\nlet a", /open/],
  ])("%s", (_, before, after, reason) => {
    expect(guard({ before, after })[0]).toMatch(reason);
  });

  test("a removal whose quote is not the text that went", () => {
    expect(guard({ before: "It costs $40. It is blue.", after: "It is blue.", mayRemove: ["It is blue"] })[0]).toMatch(
      /40/,
    );
  });

  test("a move into an edit that is itself refused", () => {
    const reasons = guard(
      { before: "It costs $40.", after: "It costs." },
      { before: "Price:", after: "Price: $40, or $77." },
    );
    expect(reasons).toEqual([expect.stringMatching(/drops/), expect.stringMatching(/77/)]);
  });
});

describe("let in", () => {
  test.each([
    [
      "another spelling",
      "We have 1,200 users, 12% paying, and $42,000.",
      "We have 1200 users, 12 percent paying, and $42k.",
    ],
    ["a number in words", "Loans last seven days.", "Loans last 7 days."],
    ["ids and list numbers", "Log in, then pay.", "1. FR-101: log in.\n2. T042 and Q3: pay, as in step 1."],
    [
      "marked figures",
      "It should be fast.",
      "It should be fast. [proposed: under 2 seconds] [open question: 95% or 99%?]",
    ],
    ["a filled placeholder", "Owner: [name, 2-3 words]. TBD", "Owner: the support lead."],
    ["scope that stays", "We add exports.", "We add exports. Pricing for other plans remains the same."],
    ["a reworded cell", TABLE, TABLE.replace("few", "a handful")],
  ])("%s", (_, before, after) => {
    expect(guard({ before, after })).toEqual([""]);
  });

  test("text moved to another section", () => {
    expect(
      guard({ before: `${LONG} $40\nKeep.`, after: "Keep." }, { before: "Also:", after: `Also:\n${LONG} $40` }),
    ).toEqual(["", ""]);
  });

  test("a removal on a person's feedback", () => {
    expect(guard({ before: `${LONG} $40`, after: "We phone.", mayRemove: true })).toEqual([""]);
  });
});
