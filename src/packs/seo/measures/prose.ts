import { decodeHTML } from "entities";
import type { Finding } from "../../../crew/crew.js";
import type { Line } from "../../../document/lines.js";
import { withoutMarkers } from "../../../document/markers.js";
import { plainText } from "../../../document/plain-text.js";
import type { Section } from "../../../document/sections.js";
import { remembered } from "./remembered.js";

/** A heading, paragraph, list item or table row, as a reader sees it: no code, front matter, markup or URLs. */
export interface Passage {
  section: Section;
  kind: "heading" | "prose" | "item" | "row";
  line: number;
  /** Empty for a heading. */
  lines: Line[];
  /** With its markup and links. */
  source: string;
  text: string;
  words: string[];
}

const known = new WeakMap<readonly Section[], Passage[]>();
const UNSPACED = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]/gu;
const MDX = /^(import .{0,300}from ['"]|export (const|default) )/;

export function proseOf(sections: readonly Section[]): Passage[] {
  const passages = known.get(sections) ?? sections.flatMap(passagesOf);
  known.set(sections, passages);
  return passages;
}

/** Where a fault in a passage's wording is. The quote lets a small model rewrite just that passage. */
export function wordingOf({ line, lines }: Passage): Pick<Finding, "line" | "quote" | "wording"> {
  return {
    line,
    quote: lines
      .map(({ raw }) => raw)
      .join("")
      .replace(/\r\n?/g, "\n")
      .trim(),
    wording: true,
  };
}

export function wordsInProse(passages: readonly Passage[]): number {
  return passages.reduce((sum, { words }) => sum + words.length, 0);
}

/** Runs of characters between spaces and dashes that hold a letter or digit. "Well-kept" and "isn't" are one each. */
export function readerWords(text: string): string[] {
  if (/^[ -~]*$/.test(text)) return text.split(" ").filter((word) => /[a-z\d]/i.test(word));
  return text
    .replace(UNSPACED, " $& ")
    .split(/[\s—]+/)
    .filter((word) => /[\p{L}\p{N}]/u.test(word));
}

export function sentencesOf(text: string): string[] {
  return text.split(/(?<=[.!?]["'”’)]{0,2})(?<!\b(?:e\.g|i\.e|vs|Mr|Mrs|Ms|Dr|St|approx|[A-Z])\.) (?![a-z])/);
}

function passagesOf(section: Section): Passage[] {
  const blocks: Line[][] = [];
  let open: Line[] | undefined;
  let hidden: RegExp | undefined;
  let inList = false;
  for (const line of section.lines) {
    const tag = /^<(script|style|pre)\b|^\{%-? ?(highlight)\b/i.exec(line.text);
    if (tag && line.kind === "prose") hidden ??= tag[1] ? new RegExp(`</${tag[1]}>`, "i") : /endhighlight/;
    const indented = /^( {4}|\t)/.test(line.raw);
    if (line.kind !== "blank" && !indented) inList = line.kind === "item" || (inList && /^\s/.test(line.raw));
    // An indented block that is no sentence is code; whole documents are sometimes indented too.
    const isCode = indented && !open && !inList && line.kind === "prose" && /[{};=]|^\$ |\w\(/.test(line.text);
    if (hidden || (isCode && !line.text.startsWith("<")) || MDX.test(line.text)) {
      if (hidden?.test(line.text)) hidden = undefined;
      open = undefined;
    } else if (line.kind === "prose" && open && !/^(>$|<(li|p|h\d|div|tr)\b)/.test(line.text)) open.push(line);
    else if (line.kind === "prose" || line.kind === "item" || line.kind === "row") {
      blocks.push([line]);
      open = line.kind === "row" ? undefined : blocks.at(-1);
    } else open = undefined;
  }
  const body = blocks.map((lines) => {
    const [{ kind, number } = { kind: "prose", number: section.line }] = lines;
    const source = lines.map(({ text }) => text.replace(/^(> ?){1,10}/, "")).join("\n");
    return passage({ section, kind: kind === "item" || kind === "row" ? kind : "prose", line: number, lines, source });
  });
  if (section.level === 0) return body;
  return [passage({ section, kind: "heading", line: section.line, lines: [], source: section.title }), ...body];
}

function passage(block: Omit<Passage, "text" | "words">): Passage {
  return { ...block, ...readable(block.source) };
}

const readable = remembered((written: string): Pick<Passage, "source" | "text" | "words"> => {
  const source = withoutMarkers(written, true).replace(/`[^`\n]{1,500}`|<code>[^<]{0,500}<\/code>/g, "");
  const bare = source
    .replace(/^\[[^[\]\n]{1,200}\]: \S.{0,2000}$/gm, "")
    .replace(/\{[{%][^{}]{0,500}[%}]\}|\{[:#][^{}]{0,200}\}|\[[!^]\w{1,20}\]:?/g, "")
    .replace(/<br ?\/?>|[\n|]/g, " ");
  const text = decodeHTML(plainText(bare))
    .replace(/\b(?:https?:\/\/|www\.)\S{0,2000}[^\s.,;:!?)]/g, "")
    .replace(/\s+/g, " ")
    .trim();
  return { source, text, words: readerWords(text) };
});
