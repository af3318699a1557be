// What people mean by Markdown that is not CommonMark: `#Tight` headings, bold lines as headings, and stray rows.
import type { Line } from "./lines.js";

/** A bold line sits below every real heading. */
export const BOLD_LEVEL = 7;

/** Reads again the lines that the parser took for plain text. */
export function readLeniently(lines: Line[]): void {
  const hasHeadings = lines.some((line) => line.heading);
  for (const [index, line] of lines.entries()) {
    const { text } = line;
    const previous = lines[index - 1];
    const isPlain = line.kind === "prose" && !line.html;
    const hashes = isPlain ? tightHashes(line, hasHeadings) : 0;
    if (hashes > 0) setHeading(line, hashes, text.slice(hashes).replace(/ #+$/, ""));
    else if ((isPlain || line.kind === "rule") && /^(={2,}|-{2,})$/.test(text) && isNumberedTitle(previous)) {
      setHeading(previous, text[0] === "=" ? 1 : 2, previous.text, true);
      line.kind = "rule";
      line.starts = false;
    } else if (line.kind !== "prose") continue;
    else if (text.length > 2 && /^([-|: ]+|[*_= ]+)$/.test(text)) line.kind = /[-*_=]/.test(text) ? "rule" : "row";
    else if (text.startsWith("|")) line.kind = "row";
    else if (/^([-*+•]|\d{1,3}[.)])( |$)/.test(text)) line.kind = "item";
  }
  promoteBoldLines(lines);
  for (const [index, { heading }] of lines.entries()) {
    const next = heading && lines[index + (heading.underlined ? 2 : 1)];
    if (next && next.kind !== "blank") next.starts = true;
  }
}

/** The level of a heading with no space after its hashes, or 0. `#team-name`, `#42` and a sentence are none. */
function tightHashes({ raw, text }: Line, hasHeadings: boolean): number {
  const hashes = /^(#{1,6})(?=[^#\s\d!]|\d{1,2}[.)])/.exec(text)?.[1]?.length ?? 0;
  if (text.length >= 400 || /^( {4}|\t)/.test(raw)) return 0;
  const isTag = /^#\p{Ll}\S{0,80}[-_]|[.,;]$| #\p{L}/u.test(text) || (hasHeadings && /^#\p{Ll}/u.test(text));
  return hashes === 1 && isTag ? 0 : hashes;
}

function isNumberedTitle(line: Line | undefined): line is Line {
  return line?.kind === "item" && line.starts === true && isTitleLike(line);
}

export function isTitleLike(line: Line): boolean {
  const numbered = line.kind === "item" && /^\d/.test(line.raw);
  return (line.kind === "prose" || numbered) && line.text.length <= 100 && !/[.,;]$|:\*{0,2} /.test(line.text);
}

export function setHeading(line: Line, level: number, title: string, underlined?: boolean): void {
  line.kind = "heading";
  line.starts = true;
  line.heading = {
    level,
    title: title.replace(/\*\*|__|<\/?[a-z]{1,8}>|\\|\{#[^{}]{1,200}\}\s*$/g, "").trim(),
    underlined,
  };
}

/** Bold lines are headings only in a document that has almost no real ones; elsewhere they are labels. */
function promoteBoldLines(lines: Line[]): void {
  const real = lines.filter((line) => line.heading).length;
  if (real > 2) return;
  const bold = lines.filter(
    (line) =>
      !line.html &&
      (line.kind === "prose" || line.kind === "item") &&
      /^(\d{1,2}[.)] )?(\*\*|__)[^*_]{2,100}\2:?$/.test(line.text),
  );
  if (bold.length > real) for (const line of bold) setHeading(line, BOLD_LEVEL, line.text.replace(/:(\W{2})?$/, ""));
}
