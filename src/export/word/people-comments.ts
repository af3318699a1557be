import type { Element } from "@xmldom/xmldom";
import { coverage, wordsOf } from "../../document/plain-text.js";
import { Styles } from "../../document/word/styles.js";
import { descendants, textOf } from "../../document/word/xml.js";
import type { Comment } from "../../ledger/comments.js";
import { cutAt, piecesOf } from "./pieces.js";
import type { Writer } from "./writer.js";

/** The share of a quote's words that a paragraph must have kept, to count as its passage. */
const KEPT = 0.5;

/** Puts people's comments at their passages, under their names, after the others are written. Warns of those left out. */
export function placeComments({ file, comments: written }: Writer, comments: readonly Comment[]): string[] {
  if (comments.length === 0) return [];
  const styles = new Styles(file);
  const paragraphs = file.stories
    .flatMap((story) => descendants(story, "w:p"))
    .map((element) => ({ element, text: textOf(element), words: new Set(wordsOf(textOf(element))) }))
    .filter(({ words }) => words.size > 0);
  return comments.flatMap(({ author, text, quote }) => {
    const share = ({ words }: { words: Set<string> }): number => coverage(quote ?? "", words);
    const found =
      paragraphs.find((each) => each.text.includes(quote ?? "")) ??
      paragraphs.filter((each) => share(each) >= KEPT).sort((a, b) => share(b) - share(a))[0];
    if (!found)
      return `${author}'s comment “${text.slice(0, 60)}” is not in the Word file, since its passage has gone.`;
    written.cover({ kind: "remark", author, text }, runsOfQuote(found.element, quote, styles));
    // The next quote may cut these runs.
    written.write();
    return [];
  });
}

/** The whole paragraph, where the quote does not stand in it word for word. */
function runsOfQuote(paragraph: Element, quote: string | undefined, styles: Styles): Element[] {
  const pieces = piecesOf([paragraph], styles);
  const from = quote
    ? pieces
        .map(({ text }) => text)
        .join("")
        .indexOf(quote)
    : -1;
  if (!quote || from < 0) return [paragraph];
  const to = from + quote.length;
  for (const offset of [from, to]) cutAt(pieces, offset);
  return pieces.flatMap(({ run, start }) => (run && start >= from && start < to ? run : []));
}
