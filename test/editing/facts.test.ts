import { readFileSync } from "node:fs";
import fc from "fast-check";
import { expect, test } from "vitest";
import { guardBothWays } from "./guard-both-ways.js";

// Made-up edits. Those that only a fact check can judge are not tried here, nor sums, which need their formula.
const EDITS = readFileSync(new URL("edits.jsonl", import.meta.url), "utf8")
  .trim()
  .split("\n")
  .map((line) => JSON.parse(line));
const pairs = (wanted) =>
  EDITS.filter(({ expected, kind }) => expected.startsWith(wanted) && kind !== "sum").map(({ before, after }) => [
    before,
    after,
  ]);
const REFUSED = [expect.stringMatching(/./), expect.stringMatching(/./)];

test.each([
  ...pairs("refused"),
  ["It costs $40,000.", "It costs €40,000."],
  ["It costs $10 a seat per month.", "It costs $10 a seat per year."],
  ["It holds 10⁶ rows.", "It holds 10⁵ rows."],
  ["It is 4*250*12 in all.", "It is 42*50*12 in all."],
  [
    "| Id | What |\n|---|---|\n| 4 | Engine |\n| 4a | Parser |\n| 4b | Matcher |",
    "| Id | What |\n|---|---|\n| 4a | Parser |\n| 4b | Matcher |",
  ],
  ["It lasts six weeks.", "It lasts six months."],
  ["预算为五十万元。", "预算为五百万元。"],
  ["Die Quote ist 0,125 %.", "Die Quote ist 125 %."],
  ["Use api.acme.com, as in FR-12a.", "Use api.acme.net, as in FR-12a."],
  ["Errors must not exceed 2%.", "Errors must exceed 2%."],
  ["It costs $40 in all.", "It costs little in all.\n\n[//]: # ($40)"],
  ["- [x] Legal review of it\n- [ ] Security review of it", "- [x] Legal review of it\n- [x] Security review of it"],
  ["- [x] Legal review of it\n- [x] Security review of it", "- [x] Legal review of it\n- [ ] Security review of it"],
  [
    "| Risk | Level |\n|---|---|\n| Vendor delay | High |\n| Vendor exit | High |",
    "| Risk | Level |\n|---|---|\n| Vendor delay | High |",
  ],
  ["| Item | Cost ($k) |\n|---|---|\n| Build | 40 |", "| Item | Cost ($M) |\n|---|---|\n| Build | 40 |"],
  ["Margin is -5% now.", "Margin is 5% now."],
  ["We need at least 5 clinics.", "We need at most 5 clinics."],
  ["Uptime ≥ 99.9% is the aim.", "Uptime 99.9% is the aim."],
  ["It needs v2.1 of the client.", "It needs v2.3 of the client."],
  ["Write to desk@clinic.example today.", "Write to help@clinic.example today."],
  ["The host is 10.0.0.12 for now.", "The host is 10.0.0.21 for now."],
  ["It opens in March.", "It opens in April."],
  ["上线日期为2027年3月15日。", "上线日期为2027年5月15日。"],
  ["预算为3亿元。", "预算为3万元。"],
  ["O custo é de R$ 25.000 por mês.", "O custo é de US$ 25.000 por mês."],
  ["Patients want it.", "Seventy-three percent of patients want it."],
  ["It costs $40 now.", "It costs <!-- $40 --> little now."],
  ["- [x] Sign the lease\n- [ ] Hire staff", "- [ ] Sign the lease\n- [ ] Hire staff"],
  ["- [x] Sign the lease\n- [ ] Hire staff", "- [x] Sign the lease\n- [x] Hire staff"],
  ["| Plan | Price (USD) |\n|---|---|\n| Basic | 10 |", "| Plan | Price (EUR) |\n|---|---|\n| Basic | 10 |"],
])("refused: %s → %s", (before, after) => {
  expect(guardBothWays(before, after)).toEqual(REFUSED);
});

test.each([
  ...pairs("let in"),
  ["Basic costs $10.", "| Plan | Price ($) |\n|---|---|\n| Basic | 10 |"],
  ["Errors stay < 2% in all.", "Errors stay under 2% in all."],
  ["Latency < 200 ms.", "Latency must not exceed 200 ms."],
  ["It is $1.2M–$1.5M.", "It is $1.2 to $1.5 million."],
  ["Launch 3–5 March 2027.", "Launch from 3 March 2027 to 5 March 2027."],
  [
    "There are 4 tasks.\n\n| Id | What |\n|---|---|\n| 4 | Engine |",
    "There are 4 tasks.\n\n| Id | What |\n|---|---|\n| 4a | Parser |\n| 4b | Matcher |",
  ],
  ["They wait 3 weeks.", "It is a three-week wait."],
  ["It takes 5 to 10 seconds.", "It takes 5–10 s."],
  ["Cut calls from 5 hours to 1.", "Cut calls from 5 hours to 1 hour."],
  ["It starts on March 15, 2027.", "It starts on 15th March 2027."],
  ["Start am 15. März 2027.", "Start am 15.03.2027."],
  ["It costs 40,000 USD.", "It costs $40k."],
  ["Set `retry_limit` first.", "First set retry_limit."],
  ["- [x] Sign the lease\n- [ ] Hire staff", "- [ ] Hire staff\n- [x] Sign the office lease"],
  [
    "| Plan | Owner |\n|---|---|\n| Basic | Maria |\n| Team | Chen |",
    "- Maria owns the Basic plan.\n- Chen owns Team.",
  ],
])("let in: %s → %s", (before, after) => {
  expect(guardBothWays(before, after)).toEqual(["", ""]);
});

/** For a number: the spellings of one fact, and damaged forms of it. */
const KINDS = [
  (n) => [
    [`$${n},000`, `$${n}k`, `${n}000 USD`, `US$ ${n} thousand`],
    [`€${n},000`, `$${n}`, `$${n}M`, `$${n + 1},000`, `${n},000`],
  ],
  (n) => [
    [`${n}.000 €`, `${n} 000 €`, `€${n},000`, `${n}000 Euro`],
    [`${n},00 €`, `${n}.000 CHF`, `${n} Mio. €`],
  ],
  (n) => [
    [`${n}万元`, `${n} 万元`, `${n}0000元`],
    [`${n}亿元`, `${n}万美元`, `${n + 1}万元`],
  ],
  (n) => [
    [`${n} seconds`, `${n}s`, `${n}000 ms`],
    [`${n} ms`, `${n} minutes`, `${n} MB`],
  ],
  (n) => [
    [`< ${n}%`, `<${n} percent`],
    [`> ${n}%`, `< ${n}`, `over ${n}%`, `< -${n}%`],
  ],
  (n) => [
    [`${(n % 27) + 1} June 2027`, `June ${(n % 27) + 1}, 2027`, `2027-06-${String((n % 27) + 1).padStart(2, "0")}`],
    [`${(n % 27) + 2} June 2027`, `${(n % 27) + 1} July 2027`, "June 2027"],
  ],
  (n) => [
    [`FR-${n}`, `**FR-${n}**`],
    [`FR-${n + 1}`, `NFR-${n}`, "it"],
  ],
];
const FRAMES = [
  (fact) => `The plan gives ${fact} for the pilot.`,
  (fact) => `- For the pilot, the plan gives: ${fact}`,
  (fact) => `For the pilot (${fact}), the plan holds.`,
];

test("a generated fact may be spelt another way in another sentence, and may not be damaged", () => {
  const picks = fc.array(fc.nat(), { minLength: 5, maxLength: 5 });
  const property = fc.property(fc.constantFrom(...KINDS), fc.integer({ min: 2, max: 990 }), picks, (kind, n, at) => {
    const [same, damaged] = kind(n);
    const pick = (list, index) => list[at[index] % list.length];
    const before = pick(FRAMES, 0)(pick(same, 1));
    expect(guardBothWays(before, pick(FRAMES, 2)(pick(same, 3))), before).toEqual(["", ""]);
    expect(guardBothWays(before, pick(FRAMES, 2)(pick(damaged, 4))), before).toEqual(REFUSED);
  });
  fc.assert(property, { seed: 3, numRuns: 500 });
});
