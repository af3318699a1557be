import type { Line } from "./lines.js";
import { readLines } from "./lines.js";
import { comparable } from "./plain-text.js";

/** The smallest piece of a text that stands on its own: a sentence, a table row, a heading or a code block. */
export interface Passage {
  kind: "sentence" | "row" | "heading" | "code";
  /** As saved, without a list item's mark. */
  text: string;
  start: number;
  end: number;
  /** For a row: its table's header and divider. */
  header?: string;
  /** It stands in a proposed block. */
  proposed: boolean;
}

const LEAD = /^[\s\ufeff]*(?:> ?)*(?:(?:[-*+•]|\d{1,3}[.)]) +(?:\[[ xX]\] )?)?/;
/** A marker or link is passed over whole, so that no sentence ends inside one. */
const SENTENCE_END = /\[(?:[^[\]]|\[[^[\]]{0,200}\]){0,1000}\]|([.!?]["”)]?(?=\s+[^\p{Ll}\s])|[。！？])/gu;

export function passagesOf(text: string): Passage[] {
  const runs: Omit<Passage, "text">[] = [];
  const lines = readLines(text);
  let header: string | undefined;
  let end = 0;
  for (const [index, line] of lines.entries()) {
    const start = end;
    end += line.raw.length;
    const [previous, next, last] = [lines[index - 1], lines[index + 1], runs.at(-1)];
    const kind = kindOf(line);
    if (line.starts) header = undefined;
    if (!kind) continue;
    const wraps = line.kind === "prose" && !line.starts && (previous?.kind === "prose" || previous?.kind === "item");
    if (last?.end === start && (wraps || (kind === "code" && !line.fence))) last.end = end;
    else runs.push({ kind, start, end, header, proposed: line.proposed === true });
    if (kind === "row" && next?.kind === "rule") header = line.raw + next.raw;
  }
  return runs.flatMap((run) => split(text, run));
}

/** The passages that a quote runs through, allowing for spacing, case and markup. */
export function passagesQuoted(passages: readonly Passage[], quote: string): Passage[] {
  const pieces = quote
    .split(/\.{3}|…/)
    .map(comparable)
    .filter(Boolean);
  const texts = passages.map((passage) => `${comparable(passage.text)} `);
  const whole = ` ${texts.join("")}`;
  const spans = pieces.map((piece) => ({ at: whole.indexOf(` ${piece} `), length: piece.length }));
  if (spans.some(({ at }) => at < 0)) return [];
  let end = 0;
  return passages.filter((_, index) => {
    const start = end;
    end += texts[index]?.length ?? 0;
    return spans.some(({ at, length }) => at < end && at + length > start);
  });
}

function kindOf({ kind, proposes }: Line): Passage["kind"] | undefined {
  if (kind === "fence" || kind === "code") return "code";
  if (kind === "row" || kind === "heading") return kind;
  return !proposes && (kind === "prose" || kind === "item" || kind === "front") ? "sentence" : undefined;
}

function split(text: string, run: Omit<Passage, "text">): Passage[] {
  const raw = text.slice(run.start, run.end);
  const lead = run.kind === "sentence" ? (LEAD.exec(raw)?.[0].length ?? 0) : 0;
  const ends =
    run.kind === "sentence"
      ? [...raw.matchAll(SENTENCE_END)].filter((match) => endsSentence(raw, match) && match.index >= lead)
      : [];
  const cuts = [lead, ...ends.map((match) => match.index + match[0].length), raw.length];
  return cuts.slice(1).flatMap((to, index) => {
    const piece = raw.slice(cuts[index], to);
    const start = run.start + to - piece.trimStart().length;
    return piece.trim() ? [{ ...run, text: piece.trim(), start, end: start + piece.trim().length }] : [];
  });
}

/** A marker ends a sentence when it holds the full stop. */
function endsSentence(raw: string, { 0: found, 1: stop, index }: RegExpExecArray): boolean {
  const end = index + found.length;
  return stop !== undefined || (/[.!?。！？]\]$/.test(found) && /^\s+[^\p{Ll}\s]/u.test(raw.slice(end, end + 20)));
}
