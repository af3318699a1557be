import { diffArrays } from "diff";
import { MOST_DIFFERENCES } from "../align.js";
import type { Span } from "../spans.js";

export interface Word {
  text: string;
  start: number;
  end: number;
  /** What must be the same for the word to count as unchanged. */
  key: string;
}

/** The words from `from` up to `to` give way to those from `newFrom` up to `newTo`. */
interface Hunk {
  from: number;
  to: number;
  newFrom: number;
  newTo: number;
}

const WORD =
  /\s+|[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}]|[$€£]?[\p{L}\p{M}\p{N}]+(?:[.,'’](?<=\p{N}.|['’])[\p{L}\p{N}]+)*%?|./gsu;
/** Changes with no more than this many characters between them read better as one. */
const NEAR = 4;

/** Words, gaps and marks. A word differs from another if its link does, if it is struck or raised, or proposed. */
export function wordsIn(spans: readonly Span[]): Word[] {
  const owners = spans.flatMap((span) => Array<Span>(span.text.length).fill(span));
  const whole = spans.map((span) => span.text).join("");
  return [...whole.matchAll(WORD)].map(({ 0: text, index: start }) => {
    const own = owners.slice(start, start + text.length);
    const link = own[0]?.link?.startsWith("#") ? "" : (own[0]?.link ?? "");
    const look = own.some((span) => span.strike || span.script)
      ? own.map(({ strike, script }) => `\0${strike ? "struck" : ""}${script ?? ""}`).join("")
      : "";
    const key = (text.trim() ? text + link + look : " ") + (own.some((span) => span.note) ? "\0" : "");
    return { text, start, end: start + text.length, key };
  });
}

export function hunksBetween(before: readonly Word[], after: readonly Word[]): Hunk[] {
  const parts = diffArrays(
    before.map(({ key }) => key),
    after.map(({ key }) => key),
    { maxEditLength: MOST_DIFFERENCES },
  );
  if (!parts) return [{ from: 0, to: before.length, newFrom: 0, newTo: after.length }];
  const hunks: Hunk[] = [];
  let [to, newTo] = [0, 0];
  for (const { added, removed, count } of parts) {
    const [from, newFrom, last] = [to, newTo, hunks.at(-1)];
    if (!added) to += count;
    if (!removed) newTo += count;
    if (!added && !removed) continue;
    const between =
      last &&
      before
        .slice(last.to, from)
        .map(({ text }) => text)
        .join("");
    if (last && between !== undefined && between.length <= NEAR && !between.includes("\ufffc"))
      Object.assign(last, { to, newTo });
    else hunks.push({ from, to, newFrom, newTo });
  }
  return hunks;
}

/** Where each word that was read stands in the file's own text. What the import added, such as a number, stands nowhere. */
export function locateWords(read: readonly Word[], own: readonly Word[]): Map<Word, Word> {
  // A superscript was read as another character, and a symbol as the one that its font shows.
  const key = ({ text }: Word): string => (text.trim() ? text.normalize("NFKC") : " ");
  const comparator = (a: string, b: string): boolean => a === b || (b === "\ufffd" && /^[^\0-\x7f]$/u.test(a));
  const places = new Map<Word, Word>();
  let [i, j] = [0, 0];
  for (const { added, removed, count } of diffArrays(read.map(key), own.map(key), {
    comparator,
    maxEditLength: MOST_DIFFERENCES,
  }) ?? []) {
    for (let step = 0; step < count && !added && !removed; step++)
      places.set(read[i + step] as Word, own[j + step] as Word);
    if (!added) i += count;
    if (!removed) j += count;
  }
  return places;
}

export function sliceSpans(spans: readonly Span[], from: number, to = Number.POSITIVE_INFINITY): Span[] {
  let start = 0;
  return spans.flatMap((span) => {
    const text = span.text.slice(Math.max(from - start, 0), Math.max(to - start, 0));
    start += span.text.length;
    return text ? [{ ...span, text }] : [];
  });
}
