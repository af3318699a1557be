import type { Token } from "markdown-it/browser";
import { readLines } from "../document/lines.js";
import { replaceMarkers } from "../document/markers.js";
import { GAP, type Note } from "../document/word/notes.js";
import { createParser } from "./parser.js";
import { readSpans, SIGNS, type SpanState, type Text } from "./spans.js";

export interface Paragraph extends Text {
  kind: "heading" | "item" | "text" | "quote" | "code" | "rule";
  /** A heading's level, or how many lists it stands in. */
  level: number;
  /** For an item: its list, and its number if the list has numbers. */
  list?: object;
  number?: number;
}

export interface Table {
  kind: "table";
  rows: Text[][];
}

export type Block = Paragraph | Table;

const parser = createParser();

export function textsOf(block: Block): Text[] {
  return block.kind === "table" ? block.rows.flat() : [block];
}

export function plain({ spans }: Text): string {
  return spans.map((span) => span.text).join("");
}

/** The text without its front matter and HTML comments, which no reader of the page sees. */
export function visibleText(markdown: string): string {
  return readLines(markdown.replace(/^\ufeff/, ""))
    .filter(({ kind }) => kind !== "front" && kind !== "comment")
    .map(({ raw, heading }) => {
      if (!heading || heading.level > 6) return raw;
      return raw.replace(/ ?\{#[^{}]{1,200}\}(?=\s*$)/, "").replace(/^(?:[-*+] )?(#{1,6}) ?/, "$1 ");
    })
    .join("");
}

/** Markdown as a word processor sees it: a flat list of paragraphs and tables. Markers become notes. */
export function readBlocks(markdown: string, markers = true): Block[] {
  const state: SpanState = { notes: [] };
  const tokens = parser.parse(markers ? withSigns(visibleText(markdown), state.notes) : visibleText(markdown), {});
  const blocks: Block[] = [];
  const lists: { next?: number }[] = [];
  let quotes = 0;
  let opensItem = false;
  let waiting: Note[] = [];

  const add = (paragraph: Paragraph): void => {
    if (paragraph.kind === "rule" || plain(paragraph).trim()) {
      paragraph.notes.unshift(...waiting.splice(0));
      blocks.push(paragraph);
      return;
    }
    // A question that stood alone goes to the passage before it.
    const last = blocks.at(-1);
    const questions = paragraph.notes.filter((note) => note.kind === "question");
    if (last)
      textsOf(last)
        .at(-1)
        ?.notes.push(...questions);
    else waiting = [...waiting, ...questions];
  };
  const addInline = (token: Token, opening: Token | undefined): void => {
    const text = readSpans(token.children ?? [], state);
    const [table, list] = [blocks.at(-1), lists.at(-1)];
    if (/^t[hd]_open$/.test(opening?.type ?? "") && table?.kind === "table") table.rows.at(-1)?.push(text);
    else if (opening?.type === "heading_open") add({ ...text, kind: "heading", level: Number(opening.tag[1]) });
    else if (opensItem && list) {
      const [first] = text.spans;
      if (first) first.text = first.text.replace(/^\[([ xX])\](?= )/, (_, tick) => (tick === " " ? "☐" : "☒"));
      add({
        ...text,
        kind: "item",
        level: lists.length,
        list,
        number: list.next === undefined ? undefined : list.next++,
      });
    } else add({ ...text, kind: quotes > 0 ? "quote" : "text", level: lists.length });
    opensItem = false;
  };

  for (const [index, token] of tokens.entries()) {
    const { type } = token;
    const last = blocks.at(-1);
    if (type === "inline") addInline(token, tokens[index - 1]);
    else if (type === "bullet_list_open") lists.push({});
    else if (type === "ordered_list_open") lists.push({ next: Number(token.attrGet("start") ?? 1) });
    else if (type.endsWith("_list_close")) lists.pop();
    else if (type.startsWith("list_item")) opensItem = token.nesting > 0;
    else if (type.startsWith("blockquote")) quotes += token.nesting;
    else if (type === "table_open") blocks.push({ kind: "table", rows: [] });
    else if (type === "tr_open" && last?.kind === "table") last.rows.push([]);
    else if (type === "fence") add({ ...readSpans([token], state), kind: "code", level: lists.length });
    else if (type === "hr") add({ spans: [], notes: [], sources: [], kind: "rule", level: 0 });
  }
  return blocks;
}

/** Puts signs that pass through the parser in the place of markers, and lists their notes. */
function withSigns(text: string, notes: Note[]): string {
  const sign = (note: Note): string => `${SIGNS.open}${notes.push(note) - 1}${SIGNS.mid}`;
  const signed = replaceMarkers(text.replace(/[\ufdd0-\ufdd3]/g, ""), ({ kind, text: words, block }) => {
    if (block !== undefined) return `${sign({ kind: "block", text: words })}\n\n${block}\n\n${SIGNS.endBlock}\n`;
    return `${sign({ kind, text: words.replaceAll("\\|", "|") })}${kind === "proposal" ? words : GAP}${SIGNS.close}`;
  });
  // After a full sentence, or alone on its line, a question leaves no gap to show.
  const needless =
    /(?<=(?:^[ \t]{0,20}(?:[-*+] |\d{1,3}[.)] )?|[.!?][*_"”)]{0,3}|\ufdd1\ufdd2)) ?(\ufdd0\d+\ufdd1)\(to be confirmed\)(?=\ufdd2(?:[ \t]*$| ?[\ufdd0|<]| \p{Lu}))/gmu;
  let result = signed;
  for (let before = ""; before !== result; ) [before, result] = [result, result.replace(needless, "$1")];
  return result;
}
