// A source is plain text. A line that starts with `@@` says which page or sheet the lines under it are from.

export const pageLabel = (number: number): string => `@@ page ${number}`;
/** Each line under it is one row, an empty row included, so a line's distance from it is the row's number. */
export const sheetLabel = (name: string): string => `@@ sheet ${name}`;
export const ROWS_LABEL = "@@ rows";
export const COUNTS_LABEL = "@@ counted by code";

const LABEL = /^@@ (page \d+|sheet .+|rows|counted by code)$/;

export function labelOf(line: string): string | undefined {
  return LABEL.exec(line)?.[1];
}

export function rowLine(cells: readonly string[]): string {
  const own = cells.slice(0, cells.findLastIndex((cell) => cell.trim()) + 1);
  return own.length > 0
    ? `| ${own.map((cell) => cell.replace(/\s+/g, " ").trim().replaceAll("|", "\\|")).join(" | ")} |`
    : "";
}

export function cellsOf(line: string): string[] {
  return line
    .split(/(?<!\\)\|/)
    .slice(1, -1)
    .map((cell) => cell.trim().replaceAll("\\|", "|"));
}

/** Where a line stands, as its reader would look it up. In a row, `isWanted` picks the cell. */
export function placeOf(lines: readonly string[], index: number, isWanted: (cell: string) => boolean): string {
  let at = index;
  while (at >= 0 && !labelOf(lines[at] ?? "")) at--;
  const label = labelOf(lines[at] ?? "");
  if (!label) return `line ${index + 1}`;
  if (label === "rows") return `row ${index - at}`;
  if (!label.startsWith("sheet ")) return label;
  const column = cellsOf(lines[index] ?? "").findIndex(isWanted);
  return `${label}, ${column < 0 ? "row " : `cell ${columnName(column)}`}${index - at}`;
}

function columnName(index: number): string {
  return (index < 26 ? "" : columnName(Math.floor(index / 26) - 1)) + String.fromCharCode(65 + (index % 26));
}
