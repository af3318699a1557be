import type { Element } from "@xmldom/xmldom";
import { similarity } from "../../document/plain-text.js";
import { ancestor, descendants, insertAfter, textOf } from "../../document/word/xml.js";
import { align, type Pair } from "../align.js";
import { type Block, type Paragraph, plain, textsOf } from "../blocks.js";
import { editTable, keyOf } from "./edit-table.js";
import { editText, type Tools } from "./edit-text.js";
import { newParagraph, roleOf, typedIn, usualParagraphs } from "./new-paragraph.js";
import type { Original } from "./original.js";
import { makeTable } from "./tables.js";

/** A block that differs, and the element that shows it. */
export interface Edit extends Pair<Block> {
  element: Element;
}

/** Two paragraphs with less than this share of their words in common read better as one removed and one added. */
const REWORDED = 0.35;

const blockKey = (block: Block): string => `${roleOf(block)} ${keyOf(textsOf(block))}`;

/** Turns the author's file into `refined` by tracked changes. */
export function placeEdits(tools: Tools, original: Original, refined: Block[]): Edit[] {
  const { writer, tracker } = tools;
  const { file, paragraphsOf } = original;
  const pairs = pairBlocks(original.blocks, refined);
  const uses = new Map<number, number>();
  for (const at of original.blocks.flatMap(textsOf).flatMap(({ sources }) => sources))
    uses.set(at, (uses.get(at) ?? 0) + 1);
  const isPart = (block: Block): boolean =>
    textsOf(block).some(({ sources }) => sources.some((at) => uses.get(at) !== 1));
  const elementsOf = (block: Block): Element[] => {
    const paragraphs = textsOf(block).flatMap(paragraphsOf);
    return block.kind === "table" ? [ancestor(paragraphs[0], "w:tbl") ?? []].flat() : paragraphs;
  };

  // What moves unchanged is copied, so that it keeps its look and its pictures.
  const leaving = new Map(
    pairs.flatMap(({ before, after }) =>
      before && !after && !isPart(before) ? [[blockKey(before), before] as const] : [],
    ),
  );
  const copies = new Map<Block, Element[]>();
  const lists = new Map<object | undefined, Element | undefined>();
  const moved = new Set<Block>();
  for (const { before, after } of pairs) {
    if (before && after?.kind === "item" && !after.footnote) lists.set(after.list, elementsOf(before)[0]);
    const twin = after && !before ? leaving.get(blockKey(after)) : undefined;
    if (!after || !twin || textsOf(twin).some(({ footnote }) => footnote) || elementsOf(twin).length === 0) continue;
    copies.set(
      after,
      elementsOf(twin).map((each) => tracker.duplicate(each)),
    );
    moved.add(twin);
    if (after.kind === "item" && !lists.has(after.list)) lists.set(after.list, elementsOf(twin)[0]);
  }
  const usual = usualParagraphs(original);
  const tables = original.blocks.filter(({ kind }) => kind === "table").flatMap(elementsOf);
  // New blocks are made first, while their models are as the author left them.
  let table = tables[0];
  for (const { before, after } of pairs) {
    if (before?.kind === "table") table = elementsOf(before)[0] ?? table;
    if (before || !after) continue;
    const copied = copies.get(after);
    if (copied) for (const text of textsOf(after)) writer.noteOn(text, copied);
    else if (after.kind === "table") copies.set(after, [makeTable(writer, after, table)]);
    else if (!after.footnote) {
      const model = (after.list && lists.get(after.list)) || usual.get(roleOf(after));
      copies.set(after, [newParagraph(writer, original, after, model, usual.get("text  true"))]);
    }
  }

  const editParagraph = (before: Paragraph, after: Paragraph | undefined, paragraphs: Element[]): Element[] => {
    const bare = ({ spans }: Paragraph): Paragraph["spans"] => typedIn(original, paragraphs[0], spans);
    const changed = editText(tools, paragraphs, bare(before), after ? bare(after) : []);
    writer.noteOn(after, paragraphs);
    return changed ? paragraphs : [];
  };
  const going = new Set(
    pairs.flatMap(({ before, after }) => (before && !after && !isPart(before) ? elementsOf(before) : [])),
  );
  for (const spacer of [...going].flatMap((element) => spacersAfter(element, going)))
    tracker.deleteWhole(spacer, false);
  const edits: Edit[] = [];
  let previous: Element | undefined;
  const append = (element: Element): void => {
    tracker.insertWhole(element);
    if (previous) insertAfter(previous, element);
    else file.body.insertBefore(element, file.body.firstChild);
    previous = element;
  };
  for (const pair of pairs) {
    const { before, after } = pair;
    const elements = before ? elementsOf(before) : ((after && copies.get(after)) ?? []);
    let changed = elements;
    if (!before) {
      if (after?.kind === "heading") previous = outsideBox(previous);
      for (const element of elements) {
        // Word joins two tables that touch, and a table cannot end a cell or the body.
        if (element.nodeName === "w:tbl" && previous?.nodeName === "w:tbl") append(file.make("w:p"));
        append(element);
        if (element.nodeName === "w:tbl") append(file.make("w:p"));
      }
    } else if (!after && !isPart(before)) for (const each of elements) tracker.deleteWhole(each, moved.has(before));
    else if (before.kind !== "table" && after?.kind !== "table") changed = editParagraph(before, after, elements);
    else if (before.kind === "table" && after?.kind === "table" && elements[0])
      changed = editTable(tools, original, elements[0], before, after);
    if (before && ancestor(elements[0], "w:body")) previous = elements.at(-1);
    if (changed[0]) edits.push({ ...pair, element: changed[0] });
  }
  return edits;
}

/** A footnote is paired with itself, however much was rewritten and wherever it stands. */
function pairBlocks(before: readonly Block[], after: readonly Block[]): Pair<Block>[] {
  const noteOf = (block: Block): string | undefined => (block.kind === "table" ? undefined : block.footnote);
  const kept = new Set(after.map(noteOf));
  const notes = new Set(before.map(noteOf).filter((note) => note && kept.has(note)));
  const body = (blocks: readonly Block[]): Block[] => blocks.filter((block) => !notes.has(noteOf(block)));
  return [
    ...align(body(before), body(after), blockKey, likeness),
    ...[...notes].flatMap((note) => {
      const own = (blocks: readonly Block[]): Block[] => blocks.filter((block) => noteOf(block) === note);
      return align(own(before), own(after), blockKey, (old, fresh) => 1 + likeness(old, fresh));
    }),
  ];
}

function likeness(before: Block, after: Block): number {
  if (roleOf(before) !== roleOf(after)) return 0;
  const textOfBlock = (block: Block): string => textsOf(block).map(plain).join(" ");
  const share = similarity(textOfBlock(before), textOfBlock(after));
  if (before.kind === "table" && after.kind === "table" && keyOf(before.rows[0] ?? []) === keyOf(after.rows[0] ?? []))
    return share + 1;
  return share >= REWORDED || textOfBlock(after).startsWith(textOfBlock(before)) ? share : 0;
}

/** The blank lines and page breaks inside a stretch that goes, which would be left as empty pages. */
function spacersAfter(element: Element, going: ReadonlySet<Element>): Element[] {
  const spacers: Element[] = [];
  for (let next = element.nextSibling as Element | null; next; next = next.nextSibling as Element | null) {
    if (going.has(next)) return spacers;
    if (/^(#text|w:bookmark)/.test(next.nodeName)) continue;
    if (next.nodeName !== "w:p" || textOf(next).trim()) break;
    spacers.push(next);
  }
  return [];
}

/** A new section does not belong in the box or content control that the last one ended with. */
function outsideBox(element: Element | undefined): Element | undefined {
  const box = ancestor(element, "w:tbl", "w:sdt");
  const last = descendants(box, "w:p").findLast((each) => each === element || textOf(each).trim());
  return box && last === element ? outsideBox(box) : element;
}
