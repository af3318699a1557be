import { wordsOf } from "../../../document/plain-text.js";

const FUNCTION_WORDS = new Set(
  `a an the of for to in on at by with from and or is are was be it its s do does did can i you your my our we this
   that how what why when where which who`.split(/\s+/),
);

export function isFunctionWord(word: string): boolean {
  return FUNCTION_WORDS.has(word);
}

/** A lower-case English word without its plural, -ing or -ed, so that close variants compare equal. */
export function stem(word: string): string {
  if (word.length < 4) return word;
  const singular = word.replace(/ies$/, "y").replace(/(?<![su])s$/, "");
  const root = singular.length > 5 ? singular.replace(/(?:([bdgmnprt])\1)?(?:ing|ed)$/, "$1") : singular;
  return root.length > 3 ? root.replace(/e$/, "").replace(/ie?$/, "y") : root;
}

/** The stems that carry a phrase's meaning, in order. */
export function termsOf(text: string): string[] {
  return wordsOf(text)
    .filter((word) => !isFunctionWord(word))
    .map(stem);
}

/** How many of `terms` are among `wanted`, each counted once. */
export function overlap(terms: readonly string[], wanted: ReadonlySet<string>): number {
  return new Set(terms.filter((term) => wanted.has(term))).size;
}
