import { stringify } from "csv-stringify/sync";
import type { Artifact } from "../../../document/artifact.js";
import { FUNNEL, INTENTS, intentSplit, type Keyword, type KeywordData } from "../sources/research.js";
import { escaped, fields, listSection, page, readRecord, tableSection } from "./record-text.js";

const TITLE = "Keywords";
const COLUMNS = ["keyword", "cluster", "intent", "funnel", "origin", "volume", "difficulty"] as const;
const PRIORITY = 10;

/** The record and its CSV file, with `summary` for report templates. */
export function keywordArtifact(data: KeywordData): Artifact {
  const { keywords } = data;
  const shown = keywords.map((each) => ({
    ...each,
    volume: each.volume ?? "unknown",
    difficulty: each.difficulty ?? "unknown",
  }));
  const observed = keywords.filter(({ origin }) => origin === "observed").length;
  const summary = {
    observed,
    suggested: keywords.length - observed,
    priority: shown.slice(0, PRIORITY),
    clusters: [...new Set(keywords.map(({ cluster }) => cluster))].map((name) => {
      const members = keywords.filter(({ cluster }) => cluster === name);
      const examples = members.slice(0, 3).map(({ keyword }) => keyword);
      return { name, count: members.length, intent: intentSplit(members)[0]?.intent, examples: examples.join("; ") };
    }),
    intents: intentSplit(keywords),
    funnel: FUNNEL.map((name) => ({ name, count: keywords.filter(({ funnel }) => funnel === name).length })),
  };
  const text = page(
    `# ${TITLE}: ${escaped(data.keyword)}`,
    fields({ Keyword: data.keyword, Observed: summary.observed, Suggested: summary.suggested }),
    tableSection(
      "By priority",
      COLUMNS.map((name) => name.charAt(0).toUpperCase() + name.slice(1)),
      shown.map((each) => COLUMNS.map((name) => escaped(String(each[name])))),
    ),
    listSection("Notes", data.notes),
  );
  // The byte order mark tells Excel that the file is UTF-8.
  const csv = stringify(keywords, {
    header: true,
    columns: [...COLUMNS],
    escape_formulas: true,
    quoted_match: /[;\t]/,
    bom: true,
  });
  return { main: "keywords.md", files: { "keywords.md": text, "keywords.csv": csv }, data: { ...data, summary } };
}

/** Rows with the same `keyOf` count once. */
export function parseKeywords(text: string, keyOf: (keyword: string) => string): KeywordData {
  const read = readRecord(text, TITLE);
  const figure = (cell = ""): number | null => (/^\d[\d,]*$/.test(cell) ? Number(cell.replaceAll(",", "")) : null);
  const seen = new Set([""]);
  const keywords = read
    .table("By priority")
    .filter(({ keyword = "" }) => !seen.has(keyOf(keyword)) && seen.add(keyOf(keyword)))
    .map(
      (row): Keyword => ({
        keyword: row.keyword ?? "",
        cluster: row.cluster ?? "",
        intent: read.oneOf(row.intent, INTENTS),
        funnel: read.oneOf(row.funnel, FUNNEL),
        origin: row.origin === "observed" ? "observed" : "suggested",
        volume: figure(row.volume),
        difficulty: figure(row.difficulty),
      }),
    );
  return { kind: "keywords", keyword: read.field("Keyword"), keywords, notes: read.list("Notes") };
}
