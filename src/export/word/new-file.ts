import type { Note } from "../../document/word/notes.js";
import { WordFile } from "../../document/word/word-file.js";
import { children } from "../../document/word/xml.js";
import type { Comment } from "../../ledger/comments.js";
import { plural } from "../../report/plural.js";
import { readBlocks, textsOf } from "../blocks.js";
import { addDefaults } from "./house-styles.js";
import { placeComments } from "./people-comments.js";
import { isEmbeddable } from "./picture.js";
import { makeTable } from "./tables.js";
import { Writer } from "./writer.js";

/** A new Word file. `general` are the notes that concern no one passage, and go on the first paragraph. */
export function newWordFile(
  markdown: string,
  general: readonly Note[],
  comments: readonly Comment[],
): { bytes: Buffer; warnings: string[] } {
  const file = WordFile.blank();
  addDefaults(file);
  const writer = new Writer(file);
  const [section] = children(file.body);
  if (section) file.body.removeChild(section);
  const blocks = readBlocks(markdown);
  for (const [index, block] of blocks.entries()) {
    file.body.appendChild(block.kind === "table" ? makeTable(writer, block) : writer.paragraph(block));
    if (block.kind === "table" && blocks[index + 1]?.kind !== "heading") file.body.appendChild(file.make("w:p"));
  }
  if (blocks.length === 0) file.body.appendChild(file.make("w:p"));
  for (const note of general) writer.comments.cover(note, children(file.body).slice(0, 1));
  if (section) file.body.appendChild(section);
  writer.comments.write();
  const pictures = blocks
    .flatMap(textsOf)
    .flatMap(({ spans }) => spans.filter(({ picture }) => picture && !isEmbeddable(picture)));
  const warnings = placeComments(writer, comments);
  if (pictures.length > 0)
    warnings.push(`The Word file has only the description of ${plural(pictures.length, "picture")}.`);
  return { bytes: file.save(), warnings };
}
