import type { Source } from "../crew/crew.js";
import { comparable } from "../document/plain-text.js";
import type { Citation } from "../ledger/types.js";
import { placeOf } from "./places.js";

const LONGEST = 400;
const read = new WeakMap<Source, { lines: string[]; words: string; starts: number[] }>();

/** Finds a quote in the first source that holds it, allowing for spacing, case, markup and an ellipsis. */
export function locate(sources: readonly Source[], quote: string): Citation | undefined {
  const pieces = quote
    .split(/\.{3}|…/)
    .map(withSymbols)
    .filter(Boolean);
  if (pieces.join("").length < 3) return undefined;
  const longest = pieces.reduce((most, piece) => (piece.length > most.length ? piece : most));
  for (const source of sources.filter(({ kind }) => kind !== "file")) {
    const { lines, words, starts } = wordsIn(source);
    const found = pieces.map((piece) => words.indexOf(` ${piece} `));
    if (found.includes(-1)) continue;
    const line = starts.findLastIndex((start) => start <= (found[pieces.indexOf(longest)] ?? 0));
    const isQuotedFigure = (cell: string): boolean =>
      /^[^\p{L}]*\d[^\p{L}]*$/u.test(cell) && ` ${pieces.join(" ")} `.includes(` ${withSymbols(cell)} `);
    return cite(source, lines, line, quote, isQuotedFigure);
  }
  return undefined;
}

export function cite(
  source: Source,
  lines: readonly string[],
  line: number,
  passage: string,
  isWanted: (cell: string) => boolean,
): Citation {
  const text = passage.replace(/\s+/g, " ").trim();
  return {
    source: source.name,
    place: placeOf(lines, line, isWanted),
    passage: text.length > LONGEST ? `${text.slice(0, LONGEST)}…` : text,
  };
}

export function describeCitation({ source, place, passage }: Citation): string {
  return `“${passage}” (${source}, ${place})`;
}

/** Two quotes may differ only in a currency or a sign. */
function withSymbols(text: string): string {
  return comparable(
    text.replace(/[$€£¥<>](?= ?\d)|(?<=\d ?)[€%]|(?<=\S )[-−](?=\d)/g, (symbol) => ` s${symbol.charCodeAt(0)} `),
  );
}

function wordsIn(source: Source): NonNullable<ReturnType<typeof read.get>> {
  const known = read.get(source);
  if (known) return known;
  const lines = source.text.split(/\r\n?|\n/);
  let words = " ";
  const starts = lines.map((line) => {
    const [start, own] = [words.length - 1, withSymbols(line)];
    if (own) words += `${own} `;
    return start;
  });
  read.set(source, { lines, words, starts });
  return { lines, words, starts };
}
