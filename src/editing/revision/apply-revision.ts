import type { Part } from "../../agents/reviser.js";
import type { Artifact } from "../../document/artifact.js";
import { openFenceOf, readLines } from "../../document/lines.js";
import { lineEndOf, withLineEnds } from "../../document/patch.js";
import { sectionAt, sectionsOf } from "../../document/sections.js";
import type { PendingDraft, Refusal } from "../../ledger/types.js";
import type { Block } from "./blocks.js";
import type { Piece } from "./plan-revision.js";
import { planRevision, RevisionError } from "./plan-revision.js";

export interface Applied {
  artifact: Artifact;
  notes: PendingDraft["notes"];
  refusals: Refusal[];
}

/** Makes the document that a reply describes. Kept blocks stay byte for byte. Throws a RevisionError. */
export function applyRevision(before: Artifact, blocks: readonly Block[], parts: readonly Part[]): Applied {
  const { pieces, refusals } = planRevision(before, blocks, parts);
  const spans = new Map<Piece, [from: number, to: number]>();
  const files = [...new Set([...Object.keys(before.files), ...pieces.map(({ file }) => file)])].flatMap((file) => {
    const [old, own] = [
      blocks.filter((block) => block.file === file),
      pieces.filter((piece) => piece.file === file && piece.text),
    ];
    if (own.length > 0) return [[file, join(before.files[file] ?? "", old, own, spans)]];
    if (file === before.main) throw new RevisionError(`It leaves ${file} empty.`);
    return old.length === 0 && file in before.files ? [[file, before.files[file]]] : [];
  });
  const artifact: Artifact = { ...before, files: Object.fromEntries(files) };
  const sections = sectionsOf(artifact);
  if (blocks[0]?.kind === "front" && sections[0]?.id !== "front-matter") {
    throw new RevisionError("The front matter must stay first, as YAML between two lines of three hyphens.");
  }
  const notes = pieces.flatMap((piece) => {
    const { part, file, replaces } = piece;
    if (!part) return [];
    const [from, to] = spans.get(piece) ?? [0, -1];
    const first = from > 0 ? sectionAt(sections, from, file) : undefined;
    const own = sections.filter(
      (each) => each === first || (each.file === file && each.line > from && each.line <= to),
    );
    const ids = [...own.map(({ id }) => id), ...replaces.map(({ section }) => section)];
    return [{ sections: [...new Set(ids)], description: part.change, rationale: part.reason, feedback: part.feedback }];
  });
  return { artifact, notes, refusals };
}

/** One file's text. `spans` gets the lines of each piece. */
function join(saved: string, blocks: Block[], pieces: Piece[], spans: Map<Piece, [number, number]>): string {
  const eol = lineEndOf(saved);
  const lineEnds = (text: string): number => text.match(/\r\n|\r|\n/g)?.length ?? 0;
  let text = saved.slice(0, blocks[0]?.start ?? 0);
  let line = 1 + lineEnds(text);
  for (const [index, piece] of pieces.entries()) {
    const { block } = piece;
    const next = pieces[index + 1];
    const own = block ? piece.text : withLineEnds(piece.text, eol);
    const adjoins =
      block &&
      next?.block?.file === block.file &&
      next.block.start === block.start + block.text.length + block.gap.length;
    // A fence that the author left open would swallow what now follows it.
    const open = next && !adjoins && block?.kind === "fence" ? openFenceOf(readLines(own)) : undefined;
    const gap = !next ? (blocks.at(-1)?.gap ?? eol) : adjoins ? block.gap : `${open ? eol + open : ""}${eol}${eol}`;
    spans.set(piece, [line, line + lineEnds(own)]);
    text += own + gap;
    line += lineEnds(own + gap);
  }
  return text;
}
