import type { Line } from "../../document/lines.js";

/** A paragraph, list item or table row, with the lines that it wraps onto. */
export interface Block {
  kind: "prose" | "item" | "row" | "header" | "code";
  lines: [Line, ...Line[]];
  indent: number;
  /** For a row, the cells of its table's header. */
  columns?: string[];
}

const MAX_LINES = 40;

export function readBlocks(lines: readonly Line[]): Block[] {
  const blocks: Block[] = [];
  let columns: string[] | undefined;
  let bracketOpen = false;
  for (const [index, line] of lines.entries()) {
    const { kind, text } = line;
    if (kind !== "row" && kind !== "rule") columns = undefined;
    if (line.proposes) continue;
    if (kind !== "prose" && kind !== "item" && kind !== "row" && kind !== "code") continue;
    const last = blocks.at(-1);
    const previous = lines[index - 1];
    const adjoins = last && previous && last.lines.at(-1) === previous && last.lines.length < MAX_LINES;
    if (adjoins && kind === "prose" && previous.kind !== "row" && (bracketOpen || wraps(previous.text, text))) {
      last.lines.push(line);
    } else {
      const next = lines[index + 1];
      const header = kind === "row" && next?.kind === "rule" && next.text.includes("|");
      const indent = line.raw.slice(0, 40).replaceAll("\t", "    ").search(/\S/);
      blocks.push({ kind: header ? "header" : kind, lines: [line], indent, columns });
      if (header) columns = cellsOf(text);
      bracketOpen = false;
    }
    if (/[[\]]/.test(text)) bracketOpen = text.lastIndexOf("[") > text.lastIndexOf("]");
  }
  return blocks;
}

export function cellsOf(row: string): string[] {
  return row
    .replace(/^\||\|$/g, "")
    .split(/(?<!\\)\|/)
    .map((cell) => cell.trim());
}

function wraps(previous: string, text: string): boolean {
  if (/^(?:> ?)?(?:\*\*|[-*+] |\[(?:open question|proposed):|[A-Z][\w ]{1,24}: )/.test(text)) return false;
  if (/^\p{Ll}/u.test(text)) return true;
  return previous.length >= 60 && !/[.!?:。！？\]][*_"”)]{0,3}$/.test(previous.slice(-4));
}
