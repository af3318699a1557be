import type { Source } from "../crew/crew.js";
import { comparable } from "../document/plain-text.js";
import { categoryOf, numbersIn, type Table, tablesIn } from "./tables.js";

/** `count{FILE; COLUMN = VALUE; …}` or `sum{FILE; COLUMN; COLUMN > 3; …}`. A sheet's name may stand for the file's. */
const QUERY = /\b(count|sum)\{([^{}]{1,500})\}/g;
const CONDITION = /^(.+?) ?(>=|<=|!=|=|>|<) ?(.*)$/;
const COMPARISONS: Record<string, (a: number, b: number) => boolean> = {
  ">=": (a, b) => a >= b,
  "<=": (a, b) => a <= b,
  ">": (a, b) => a > b,
  "<": (a, b) => a < b,
};

/** The formula with each query replaced by its value. One that names no table or column is left as it is. */
export function resolveQueries(formula: string, sources: readonly Source[]): { formula: string; values: number[] } {
  const values: number[] = [];
  const resolved = formula.replace(QUERY, (query, verb: string, inner: string) => {
    const [name = "", ...terms] = inner.split(";").map((term) => term.trim());
    const value = tablesNamed(name, sources)
      .map((table) => answer(table, verb === "sum" ? terms[0] : undefined, terms.slice(Number(verb === "sum"))))
      .find((each) => each !== undefined);
    if (value === undefined) return query;
    values.push(value);
    return String(value);
  });
  return { formula: resolved, values };
}

function tablesNamed(name: string, sources: readonly Source[]): Table[] {
  return sources
    .filter(({ kind }) => kind === "context")
    .flatMap((source) =>
      tablesIn(source).filter(({ sheet }) => sheet === name || `/${source.name}`.endsWith(`/${name}`)),
    );
}

function answer(
  { header, rows }: Table,
  summed: string | undefined,
  conditions: readonly string[],
): number | undefined {
  const column = (name = ""): string[] | undefined => {
    const index = header.findIndex((each) => comparable(each) === comparable(name));
    return index < 0 ? undefined : rows.map((row) => row[index] ?? "");
  };
  let matches = rows.map(() => true);
  for (const condition of conditions) {
    const [, name, operator = "", value = ""] = CONDITION.exec(condition) ?? [];
    const [cells, compare] = [column(name), COMPARISONS[operator]];
    const [numbers, [bound] = []] = [cells && numbersIn(cells), numbersIn([value])];
    if (!cells || (compare && (!numbers || bound === undefined))) return undefined;
    const holds = (row: number): boolean => {
      const number = numbers?.[row];
      if (compare) return number !== undefined && compare(number, bound ?? 0);
      const equal = numbers ? number === bound : categoryOf(cells[row] ?? "") === categoryOf(value);
      return equal === (operator === "=");
    };
    matches = matches.map((match, row) => match && holds(row));
  }
  const amounts = summed === undefined ? rows.map(() => 1) : numbersIn(column(summed) ?? []);
  const total = amounts?.reduce((sum: number, amount = 0, row) => sum + (matches[row] ? amount : 0), 0);
  return total === undefined ? undefined : Number(total.toPrecision(15));
}
