import type { Element } from "@xmldom/xmldom";
import type { Styles } from "../../document/word/styles.js";
import { ancestor, child, children } from "../../document/word/xml.js";
import type { Span } from "../spans.js";
import { cutAt, type Piece, piecesOf } from "./pieces.js";
import type { Tracker } from "./tracker.js";
import { hunksBetween, locateWords, sliceSpans, wordsIn } from "./word-diff.js";
import type { Writer } from "./writer.js";

export interface Tools {
  writer: Writer;
  tracker: Tracker;
  styles: Styles;
}

/** Makes the change from `before` to `after`, word by word, in the paragraphs from which `before` was read. */
export function editText(
  tools: Tools,
  paragraphs: readonly Element[],
  before: readonly Span[],
  after: readonly Span[],
): boolean {
  const [old, fresh] = [wordsIn(before), wordsIn(after)];
  const hunks = hunksBetween(old, fresh);
  if (hunks.length === 0 || paragraphs.length === 0) return false;
  const pieces = piecesOf(paragraphs, tools.styles);
  const places = locateWords(old, wordsIn(pieces));
  for (const { from, to, newFrom, newTo } of hunks) {
    const gone = old.slice(from, to).flatMap((word) => places.get(word) ?? []);
    const [previous, next] = [
      old.slice(0, to).findLast((word) => places.has(word)),
      old.find((word) => places.has(word)),
    ];
    const offset = (previous && places.get(previous)?.end) ?? (next && places.get(next)?.start) ?? 0;
    // Only the ends of a stretch of words need a cut.
    for (const [at, word] of gone.entries()) {
      if (gone[at - 1]?.end !== word.start) cutAt(pieces, word.start);
      if (gone[at + 1]?.start !== word.end) cutAt(pieces, word.end);
    }
    cutAt(pieces, offset);
    const covered = new Set(
      gone.flatMap(({ start, text }) => Array.from({ length: text.length }, (_, at) => start + at)),
    );
    const deleted = pieces.filter(({ start, text }) => covered.has(start) && covered.has(start + text.length - 1));
    for (const { run, paragraph } of deleted) {
      const joined = paragraphs[paragraphs.indexOf(paragraph) - 1];
      if (run) tools.tracker.deleteRun(run);
      else if (joined) tools.tracker.markEnd(joined, "w:del");
    }
    const spans = newFrom < newTo ? sliceSpans(after, fresh[newFrom]?.start ?? 0, fresh[newTo - 1]?.end) : [];
    const place = pieces.findLast(({ start }) => start < offset) ?? (pieces[0] as Piece);
    const model = deleted.find(({ run }) => run)?.run ?? place.run ?? pieces.find(({ run }) => run)?.run;
    if (spans.length > 0) insert(tools, place, spans, model);
  }
  return true;
}

function insert({ writer, tracker, styles }: Tools, place: Piece, spans: Span[], model: Element | undefined): void {
  const base = child(model, "w:rPr") ?? child(place.paragraph, "w:pPr", "w:rPr");
  // A style or font that strikes, raises or redraws the old words would do the same to the new.
  const isSpecial = model && (styles.isStruck(model) || styles.script(model) || styles.symbolFont(model));
  const previous = place.run && outsideLink(place.run);
  const isInLink = ancestor(previous, "w:hyperlink") !== undefined;
  const look = writer.file.make(
    "w:rPr",
    {},
    ...children(base)
      .filter(({ nodeName }) => !/^w:[biu](Cs)?$/.test(nodeName) && !(isSpecial && /^w:r(Style|Fonts)$/.test(nodeName)))
      .map((each) => each.cloneNode(true)),
  );
  const runs = spans.flatMap((span) => writer.runs({ ...span, link: isInLink ? undefined : span.link }, look));
  const insertion = tracker.inserted(runs);
  const first = children(place.paragraph).find(({ nodeName }) => nodeName !== "w:pPr") ?? null;
  if (previous) tracker.insertAfter(previous, insertion);
  else for (const each of insertion) place.paragraph.insertBefore(each, first);
}

/** What follows the last word of a link or a field is no part of it. */
function outsideLink(element: Element): Element {
  const [parent, next] = [element.parentNode as Element, element.nextSibling as Element | null];
  if (next) return child(next, "w:fldChar")?.getAttribute("w:fldCharType") === "end" ? next : element;
  return /^w:(del|hyperlink|fldSimple|smartTag)$/.test(parent.nodeName) ? outsideLink(parent) : element;
}
