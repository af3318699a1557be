/** A line's words, without list marks, emphasis, tags, images or link targets. */
export function plainText(line: string): string {
  return line
    .replace(/^(?:> ?){0,10}(?:#{1,6} |(?:[-*+•]|\d{1,3}[.)]) +(?:\[[ xX]\] )?)?/, "")
    .replace(/!\[[^[\]]{0,500}\]\([^()]{0,2000}\)/g, "")
    .replace(/\[([^[\]]{0,500})\](?:\([^()]{0,2000}\)|\[[^[\]]{0,100}\])/g, "$1")
    .replace(/<\/?[a-z][^<>]{0,500}>/gi, "")
    .replace(/[*`\\]|~~|(?<![\p{L}\p{N}])_{1,3}|_{1,3}(?![\p{L}\p{N}])/gu, "")
    .trim();
}

/** Lower-case words. In scripts written without spaces, each character is one. */
export function wordsOf(text: string): string[] {
  const lower = text.toLowerCase();
  if (/^[\t\n\r -~]*$/.test(lower)) return lower.match(/[a-z0-9]+/g) ?? [];
  const spaced = lower.normalize("NFC").replace(/[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]/gu, " $& ");
  return spaced.match(/[\p{L}\p{M}\p{N}]+/gu) ?? [];
}

/** The form in which two passages are compared: spacing, case, punctuation and markup do not count. */
export function comparable(text: string): string {
  return wordsOf(text.replace(/\]\([^()]{0,2000}\)/g, "]")).join(" ");
}

/** The length as a person would count it. In scripts written without spaces, two characters make a word. */
export function countWords(text: string): number {
  if (/^[\t\n\r -~]*$/.test(text)) return text.match(/[a-z0-9]\S*/gi)?.length ?? 0;
  const unspaced = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]/gu;
  const spaced = text.replace(unspaced, " ").match(/[\p{L}\p{N}]\S*/gu)?.length ?? 0;
  return spaced + Math.round((text.match(unspaced)?.length ?? 0) / 2);
}

/** The share of a passage's distinct words that another holds, from 0 to 1. */
export function coverage(passage: string, other: ReadonlySet<string>): number {
  const words = new Set(wordsOf(passage));
  return words.size === 0 ? 0 : [...words].filter((word) => other.has(word)).length / words.size;
}

/** The share of all their distinct words that two passages have in common, from 0 to 1. */
export function similarity(a: string, b: string): number {
  const [x, y] = [new Set(wordsOf(a)), new Set(wordsOf(b))];
  const shared = [...x].filter((word) => y.has(word)).length;
  return shared / (x.size + y.size - shared || 1);
}
