import type { Element } from "@xmldom/xmldom";
import { convertWordFile } from "../../document/docx-to-markdown.js";
import { type Numbered, readNumbering } from "../../document/word/numbering.js";
import { Styles } from "../../document/word/styles.js";
import { WordFile } from "../../document/word/word-file.js";
import { ancestor, descendants, textOf } from "../../document/word/xml.js";
import { type Block, readBlocks, textsOf } from "../blocks.js";
import type { Text } from "../spans.js";
import { NOTE_MARK } from "./pieces.js";

/** The author's file, and its text as the crew read it, with the way back from that text to the file. */
export interface Original {
  file: WordFile;
  styles: Styles;
  numbering: Map<Element, Numbered>;
  blocks: Block[];
  /** The paragraphs that a text was read from. None for a text box, which a file holds twice. */
  paragraphsOf(text: Text): Element[];
}

/** Converts a copy in which each paragraph ends in its own number, so that no match rests on a guess. */
export async function readOriginal(bytes: Uint8Array, name: string): Promise<Original> {
  const [file, signed] = [WordFile.open(bytes, name, true), WordFile.open(bytes, name)];
  const all = (each: WordFile): Element[] => each.stories.flatMap((story) => descendants(story, "w:p"));
  for (const [index, paragraph] of all(signed).entries()) {
    const isRule = /^\s*([-*_=]\s*){3,}$/.test(textOf(paragraph));
    const hasContent = textOf(paragraph).trim() || descendants(paragraph, "a:blip").length > 0;
    if (ancestor(paragraph, "w:tc") || (hasContent && !isRule))
      paragraph.appendChild(signed.run(` \ufdd4${index}\ufdd5`));
  }
  const blocks = withNoteMarks(readBlocks((await convertWordFile(signed, name)).markdown, false));
  const paragraphs = all(file);
  // Line breaks can make several blocks of one paragraph, of which only the last has its number.
  for (const [index, block] of [...blocks.entries()].reverse()) {
    const next = blocks[index + 1];
    if (block.kind === "table" || block.kind === "rule" || block.sources.length > 0 || !next || next.kind === "table")
      continue;
    if (descendants(paragraphs[next.sources[0] ?? -1], "w:br").length > 0) block.sources = next.sources.slice(0, 1);
  }
  const styles = new Styles(file);
  const paragraphsOf = ({ sources }: Text): Element[] =>
    sources.flatMap((at) => paragraphs[at] ?? []).filter((each) => !ancestor(each, "w:txbxContent"));
  return { file, styles, numbering: readNumbering(file, styles), blocks, paragraphsOf };
}

/** The import writes a footnote as two links. Word draws those itself. */
export function withNoteMarks(blocks: Block[]): Block[] {
  for (const text of blocks.flatMap(textsOf)) {
    text.footnote = text.spans.find(({ link }) => /^#(foot|end)note-ref-/.test(link ?? ""))?.link;
    text.spans = text.spans
      .filter(({ link }) => !/^#(foot|end)note-ref-/.test(link ?? ""))
      .map((span) => (/^#(foot|end)note-\d+$/.test(span.link ?? "") ? { ...span, text: NOTE_MARK } : span));
    const last = text.spans.at(-1);
    if (last) last.text = last.text.trimEnd();
  }
  // Only a note's last paragraph has the link.
  for (const [index, block] of [...blocks.entries()].reverse()) {
    const previous = blocks[index - 1];
    if (block.kind === "text" && block.level > 0 && previous && previous.kind !== "table")
      previous.footnote ??= block.footnote;
  }
  return blocks;
}
