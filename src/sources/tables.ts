import type { Source } from "../crew/crew.js";
import { COUNTS_LABEL, cellsOf, labelOf } from "./places.js";

export interface Table {
  /** Its sheet, if it has one. */
  sheet?: string;
  header: string[];
  rows: string[][];
}

/** A reader can count fewer rows than this, and a column with more values is no list of categories. */
const FEWEST_ROWS = 10;
const MOST_VALUES = 12;
const BLANK = /^(?:|-|n\/?a|nan|null|#[a-z/0]+[!?]?)$/i;
const TOTAL = /^(?:(?:grand |sub-?)?totals?|sum|summe|gesamt|zwischensumme|average|mean)\b|\btotals?:?$|^[合总小]计/i;
const UNIT = /^(?:[([].{1,12}[)\]]|[^\p{L}\d]{1,3}|[A-Z]{3}|k?g|m?s|min|h|days|count|k?m)$/u;

/** The header is the first row that is nearly as wide as the widest, since a title may stand above it. */
export function tableOf(label: string, cells: readonly string[][]): Table {
  const all = cells
    .map((row) => row.map((cell) => cell.normalize("NFKC").replace(/\s+/g, " ").trim()))
    .filter((row) => row.some(Boolean));
  const widths = all.slice(0, 20).map((row) => row.filter(Boolean).length);
  const start = widths.findIndex((width) => width > Math.max(...widths) * 0.6);
  const header = all[start] ?? [];
  // A total, a repeated header, a note and a code fence are no data, and neither is a row of units above the numbers.
  const isData = (row: string[]): boolean =>
    !TOTAL.test(row.find(Boolean) ?? "") &&
    row.join() !== header.join() &&
    !(header.length > 1 && row.filter(Boolean).length === 1 && /: | \S+ \S+ |^#|^```/.test(row.join("")));
  const data = all.slice(start + 1).filter(isData);
  const [first = [], second = []] = data;
  const hasUnits =
    first.every((cell) => BLANK.test(cell) || UNIT.test(cell)) &&
    first.some((cell, column) => !BLANK.test(cell) && numbersIn([second[column] ?? ""]));
  return { sheet: /sheet (.+)/.exec(label)?.[1], header, rows: hasUnits ? data.slice(1) : data };
}

export function tablesIn({ text }: Source): Table[] {
  return text.split(/^(?=@@ )/m).flatMap((part) => {
    const [first = "", ...lines] = part.split("\n");
    return /^(sheet|rows)/.test(labelOf(first) ?? "") ? tableOf(first, lines.map(cellsOf)) : [];
  });
}

/** A column's numbers, by row, or nothing if it holds words, two currencies, or a number such as "1.234" that could be misread. */
export function numbersIn(cells: readonly string[]): (number | undefined)[] | undefined {
  const plain = cells.map((cell) => (BLANK.test(cell) ? "" : cell.replace(/^[$€£¥] ?| ?[%€]$/g, "")));
  if (new Set(cells.flatMap((cell) => cell.match(/[$€£¥%]/g) ?? [])).size > 1) return undefined;
  const given = plain.filter(Boolean);
  const fits = (pattern: RegExp): boolean => given.length > 0 && given.every((cell) => pattern.test(cell));
  if (fits(/^[1-9]\d{0,2}(?:\.\d{3})?$/) && given.some((cell) => cell.includes("."))) return undefined;
  const comma = fits(/^-?(?:\d+|\d{1,3}(?:,\d{3})+)(?:\.\d+)?(?:e[+-]?\d+)?$/i)
    ? ""
    : fits(/^-?\d+(?:,\d+)?$/)
      ? "."
      : undefined;
  return comma === undefined
    ? undefined
    : plain.map((cell) => (cell ? Number(cell.replaceAll(",", comma)) : undefined));
}

/** What a model would miscount: the rows, each category's count and share, and each column's sum, mean and median. */
export function countsOf({ sheet, header, rows }: Table): string[] {
  if (rows.length < FEWEST_ROWS) return [];
  const lines = header.flatMap((name, column) => {
    const cells = rows.map((row) => row[column] ?? "");
    const counts = new Map<string, { value: string; count: number }>();
    for (const value of cells) {
      const known = counts.get(categoryOf(value)) ?? { value: value || "(blank)", count: 0 };
      counts.set(categoryOf(value), { ...known, count: known.count + 1 });
    }
    const shares = [...counts.values()]
      .sort((a, b) => b.count - a.count)
      .map(
        ({ value, count }) =>
          `- ${name} is ${value} in ${count} of ${rows.length} rows (${Math.round((100 * count) / rows.length)}%).`,
      );
    const isCategory = counts.size <= Math.min(MOST_VALUES, rows.length / 2);
    return name ? [...(isCategory ? shares : []), ...statisticsOf(name, cells)] : [];
  });
  return [COUNTS_LABEL, `${sheet ? `The sheet ${sheet}` : "The table"} has ${rows.length} rows.`, ...lines];
}

/** Equal for two ways of typing one answer. */
export function categoryOf(value: string): string {
  return value.toLowerCase().replace(/^["']|["'.]$/g, "");
}

function statisticsOf(name: string, cells: readonly string[]): string[] {
  const numbers = (numbersIn(cells) ?? []).filter((each) => each !== undefined).sort((a, b) => a - b);
  if (numbers.length === 0) return [];
  const sum = numbers.reduce((total, each) => total + each, 0);
  const middle = (numbers.length - 1) / 2;
  const median = ((numbers[Math.floor(middle)] ?? 0) + (numbers[Math.ceil(middle)] ?? 0)) / 2;
  const figures = { sum, mean: sum / numbers.length, median, lowest: numbers[0], highest: numbers.at(-1) };
  return [
    `- ${name}: ${Object.entries(figures)
      .map(([what, value = 0]) => `${what} ${Number(Math.abs(value) < 1 ? value.toPrecision(3) : value.toFixed(2))}`)
      .join("; ")}.`,
  ];
}
