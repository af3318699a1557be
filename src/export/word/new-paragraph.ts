import type { Element } from "@xmldom/xmldom";
import { ancestor, child, children, copy, remove, textOf } from "../../document/word/xml.js";
import { type Block, type Paragraph, plain } from "../blocks.js";
import type { Span } from "../spans.js";
import type { Original } from "./original.js";
import { sliceSpans } from "./word-diff.js";
import { lookOf, type Writer } from "./writer.js";

/** What makes two blocks the same kind of thing. */
export function roleOf(block: Block): string {
  if (block.kind === "table") return `table ${block.rows[0]?.length}`;
  return `${block.kind} ${block.kind === "heading" || block.kind === "item" ? block.level : ""} ${block.number === undefined}`;
}

/** The text without an opening number in the form of `label`, since Word draws that. Undefined if it has none. */
function withoutLabel(spans: readonly Span[], label: string): Span[] | undefined {
  const form = label
    .replace(/[^\p{L}\p{N} ]/gu, (sign) => `\\u{${sign.codePointAt(0)?.toString(16)}}`)
    .replace(/(?<![{\w])\d+|(?<![\\{\p{L}\d])(?:[ivxIVX]+|\p{L})(?![\p{L}{])/gu, "(?:\\d+|[ivxIVX]+|\\p{L})");
  const found = new RegExp(`^${form}(?:\\s|$)`, "u").exec(spans.map(({ text }) => text).join(""));
  return found ? sliceSpans(spans, found[0].length) : undefined;
}

/** The part of a text that is typed in that paragraph, which leaves out its automatic number. */
export function typedIn({ numbering }: Original, paragraph: Element | undefined, spans: Span[]): Span[] {
  const label = paragraph && numbering.get(paragraph)?.label;
  return (label && withoutLabel(spans, label)) || spans;
}

/** For each role, the author's paragraph whose look most of the text in that role has. */
export function usualParagraphs({ blocks, paragraphsOf, styles, numbering }: Original): Map<string, Element> {
  const totals = new Map<string, number>();
  const usual = new Map<string, { paragraph: Element; total: number }>();
  for (const block of blocks) {
    const [paragraph] = block.kind === "table" || block.footnote ? [] : paragraphsOf(block);
    if (!paragraph || block.kind === "table" || ancestor(paragraph, "w:tc")) continue;
    if (block.kind === "heading" && !styles.headingLevel(paragraph)) continue;
    if (block.kind === "item" && numbering.get(paragraph)?.label !== "") continue;
    if (block.kind === "text" && styles.value(paragraph, "w:pPr", "w:jc") === "center") continue;
    const { paragraph: properties, run } = lookOf(paragraph);
    const look = `${roleOf(block)} ${properties} ${run}`;
    const total = (totals.get(look) ?? 0) + plain(block).length;
    totals.set(look, total);
    if (total > (usual.get(roleOf(block))?.total ?? 0)) usual.set(roleOf(block), { paragraph, total });
  }
  return new Map([...usual].map(([role, { paragraph }]) => [role, paragraph]));
}

/** A paragraph that looks like `model`. Without one it gets a plain look, in the type of the author's `prose`. */
export function newParagraph(
  writer: Writer,
  { numbering }: Original,
  block: Paragraph,
  model?: Element,
  prose?: Element,
): Element {
  const isHeading = block.kind === "heading";
  if (!model)
    return writer.paragraph(block, { run: isHeading || block.kind === "code" ? undefined : lookOf(prose).run });
  const look = lookOf(model, isHeading);
  const label = numbering.get(model)?.label;
  if (block.kind === "item" && label === undefined) {
    // The author typed this list's marks.
    const mark = block.number === undefined ? textOf(model).trim()[0] : `${block.number}.`;
    return writer.text({ ...block, spans: [{ text: `${mark} ` }, ...block.spans] }, look);
  }
  const spans = label && block.number === undefined ? withoutLabel(block.spans, label) : block.spans;
  if (!spans && look.paragraph) look.paragraph = unnumbered(writer, look.paragraph);
  return writer.text({ ...block, spans: spans ?? block.spans }, look);
}

/** A number of its own would shift those after it, to which the text may refer. */
function unnumbered({ file }: Writer, properties: Element): Element {
  const changed = copy(properties);
  remove(child(changed, "w:numPr"));
  const next = children(changed).find(
    ({ nodeName }) => !/^w:(pStyle|keep\w+|pageBreakBefore|framePr|widowControl)$/.test(nodeName),
  );
  changed.insertBefore(file.make("w:numPr", {}, file.make("w:numId", { val: 0 })), next ?? null);
  return changed;
}
