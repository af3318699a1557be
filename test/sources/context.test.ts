import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { reportMarkdown, reportRun, reviewDocument, scoreDocument } from "../../src/index.js";
import { readContext, readSource } from "../../src/sources/context-files.js";
import { locate } from "../../src/sources/locate.js";
import { resolveQueries } from "../../src/sources/table-query.js";
import { quorate } from "../support/cli.js";
import { crewServer } from "../support/crew-server.js";
import { panelCrew, runScripted, wantsMore } from "../support/runs.js";
import { scratch } from "../support/scratch.js";
import { pdfOf, RESEARCH, SURVEY, workbookOf } from "./made-up-files.js";

const PLAN =
  "# Plan\n\n## Summary\n\nWe ask for $450,000 to build the board.\n\nIt has 4 views at $30 each, or $130 in all.\n";
const CONFLICT = { first: "We ask for $450,000", second: "Total budget | 620000", why: "Two budgets." };
const reading = { reader: "The board", decision: "Fund it", size: "Small", missing: [], sums: [], warnings: [] };
const analyse = { reading: { ...reading, conflicts: [CONFLICT], against: ["Of 23 entrants, only 3 made a profit."] } };
const crew = (stage = {}) => panelCrew({ maxIterations: 1, invented: "refuse", metrics: {}, exits: {}, ...stage });
const adding =
  (text, more = {}) =>
  ({ blocks }) => ({ parts: [{ keep: `b1-b${blocks.length}` }, { text }], ...more });

describe("a run with research", () => {
  const NEW = [
    "The model's budget is $620,000.",
    "Only 3 of 23 entrants made a profit.",
    "Of 20 respondents, 40% name handoffs.",
    "Those who name handoffs would pay $61 together.",
    "Buyers are spending more.",
    "[proposed: Start in 2031.]",
  ].join("\n\n");
  const sums = [{ formula: "sum{survey.csv; price; pain = handoffs}", result: "$61" }];
  const verify = { sourced: [{ now: "Buyers are spending more", quote: "Spend is growing in the region" }] };
  const run = (script = {}, stage = {}) =>
    runScripted(
      { analyse, review: wantsMore(), verify, revise: adding(NEW, { sums }), ...script },
      { crew: crew({ analyst: "a", ...stage }), input: { text: PLAN }, context: [join(scratch(RESEARCH), "research")] },
    );

  test("lists what it read and skipped, leads with the conflict, and traces each claim", async () => {
    const { result, store, calls } = await run();
    expect(result.sources).toEqual(["research/market.pdf", "research/model.xlsx", "research/survey.csv"]);
    expect(result.warnings).toEqual([
      expect.stringMatching(/photo.png is a binary/),
      expect.stringMatching(/scan.pdf is a PDF with no text/),
    ]);
    expect(result.text).toContain(NEW);
    expect(calls("revise")[0].prompt).toMatch(/Evidence against.*only 3 made a profit.*market.pdf, page 2/);
    expect(result.objections).toEqual([expect.stringMatching(/only 3 made a profit.*market.pdf, page 2/)]);
    const traces = result.claims.map(({ line, figure, origin, citation, formula }) =>
      [line, figure?.replace("$", "").match(/[\d,%]+/)[0], origin, citation?.source, citation?.place, formula]
        .filter(Boolean)
        .join(" "),
    );
    expect(traces).toEqual(
      expect.arrayContaining([
        "5 450,000 author the document line 5",
        "9 620,000 source research/model.xlsx sheet Budget, cell C5",
        "11 23 source research/market.pdf page 2",
        "13 40% source research/survey.csv counted by code",
        "15 61 computed sum{survey.csv; price; pain = handoffs}",
        "17 source research/market.pdf page 1",
        "19 proposed",
      ]),
    );
    expect(traces.filter((trace) => trace.includes("unsourced"))).toEqual([]);
    const report = reportMarkdown(await reportRun(result.runId, { store }));
    expect(report.split("\n## ")[2]).toMatch(/^Conflicts.*450,000.*line 5.*620000.*model.xlsx, sheet Budget, cell C5/s);
    expect(report).toMatch(/## Claims.*market.pdf, page 2/s);
  });

  test("a miscount is sent back with the true figure", async () => {
    const wrong = adding("Together they would pay $77.", { sums: [{ ...sums[0], result: "$77" }] });
    const { result, calls } = await run({ revise: wrong });
    expect(calls("revise")[1].prompt).toContain("comes to 61");
    expect(result.text.replace(/\[proposed.*?\]/g, "")).not.toContain("$77");
  });

  test("an answer that corrects a figure replaces it, and settles the conflict", async () => {
    const correct = ({ blocks, prompt }) => ({
      parts: [{ edit: `b1-b${blocks.length}`, swaps: [{ find: "$450,000", replace: "$620,000" }] }],
      removals: [{ quote: "We ask for $450,000", feedback: /(f\d+) \(should, from the author/.exec(prompt)[1] }],
    });
    const { result, resume } = await run({
      revise: [adding("[open question: Which budget holds?]"), correct],
      review: { feedback: [{ text: "Say more." }] },
      verify: { removals: [{ number: 1, covered: true }] },
    });
    const next = await resume({ type: "answer", answers: { [result.questions[0].id]: "It is $620,000 now." } });
    expect(next.text).toContain("We ask for $620,000");
    expect([result.conflicts.length, next.conflicts.length]).toEqual([1, 0]);
  });
});

test("resume --context adds a source, which the writer may then use", async () => {
  const { env } = await crewServer({
    review: wantsMore(),
    verify: {},
    revise: [adding("The desk owns it."), adding("Churn is 4.2% a month.")],
  });
  const cwd = scratch({ "plan.md": PLAN, "churn.md": "Monthly churn is 4.2%." });
  const { runId } = (await quorate(["run", "doc", "plan.md", "--json"], { cwd, env })).json();
  const result = (await quorate(["resume", runId, "--context", "churn.md", "--json"], { cwd, env })).json();
  expect(result.sources).toEqual(["churn.md"]);
  expect(result.claims.at(-1)).toMatchObject({ origin: "source", citation: { source: "churn.md", place: "line 1" } });
  expect(result.requests).toEqual([expect.objectContaining({ text: expect.stringContaining("churn.md") })]);
});

test("5 MB in 300 files fits a context of 128,000 tokens, and the one note that matters is sent", async () => {
  let state = 7;
  const next = (count) => {
    state = (state * 48271) % 2147483647;
    return state % count;
  };
  const common = "the team board meeting plan build week review ask views each for it has to we all".split(" ");
  const word = () => (next(2) ? common[next(common.length)] : `w${next(4000).toString(36)}`.replace(/\d/g, "q"));
  const note = () => Array.from({ length: 60 }, () => Array.from({ length: 60 }, word).join(" ")).join("\n\n");
  const files = Object.fromEntries(Array.from({ length: 300 }, (_, n) => [`notes/${n}.md`, note()]));
  files["notes/211.md"] += "\n\nWarehouse staff refused to use handoff alerts on their own phones.";
  expect(Object.values(files).join("").length).toBeGreaterThan(5e6);
  const { result, server } = await runScripted(
    { review: wantsMore(), verify: {}, revise: adding("The desk owns it.") },
    {
      crew: crew(),
      input: { text: `${PLAN}\nThe warehouse gets an alert at each handoff.\n` },
      context: [join(scratch(files), "notes")],
      contextWindow: 128_000,
    },
  );
  expect(result).toMatchObject({ status: "stopped", warnings: [expect.stringContaining("context is large")] });
  expect(Math.max(...server.calls.map(({ prompt }) => prompt.length))).toBeLessThan(70_000);
  for (const { prompt } of server.calls.filter(({ task }) => task !== "verify"))
    expect(prompt).toContain("Warehouse staff refused");
});

test.each([
  ["count{survey.csv}", "20"],
  ["count{survey.csv; pain = Handoffs; price >= 12} / count{survey.csv; pain != price}", "3 / 8"],
  ["sum{survey.csv; price; price < 12}", "65"],
  ["count{survey.csv; mood = good}", "count{survey.csv; mood = good}"],
  ["sum{survey.csv; pain}", "sum{survey.csv; pain}"],
])("%s is %s, however the table was saved", async (formula, expected) => {
  for (const text of [
    SURVEY,
    `\ufeffSurvey;;\r\n\r\n${SURVEY.replaceAll(",", ";").replaceAll("\n", "\r\n")}Total;;149\r\n`,
  ]) {
    const sources = await readContext([join(scratch({ "survey.csv": text }), "survey.csv")]);
    expect(resolveQueries(formula, sources).formula).toBe(expected);
  }
});

test("a PDF can be the input, and its headings are found by their size", async () => {
  const pdf = pdfOf([
    [
      ["Problem", 16],
      ["Patients wait on the phone for most", 11],
      ["of each morning.", 11],
    ],
    [],
  ]);
  const { findings, warnings } = await scoreDocument(join(scratch({ "plan.pdf": pdf }), "plan.pdf"));
  expect(findings.filter(({ message }) => / is missing/.test(message))).toHaveLength(8);
  expect(warnings.join()).toMatch(/not read: 2.*only its text/);
});

test.each([
  ["long.pdf", () => pdfOf(Array(1001).fill([])), "limit of 1000 pages"],
  ["large.xlsx", () => workbookOf({}, { "xl/a.xml": " ".repeat(21 * 2 ** 20) }), "limit of 20 MB"],
  ["large.csv", () => "a,b\n".repeat(600_000), "limit of 2 MB"],
  ["broken.xlsx", () => "no workbook", "cannot be read"],
])("%s is refused by name", async (name, content, cause) => {
  await expect(readSource(join(scratch({ [name]: content() }), name))).rejects.toThrow(cause);
});

describe("review", () => {
  const audit = {
    conflicts: [CONFLICT],
    sums: [
      { quote: "or $130 in all", formula: "4 * 30", result: "$130" },
      { quote: "It has 4 views", formula: "2 + 2", result: "4" },
    ],
    unsupported: [{ quote: "Everyone wants it", why: "No source." }],
  };
  const script = {
    analyse: { ...analyse, questions: [{ for: null, text: "Who pays?" }] },
    audit,
    review: { objections: ["It has no buyer."] },
  };

  test("gives the verdict, and the faults that code confirms, each with its line, in five calls", async () => {
    const { env, calls } = await crewServer(script);
    const cwd = scratch({ "plan.md": PLAN, ...RESEARCH });
    const { code, stdout } = await quorate(["review", "plan.md", "--context", "research"], { cwd, env });
    const page = stdout.replace(/\s+/g, " ");
    expect([code, calls.length]).toEqual([1, 5]);
    expect(page).toMatch(/^plan.md is not ready: 0 of 3 .* 2 faults.*Conflicts line 5: Two budgets.*cell C5/);
    expect(page).toMatch(
      /line 7: 4 \* 30 comes to 120, not \$130.*It has no buyer.*page 2.*Who pays\?.*could not find: No source/,
    );
    expect(page).not.toContain("2 + 2");
  });

  test("a document with no fault and a majority is ready", async () => {
    const { options } = await crewServer({ audit: {}, review: { vote: "complete" } });
    const sound = await reviewDocument({ text: PLAN }, { ...options, crew: crew() });
    expect(sound).toMatchObject({ ready: true, faults: [], warnings: [] });
  });
});

const TEN = Array.from({ length: 10 }, (_, n) => `Item ${n},100`).join("\n");
test.each([
  [`item,cost\n${TEN}\nSubtotal,1000\nTotal cost,1000`, /has 10 rows.*sum 1000;/s],
  [`item,cost\n,(USD)\n${TEN}\nSource: the ledger`, /has 10 rows/],
  [["```csv", "item,cost", TEN, "```"].join("\n"), /has 10 rows/],
  [`item,cost\nAnn,pending\n${TEN}\nR12`, /has 12 rows/],
  [`item,cost\n${TEN.replaceAll("100", "0.004")}`, /mean 0.004/],
  [`item,cost\nA,€5\n${TEN.replaceAll("100", "$5")}`, /^(?!.*sum)/s],
])("code counts only a table's data: %#", async (text, counted) => {
  expect(await readSource(join(scratch({ "t.csv": text }), "t.csv"))).toMatch(counted);
});

test("a CSV file whose quote is left open is refused, with its row", async () => {
  await expect(readSource(join(scratch({ "t.csv": `a,b\n"open,1\n${TEN}` }), "t.csv"))).rejects.toThrow("row 2");
});

test("quotes that differ only in their currency are found in different sources", () => {
  const sources = ["$", "€"].map((name) => ({ name, kind: "context", text: `The budget is ${name}40,000.` }));
  expect(locate(sources, "budget is €40,000").source).toBe("€");
});

test("a later source of the same name stands beside the earlier one", async () => {
  const { resume } = await runScripted(
    { review: wantsMore(), verify: {}, revise: adding("The desk owns it.") },
    { crew: crew(), context: [{ name: "notes.txt", text: "The first quarter." }] },
  );
  const { sources } = await resume(undefined, { context: [{ name: "notes.txt", text: "The second quarter." }] });
  expect(sources).toEqual(["notes.txt", "notes.txt (2)"]);
});
