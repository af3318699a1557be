import { stripVTControlCharacters } from "node:util";
import { parse } from "csv-parse/sync";
import { comparable } from "../../../document/plain-text.js";
import { messageOf, QuorateError } from "../../../errors.js";
import type { InputFile } from "./input-file.js";
import { overlap, termsOf } from "./phrases.js";

/** Null is unknown, which is not 0. */
export interface ExportedKeyword {
  keyword: string;
  volume: number | null;
  difficulty: number | null;
  impressions: number | null;
  /** The tool's own label, which may name several. */
  intents: string;
}

/** Headings in the form of `comparable`, the preferred first. */
const COLUMNS = {
  keyword: ["keyword", "keywords", "top queries", "query", "queries", "search query", "search term", "keyphrase"],
  volume: ["volume", "avg monthly searches", "search volume", "monthly searches", "monthly volume"],
  difficulty: ["keyword difficulty", "difficulty", "kd", "keyword difficulty index", "seo difficulty"],
  impressions: ["impressions"],
  intents: ["intents", "intent", "keyword intents", "search intent"],
};
/** It has a word, and is no row of sums. */
const KEYWORD = /^(?!(grand )?totals?:?$)(?=.{1,200}$).*[\p{L}\p{N}]/u;
const DELIMITERS = ["\t", ";", ","];
const HEADER_WITHIN = 20;
const LARGEST_UNPACKED = 200_000_000;
const ZIP = "base64:";

/** Reads what Keyword Planner, Ahrefs, Semrush or Search Console saved. A repeated keyword keeps its first row. */
export async function readKeywordExport(file: InputFile): Promise<ExportedKeyword[]> {
  const tables = await tablesOf(file).catch((cause: unknown) => {
    if (cause instanceof QuorateError) throw cause;
    const fix = "Export it again, as CSV or .xlsx.";
    throw new QuorateError("invalid_input", `${file.name} cannot be read (${messageOf(cause)}). ${fix}`, { cause });
  });
  const rows = tables.find((table) => headerIndex(table) >= 0);
  if (!rows) throw noKeywordColumn(file, tables);
  const start = headerIndex(rows);
  const header = (rows[start] ?? []).map(comparable);
  const reader = (names: string[]): ((row: string[]) => string) => {
    const index = names.map((name) => header.indexOf(name)).find((found) => found >= 0) ?? -1;
    return (row) =>
      stripVTControlCharacters(row[index] ?? "")
        .replace(/[\s\p{Cc}]+/gu, " ")
        .trim();
  };
  const [keywordIn, volumeIn] = [reader(COLUMNS.keyword), reader(COLUMNS.volume)];
  const [difficultyIn, impressionsIn] = [reader(COLUMNS.difficulty), reader(COLUMNS.impressions)];
  const intentsIn = reader(COLUMNS.intents);
  const found = new Map<string, ExportedKeyword>();
  for (const row of rows.slice(start + 1)) {
    const keyword = keywordIn(row).normalize("NFC").toLowerCase();
    if (!KEYWORD.test(keyword) || found.has(keyword) || COLUMNS.keyword.includes(keyword)) continue;
    found.set(keyword, {
      keyword,
      volume: numberOf(volumeIn(row)),
      difficulty: numberOf(difficultyIn(row)),
      impressions: numberOf(impressionsIn(row)),
      intents: intentsIn(row).toLowerCase(),
    });
  }
  if (found.size > 0) return [...found.values()];
  throw new QuorateError("invalid_input", `${file.name} has a keyword column but no keywords. Export it again.`);
}

/** The `limit` keywords that share most words with `seed`; among equals, the most searched for. */
export function narrowKeywords(keywords: ExportedKeyword[], seed: string, limit: number): ExportedKeyword[] {
  const wanted = new Set(termsOf(seed));
  const ranked = keywords
    .map((row) => ({ row, shared: overlap(termsOf(row.keyword), wanted), demand: row.volume ?? row.impressions ?? -1 }))
    .sort((a, b) => b.shared - a.shared || b.demand - a.demand);
  // A short export was chosen by its user. A long one is a whole account, most of it about something else.
  const related = ranked.filter(({ shared }) => shared > 0);
  return (keywords.length > limit && related.length > 0 ? related : ranked).slice(0, limit).map(({ row }) => row);
}

/** The sheets of a workbook; or a text by the delimiter that shows its header, else by each that may. */
async function tablesOf(file: InputFile): Promise<string[][][]> {
  if (file.text.startsWith(ZIP)) return sheetsOf(file);
  const read = (delimiter: string, to?: number): string[][] =>
    parse(file.text, {
      delimiter,
      to,
      bom: true,
      record_delimiter: ["\r\n", "\n", "\r"],
      relax_column_count: true,
      relax_quotes: true,
      skip_empty_lines: true,
      skip_records_with_error: to !== undefined,
    });
  const heads = DELIMITERS.map((delimiter) => {
    const rows = read(delimiter, HEADER_WITHIN);
    return { delimiter, rows, width: rows[headerIndex(rows)]?.length ?? 0 };
  }).sort((a, b) => b.width - a.width);
  const [best] = heads;
  if (!best?.width) return heads.map(({ rows }) => rows);
  return [read(best.delimiter)];
}

async function sheetsOf(file: InputFile): Promise<string[][][]> {
  const bytes = Buffer.from(file.text.slice(ZIP.length), "base64");
  const { unzipSync } = await import("fflate");
  let size = 0;
  const names: string[] = [];
  unzipSync(bytes, {
    filter: (entry) => {
      size += entry.originalSize;
      names.push(entry.name);
      return false;
    },
  });
  if (size > LARGEST_UNPACKED) {
    throw new QuorateError("limit_exceeded", `${file.name} unpacks to over 200 MB. Export fewer rows, or a CSV file.`);
  }
  if (!names.includes("xl/workbook.xml")) {
    throw new QuorateError("invalid_input", `${file.name} is a zip file. Unpack it and give the CSV file of queries.`);
  }
  const { default: readWorkbook } = await import("read-excel-file/node");
  const sheets = await readWorkbook(bytes);
  return sheets.map(({ data }) => data.map((row) => row.map((cell) => String(cell ?? ""))));
}

/** The widest early row with a keyword heading, since a title above the header may be "Keywords" too. */
function headerIndex(rows: string[][]): number {
  const widths = rows
    .slice(0, HEADER_WITHIN)
    .map((row) => (row.some((cell) => COLUMNS.keyword.includes(comparable(cell))) ? row.filter(Boolean).length : 0));
  return widths.some(Boolean) ? widths.indexOf(Math.max(...widths)) : -1;
}

function noKeywordColumn(file: InputFile, tables: string[][][]): QuorateError {
  const rows = tables.flatMap((table) => table.slice(0, 5)).map((row) => row.filter((cell) => cell.trim()));
  const widest = rows.reduce((best, row) => (row.length > best.length ? row : best), []);
  const columns = widest.slice(0, 40).map((cell) => cell.replace(/\p{Cc}/gu, " ").slice(0, 60));
  return new QuorateError(
    "invalid_input",
    `${file.name} has no keyword column. Columns found: ${columns.join(", ") || "none"}. Name one of them Keyword.`,
  );
}

/** Counts are whole, so three digits after a mark are thousands in any locale. A range gives its lower end. */
function numberOf(cell: string): number | null {
  const match =
    /^'?(\d{1,3}(?:[., '’]\d{2,3}(?=[., '’]\d{3}))*[., '’]\d{3}(?![\de])|\d+)(?:[.,](\d+))?(e\+?\d+)? ?([km]\b)?/i.exec(
      cell.slice(0, 40).normalize("NFKC"),
    );
  if (!match) return null;
  const [, whole = "", fraction = "0", exponent = "", unit = ""] = match;
  const factor = { k: 1e3, m: 1e6 }[unit.toLowerCase()] ?? 1;
  return Math.round(Number(`${whole.replace(/\D/g, "")}.${fraction}${exponent}`) * factor);
}
