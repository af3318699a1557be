import type { Element } from "@xmldom/xmldom";
import type { WordFile } from "../../document/word/word-file.js";
import { child, children, copy } from "../../document/word/xml.js";
import type { Paragraph } from "../blocks.js";
import type { Span, Text } from "../spans.js";
import { Comments } from "./comments.js";
import { addList, monospace, styleId } from "./house-styles.js";
import { isEmbeddable, pictureRun } from "./picture.js";

/** The order that the schema demands. Any other property is not handed on to new text. */
const RUN_PROPERTIES =
  "rStyle rFonts b bCs i iCs caps smallCaps strike color spacing sz szCs highlight u shd vertAlign rtl lang"
    .split(" ")
    .map((name) => `w:${name}`);

/** The properties of a paragraph and of its text, taken from the author's own. */
export interface Look {
  paragraph?: Element;
  run?: Element;
}

/** Makes Word's elements from Markdown's blocks, and keeps track of where their comments belong. */
export class Writer {
  readonly comments: Comments;
  private readonly lists = new Map<object | undefined, number>();

  /** `onFootnote` is given each new reference to one of the file's footnotes. */
  constructor(
    readonly file: WordFile,
    private readonly onFootnote?: (reference: Element) => void,
  ) {
    this.comments = new Comments(file);
  }

  /** A link is a field, which unlike `w:hyperlink` can stand inside a tracked change. */
  runs(span: Span, base?: Element): Element[] {
    const { file } = this;
    if (span.picture && isEmbeddable(span.picture))
      return [pictureRun(file, span.picture, span.text.slice("(Picture: ".length, -1))];
    const [, kind, id] = /^#(footnote|endnote)-(\d+)$/.exec(span.link ?? "") ?? [];
    if (id && this.onFootnote) {
      const reference = file.make(`w:${kind}Reference`, { id });
      this.onFootnote(reference);
      return [
        file.make("w:r", {}, file.make("w:rPr", {}, file.make("w:vertAlign", { val: "superscript" })), reference),
      ];
    }
    const link = /^(https?|mailto):/i.test(span.link ?? "") ? span.link : undefined;
    const own = [
      span.code && monospace(file),
      span.bold && file.make("w:b"),
      span.italic && file.make("w:i"),
      span.strike && file.make("w:strike"),
      link !== undefined && file.make("w:color", { val: "0563C1" }),
      link !== undefined && file.make("w:u", { val: "single" }),
      span.highlight && file.make("w:highlight", { val: "yellow" }),
      // The white text of a dark header row could not be read on yellow.
      span.highlight && file.make("w:color", { val: "000000" }),
      span.script && file.make("w:vertAlign", { val: span.script }),
    ].filter((each) => typeof each === "object");
    const inherited = children(base).filter(
      (each) =>
        !/^w:(strike|vertAlign|highlight)$/.test(each.nodeName) &&
        !/link|reference/i.test(each.getAttribute("w:val") ?? ""),
    );
    const properties = RUN_PROPERTIES.flatMap(
      (name) => [...own, ...inherited].find((each) => each.nodeName === name) ?? [],
    );
    const run = file.run(span.text, file.make("w:rPr", {}, ...properties.map((each) => copy(each))));
    const mark = (fldCharType: string): Element => file.make("w:r", {}, file.make("w:fldChar", { fldCharType }));
    const code = file.make("w:instrText", { "xml:space": "preserve" }, ` HYPERLINK "${link}" `);
    const runs = link ? [mark("begin"), file.make("w:r", {}, code), mark("separate"), run, mark("end")] : [run];
    if (span.note) this.comments.cover(span.note, runs);
    return runs;
  }

  paragraph(block: Paragraph, look: Look = {}): Element {
    const bare = block.kind === "code" ? block.spans.map((span) => ({ ...span, code: false })) : block.spans;
    return this.text({ ...block, spans: bare }, { ...look, paragraph: look.paragraph ?? this.properties(block) });
  }

  text({ spans, notes }: Text, { paragraph, run }: Look): Element {
    const properties = paragraph && copy(paragraph, false);
    for (const each of children(paragraph)) {
      if (!/^w:(rPr|sectPr|pPrChange|pageBreakBefore|framePr)$/.test(each.nodeName))
        properties?.appendChild(copy(each));
    }
    const element = this.file.make("w:p", {}, properties, ...spans.flatMap((span) => this.runs(span, run)));
    for (const note of notes) this.comments.cover(note, [element]);
    return element;
  }

  /** Attaches a text's notes to paragraphs that are already there. */
  noteOn(text: Text | undefined, elements: readonly Element[]): void {
    for (const note of text?.notes ?? []) this.comments.cover(note, elements);
  }

  private properties({ kind, level, list, number }: Paragraph): Element {
    const { file } = this;
    const make = file.make.bind(file);
    if (kind === "rule")
      return make("w:pPr", {}, make("w:pBdr", {}, make("w:bottom", { val: "single", sz: 6, color: "BFBFBF" })));
    if (kind === "text") return make("w:pPr", {}, level > 0 && make("w:ind", { left: 720 * level }));
    if (kind !== "item") {
      const name = kind === "heading" ? (`heading ${level}` as const) : kind === "quote" ? "Quote" : "Source Code";
      return make("w:pPr", {}, make("w:pStyle", { val: styleId(file, name) }));
    }
    // Bullets can all share one list.
    const key = number === undefined ? undefined : list;
    if (!this.lists.has(key)) this.lists.set(key, addList(file, number));
    const place = [make("w:ilvl", { val: Math.min(level - 1, 8) }), make("w:numId", { val: this.lists.get(key) })];
    return make("w:pPr", {}, make("w:numPr", {}, ...place), make("w:spacing", { after: 60 }));
  }
}

/** How most of a paragraph looks, without the emphasis that Markdown would state. */
export function lookOf(paragraph: Element | undefined, keepEmphasis = false): Look {
  const longest = children(paragraph, "w:r").sort(
    (a, b) => (b.textContent?.length ?? 0) - (a.textContent?.length ?? 0),
  )[0];
  const found = child(longest, "w:rPr");
  const run = found && copy(found);
  for (const each of keepEmphasis ? [] : children(run))
    if (/^w:([bi](Cs)?|u)$/.test(each.nodeName)) run?.removeChild(each);
  return { paragraph: child(paragraph, "w:pPr"), run };
}
