import { withoutInlineMarkers } from "../../document/markers.js";
import { passagesOf } from "../../document/passages.js";
import { comparable, wordsOf } from "../../document/plain-text.js";
import type { Block } from "./blocks.js";

/** A passage of the author's that a draft does not hold word for word, with the nearest one that it has. */
export interface Rewording {
  was: string;
  now?: string;
  dropped: string;
  added: string;
}

const MOST = 120;
const MOST_CANDIDATES = 3000;
/** With a smaller share of its words in one new passage, it has no counterpart. */
const NEAREST = 0.5;

/** One word that is dropped from a sentence, or slipped in, is easy for a reader to miss and for code to show. */
export function rewordingsOf(gone: readonly Block[], written: readonly Block[], original: string): Rewording[] {
  if (gone.length === 0) return [];
  const textsOf = (blocks: readonly Block[]): string[] =>
    blocks
      .flatMap(({ text }) => passagesOf(text))
      .flatMap(({ kind, text }) => (kind === "code" ? [] : withoutInlineMarkers(text).trim()));
  const candidates = textsOf(written)
    .slice(0, MOST_CANDIDATES)
    .map((text) => ({ text, words: new Set(wordsOf(text)) }));
  const [authors, standing] = [comparable(original), new Set(candidates.map(({ text }) => comparable(text)))];
  return textsOf(gone)
    .slice(0, MOST_CANDIDATES)
    .filter((was) => wordsOf(was).length > 2 && !standing.has(comparable(was)) && authors.includes(comparable(was)))
    .slice(0, MOST)
    .map((was) => {
      const words = new Set(wordsOf(was));
      const [best] = candidates
        .map((each) => ({ ...each, shared: [...words].filter((word) => each.words.has(word)).length }))
        .sort((a, b) => b.shared - a.shared || a.words.size - b.words.size);
      if (!best || best.shared < words.size * NEAREST) return { was, dropped: "", added: "" };
      const only = (some: Set<string>, others: Set<string>): string =>
        [...some].filter((word) => !others.has(word)).join(" ");
      return { was, now: best.text, dropped: only(words, best.words), added: only(best.words, words) };
    });
}
