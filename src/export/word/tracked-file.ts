import { comparable } from "../../document/plain-text.js";
import { slug } from "../../document/sections.js";
import type { Note } from "../../document/word/notes.js";
import { resolveChanges } from "../../document/word/revisions.js";
import { descendants, textOf } from "../../document/word/xml.js";
import type { Comment } from "../../ledger/comments.js";
import type { Change } from "../../ledger/types.js";
import { type Block, plain, readBlocks } from "../blocks.js";
import { rejectsToOriginal, unplacedEdits } from "./check-changes.js";
import { readOriginal, withNoteMarks } from "./original.js";
import { placeComments } from "./people-comments.js";
import { type Edit, placeEdits } from "./place-edits.js";
import { Tracker } from "./tracker.js";
import { Writer } from "./writer.js";

export interface Revision {
  /** The refined text. */
  markdown: string;
  changes: readonly Pick<Change, "section" | "title" | "was" | "description" | "rationale">[];
  /** The notes that concern no one passage. */
  general: readonly Note[];
  /** People's comments that the author's file does not hold. */
  comments?: readonly Comment[];
  date: string;
  /** Accept the changes, and leave out their reasons. */
  clean?: boolean;
}

/**
 * The author's file with a revision as tracked changes. `unplaced` names what accepting them all would not give.
 * Throws if rejecting them all would not give the author's text.
 */
export async function trackedWordFile(
  bytes: Uint8Array,
  name: string,
  { markdown, changes, general, comments = [], date: exact, clean }: Revision,
): Promise<{ bytes: Buffer; unplaced: string[]; warnings: string[] }> {
  const date = exact.replace(/\.\d+Z$/, "Z");
  const original = await readOriginal(bytes, name);
  const { file, styles } = original;
  const tracker = new Tracker(file, date);
  const writer = new Writer(file, (reference) => tracker.duplicateNote(reference));
  const refined = withNoteMarks(readBlocks(markdown));
  const edits = placeEdits({ writer, tracker, styles }, original, refined);
  const opening = descendants(file.body, "w:p")
    .filter((each) => textOf(each).trim())
    .slice(0, 1);
  for (const [note, edit] of clean ? [] : reasons(changes, edits, original.blocks, refined))
    writer.comments.cover(
      note,
      edit.element.nodeName === "w:p" ? [edit.element] : descendants(edit.element, "w:p").slice(0, 1),
    );
  for (const note of general) writer.comments.cover(note, opening);
  writer.comments.write(date);
  const warnings = placeComments(writer, comments);

  const tracked = file.save();
  if (!rejectsToOriginal(tracked, bytes, name))
    throw new Error("rejecting its changes would not give the original text");
  const unplaced = await unplacedEdits(tracked, refined, name);
  if (unplaced.length === 0 && !clean) return { bytes: tracked, unplaced, warnings };
  if (unplaced.length > 0) {
    writer.comments.cover(
      { kind: "remark", text: ["These edits could not be placed in this file:", ...unplaced].join("\n") },
      opening,
    );
    writer.comments.write(date);
  }
  if (clean) for (const story of file.stories) resolveChanges(story, "accept");
  return { bytes: file.save(), unplaced, warnings };
}

/** Each change's reason, with the first edit in its section. One that a later change undid has none. */
function reasons(
  changes: Revision["changes"],
  edits: readonly Edit[],
  before: Block[],
  after: Block[],
): [Note, Edit][] {
  const titles = new Set(changes.map(({ title }) => comparable(title)));
  const sections = new Map<Block | undefined, string>();
  for (const blocks of [before, after]) {
    let section = "preamble";
    for (const block of blocks) {
      const isBold =
        block.kind === "text" && block.spans.every(({ bold }) => bold) && titles.has(comparable(plain(block)));
      if (block.kind === "heading" || (block.kind !== "table" && isBold)) section = slug(plain(block));
      sections.set(block, section);
    }
  }
  const told = new Set<string>();
  return changes.flatMap(({ section, title, was, description, rationale }): [Note, Edit][] => {
    const ids = [section, slug(title), was];
    const edit =
      edits.find((each) => ids.includes(sections.get(each.after) ?? "")) ??
      edits.find((each) => ids.includes(sections.get(each.before) ?? ""));
    const text = [description, rationale && `Why: ${rationale}`].filter(Boolean).join("\n");
    if (!edit || told.has(section + text)) return [];
    told.add(section + text);
    return [[{ kind: "remark", text }, edit]];
  });
}
