import type { Element } from "@xmldom/xmldom";
import { equationText } from "../../document/word/equation.js";
import type { Styles } from "../../document/word/styles.js";
import { child, children, copy, insertAfter } from "../../document/word/xml.js";
import { runsOf } from "./tracker.js";

/** Stands in a text for a reference to a footnote or an endnote. */
export const NOTE_MARK = "\ufffc";
const SHOWN: Record<string, string> = {
  "w:tab": "\t",
  "w:br": "\n",
  "w:noBreakHyphen": "\u2011",
  "w:softHyphen": "\u00ad",
  "w:footnoteReference": NOTE_MARK,
  "w:endnoteReference": NOTE_MARK,
};

/** A run that holds one thing, with its place in the text. One without a run is the start of a paragraph. */
export interface Piece {
  paragraph: Element;
  run?: Element;
  text: string;
  start: number;
}

/** The visible text of some paragraphs. Runs that hold several things are split, which changes nothing on the page. */
export function piecesOf(paragraphs: readonly Element[], styles: Styles): Piece[] {
  const pieces: Piece[] = [];
  let start = 0;
  const add = (paragraph: Element, text: string, run?: Element): void => {
    pieces.push({ paragraph, run, text, start });
    start += text.length;
  };
  for (const paragraph of paragraphs) {
    add(paragraph, pieces.length > 0 ? "\n" : "");
    for (const run of runsOf(paragraph).filter((each) => !styles.isHidden(each))) {
      if (run.nodeName === "m:oMath") add(paragraph, equationText(run), run);
      else for (const part of splitRun(run)) if (shownBy(part)) add(paragraph, shownBy(part), part);
    }
  }
  return pieces;
}

/** Makes a piece begin at that place, if it falls inside plain text. */
export function cutAt(pieces: Piece[], offset: number): void {
  const index = pieces.findIndex(({ start, text }) => start < offset && offset < start + text.length);
  const piece = pieces[index];
  if (!piece?.run || !child(piece.run, "w:t")) return;
  const rest = { ...piece, run: copy(piece.run), text: piece.text.slice(offset - piece.start), start: offset };
  piece.text = piece.text.slice(0, offset - piece.start);
  for (const { run, text } of [piece, rest]) {
    const element = child(run, "w:t") as Element;
    element.textContent = text;
    element.setAttribute("xml:space", "preserve");
  }
  insertAfter(piece.run, rest.run);
  pieces.splice(index + 1, 0, rest);
}

function contentOf(run: Element): Element[] {
  return children(run).filter((each) => each.nodeName !== "w:rPr");
}

function splitRun(run: Element): Element[] {
  const properties = child(run, "w:rPr");
  const others = contentOf(run)
    .slice(1)
    .map((content) => {
      const part = copy(run, false);
      if (properties) part.appendChild(copy(properties));
      part.appendChild(content);
      return part;
    });
  insertAfter(run, ...others);
  return [run, ...others];
}

function shownBy(run: Element): string {
  const [content] = contentOf(run);
  if (!content || content.getAttribute("w:type") === "page") return "";
  if (content.nodeName === "w:sym") return "\ufffd";
  return content.nodeName === "w:t" ? (content.textContent ?? "") : (SHOWN[content.nodeName] ?? "");
}
