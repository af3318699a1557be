// The one-file build loads in a third of the time, which `quorate score` notices.
import MarkdownIt, { type Token } from "markdown-it/browser";
import { isTitleLike, readLeniently, setHeading } from "./lenient-lines.js";

export type LineKind = "blank" | "front" | "fence" | "code" | "comment" | "heading" | "rule" | "row" | "item" | "prose";

export interface Line {
  /** From 1. */
  number: number;
  /** As saved, with its line end. */
  raw: string;
  /** Trimmed, composed (NFC), with plain spaces and no byte order mark. */
  text: string;
  /** A table's divider and a heading's underline are `rule`. */
  kind: LineKind;
  heading?: { level: number; title: string; underlined?: boolean };
  /** It is the first line of a block: a heading, paragraph, list, table or fence that stands in no other. */
  starts?: boolean;
  /** On the line that opens a fence. `endless` is one that would swallow whatever is added after it. */
  fence?: { marks: string; endless: boolean };
  /** It stands in a block of HTML, where nothing is Markdown. */
  html?: boolean;
  /** The label of a `[proposed below: …]` line, which makes one block with the lines that are `proposed`. */
  proposes?: string;
  proposed?: boolean;
}

// Only blocks are needed, and two levels of tokens make one of a list, whose stated limit is 100.
const parser = new MarkdownIt({ html: true, maxNesting: 256 }).disable([
  "inline",
  "linkify",
  "replacements",
  "smartquotes",
  "text_join",
]);

/** Below this length, remembering a text's lines would only push out a document's. */
const WORTH_KEEPING = 2000;
const RECENT = 3;
const recent = new Map<string, Line[]>();

/**
 * A text's lines, each with what CommonMark and GFM tables make of it. Joined, they give back the text. The result is
 * shared: do not change it.
 */
export function readLines(source: string): Line[] {
  if (source.length < WORTH_KEEPING) return parseLines(source);
  const lines = recent.get(source) ?? parseLines(source);
  recent.set(source, lines);
  if (recent.size > RECENT) recent.delete(recent.keys().next().value ?? "");
  return lines;
}

function parseLines(source: string): Line[] {
  const lines = (source.match(/[^\r\n]*(?:\r\n|\r|\n)|[^\r\n]+/g) ?? []).map((raw, index): Line => {
    const text = clean(raw);
    return { number: index + 1, raw, text, kind: text === "" ? "blank" : "prose" };
  });
  const front = frontMatterLength(lines);
  for (const line of lines.slice(0, front)) line.kind = "front";
  if (front > 0 && lines[0]) lines[0].starts = true;
  parseBlocks(lines.slice(front), 0);
  readLeniently(lines);
  markProposedBlocks(lines);
  return lines;
}

/** The marks that would close a fence which these lines leave open. */
export function openFenceOf(lines: readonly Line[]): string | undefined {
  return lines.find((line) => line.fence?.endless)?.fence?.marks;
}

function parseBlocks(lines: Line[], outdent: number): void {
  const source = lines.map((line) => `${" ".repeat(Math.max(0, indentOf(line) - outdent))}${line.text}\n`).join("");
  for (const token of parser.parse(source, {})) {
    const first = token.map && lines[token.map[0]];
    if (!token.map || !first) continue;
    if (token.level === 0) first.starts = true;
    if (token.type === "hr") first.kind = "rule";
    else if (token.type === "list_item_open" && !first.text.startsWith(">")) first.kind = "item";
    else if (/^(heading_open|fence|table_open|html_block|code_block)$/.test(token.type)) {
      markBlock(token, first, lines.slice(...token.map), outdent);
    }
  }
}

function markBlock(token: Token, first: Line, own: Line[], outdent: number): void {
  if (token.type === "fence") markFence(token, first, own, outdent);
  else if (token.type === "heading_open") markHeading(token, first, own);
  else if (token.type === "html_block") markHtml(own);
  else if (token.type === "table_open") {
    for (const [index, line] of own.entries()) if (line.text.includes("|")) line.kind = index === 1 ? "rule" : "row";
  } else if (outdent === 0) {
    // People indent a section's body far more often than they mean code by it.
    parseBlocks(
      own,
      own.reduce((least, line) => (line.text ? Math.min(least, indentOf(line)) : least), Infinity),
    );
  }
}

function markFence({ markup, content, level }: Token, first: Line, own: Line[], outdent: number): void {
  const closed = content.split("\n").length < own.length;
  for (const line of own) line.kind = line === first || (closed && line === own.at(-1)) ? "fence" : "code";
  first.fence = { marks: markup, endless: !closed && level === 0 && outdent === 0 };
}

/** A quoted or deeply indented heading opens no section. A rule under a sentence was meant as a divider. */
function markHeading({ markup, tag }: Token, first: Line, own: Line[]): void {
  const underline = own.length > 1 ? own.at(-1) : undefined;
  if (underline) underline.kind = "rule";
  if (indentOf(first) >= 4) return;
  const level = Number(tag.slice(1));
  if (!underline && first.text.startsWith(markup))
    setHeading(first, level, first.text.slice(level).replace(/ #+$/, ""));
  else if (own.length === 2 && isTitleLike(first) && !first.text.startsWith(">"))
    setHeading(first, level, first.text, true);
}

function markHtml(own: Line[]): void {
  let inComment = false;
  for (const line of own) {
    line.html = true;
    if (!inComment && !line.text.startsWith("<!--")) continue;
    inComment = !line.text.includes("-->");
    if (inComment || line.text.endsWith("-->")) line.kind = "comment";
  }
}

function markProposedBlocks(lines: Line[]): void {
  const labelOf = (line: Line | undefined): string | undefined =>
    line?.kind === "prose" ? /^\[proposed below:([^[\]]{1,300})\]$/i.exec(line.text)?.[1]?.trim() : undefined;
  for (const [index, line] of lines.entries()) {
    const label = labelOf(line);
    if (!label) continue;
    let at = index + 1;
    while (lines[at]?.kind === "blank") at++;
    const first = lines[at];
    if (!first || first.heading || labelOf(first)) continue;
    line.proposes = label;
    line.starts = true;
    first.starts = false;
    for (let next = lines[at]; next && !next.starts && !labelOf(next); next = lines[++at]) next.proposed = true;
  }
}

function indentOf({ raw }: Line): number {
  const [blanks = ""] = /^[ \t\u00a0\ufeff]{0,400}/.exec(raw) ?? [];
  return blanks.replace("\ufeff", "").replaceAll("\t", "    ").length;
}

function clean(raw: string): string {
  if (/^[ -~\r\n]*$/.test(raw)) return raw.trim();
  return raw
    .normalize("NFC")
    .replace(/[\u200b\ufeff]/g, "")
    .replace(/[\t\u00a0\u2007\u202f]/g, " ")
    .trim();
}

function frontMatterLength(lines: Line[]): number {
  // After a blank line, only a field in lower case tells front matter from a rule above prose.
  const opens =
    /^(#|[\w"'-]{1,80} ?:)/.test(lines[1]?.text ?? "") ||
    (lines[1]?.text === "" && /^[a-z][\w-]{0,79}:/.test(lines[2]?.text ?? ""));
  if (lines[0]?.text !== "---" || !opens) return 0;
  const end = lines.findIndex((line, index) => index > 0 && /^(---|\.\.\.)$/.test(line.text));
  return lines.slice(1, Math.max(end, 0)).some((line) => /^[\w"'-]{1,80} ?:/.test(line.text)) ? end + 1 : 0;
}
