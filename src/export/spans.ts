import type { Token } from "markdown-it/browser";
import type { Note } from "../document/word/notes.js";

export interface Span {
  text: string;
  bold?: boolean;
  italic?: boolean;
  strike?: boolean;
  code?: boolean;
  script?: "superscript" | "subscript";
  link?: string;
  highlight?: boolean;
  /** The address of the picture that the text describes. */
  picture?: string;
  /** The proposal or question that covers just these words. */
  note?: Note;
}

/** A paragraph's text, or a cell's. */
export interface Text {
  spans: Span[];
  /** Those that concern all of it. */
  notes: Note[];
  /** The paragraphs of a Word file from which it was read, by their place in the file. */
  sources: number[];
  /** The footnote or endnote of which it is a part. */
  footnote?: string;
}

export interface SpanState {
  notes: Note[];
  /** The proposed block that is being read. */
  block?: Note;
}

/** Noncharacters, which Unicode keeps for a program's own use. */
export const SIGNS = { open: "\ufdd0", mid: "\ufdd1", close: "\ufdd2", endBlock: "\ufdd3" };
const SIGN = /(\ufdd0\d+\ufdd1|\ufdd2|\ufdd3| ?\ufdd4\d+\ufdd5)/;
const STYLES: Record<string, "bold" | "italic" | "strike"> = {
  strong: "bold",
  b: "bold",
  em: "italic",
  i: "italic",
  s: "strike",
  del: "strike",
};

/** Reads a paragraph's inline tokens. HTML other than simple formatting stays as text. */
export function readSpans(tokens: readonly Token[], state: SpanState): Text {
  const text: Text = { spans: [], notes: state.block ? [state.block] : [], sources: [] };
  const style: Omit<Span, "text"> = {};
  const add = (content: string, code?: boolean): void => {
    for (const part of content.split(SIGN).filter(Boolean)) {
      const number = Number(/\d+/.exec(part)?.[0]);
      const note = part.startsWith(SIGNS.open) ? state.notes[number] : undefined;
      if (note?.kind === "block") state.block = note;
      else if (note) style.note = note;
      else if (part === SIGNS.endBlock) state.block = undefined;
      else if (part.endsWith("\ufdd5")) text.sources.push(number);
      else if (part !== SIGNS.close)
        text.spans.push({ ...style, text: part, code, highlight: Boolean(style.note ?? state.block) });
      else {
        if (style.note && text.spans.at(-1)?.note !== style.note) text.notes.push(style.note);
        style.note = undefined;
      }
    }
  };
  for (const token of tokens) {
    const { type, content } = token;
    const [, slash, html] = (type === "html_inline" && /^<(\/?)(\w+) ?\/?>$/.exec(content.toLowerCase())) || [];
    const [tag, opens] = html ? [html, !slash] : [token.tag, token.nesting > 0];
    const key = Object.hasOwn(STYLES, tag) ? STYLES[tag] : undefined;
    if (key) style[key] = opens;
    else if (type.startsWith("link_")) style.link = opens ? String(token.attrGet("href")) : undefined;
    else if (tag === "sup" || tag === "sub")
      style.script = opens ? (tag === "sup" ? "superscript" : "subscript") : undefined;
    else if (type === "softbreak") add(/^\*\*[^*]+(:\*\*|\*\*:)/.test(labelAfter(tokens, token)) ? "\n" : " ");
    else if (tag === "br") add("\n");
    else if (type === "image")
      text.spans.push({
        ...style,
        text: `(Picture: ${content.replace(SIGN, "") || "no description"})`,
        picture: String(token.attrGet("src")),
      });
    else if (type === "fence" || type === "code_inline") add(content.replace(/\n$/, ""), true);
    else if (!(type === "html_inline" && content.startsWith("<!--"))) add(content);
  }
  return text;
}

/** Lines such as `**Owner:** Sam` are meant to stay lines. */
function labelAfter(tokens: readonly Token[], token: Token): string {
  const at = tokens.indexOf(token) + 1;
  return tokens
    .slice(at, at + 5)
    .map((each) => each.content || each.markup)
    .join("");
}
