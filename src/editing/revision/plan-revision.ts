import type { Part } from "../../agents/reviser.js";
import type { Artifact } from "../../document/artifact.js";
import { canAddFile } from "../../document/artifact.js";
import { readLines } from "../../document/lines.js";
import { lineEndOf, withLineEnds } from "../../document/patch.js";
import { coverage, wordsOf } from "../../document/plain-text.js";
import { isCodeFile } from "../../document/target.js";
import type { Refusal } from "../../ledger/types.js";
import type { Block } from "./blocks.js";

/** A reply that cannot be applied. The message is for the model. */
export class RevisionError extends Error {}

/** A stretch of the new document. `block` is set where it is an earlier block, as it was or with words swapped. */
export interface Piece {
  file: string;
  text: string;
  block?: Block;
  replaces: Block[];
  /** The part that made it, unless it is simply kept. */
  part?: Extract<Part, { reason: string }>;
}

export interface RevisionPlan {
  pieces: Piece[];
  /** What the reply tried to do to locked sections. */
  refusals: Refusal[];
}

/** A block with this share of its words in the new text was rewritten there. */
const REWRITTEN = 0.8;

/** Puts a reply's parts in order. No block is lost by being left out, and a locked one is kept whatever the reply says. */
export function planRevision(artifact: Artifact, blocks: readonly Block[], parts: readonly Part[]): RevisionPlan {
  const pieces: Piece[] = [];
  const refusals: Refusal[] = [];
  const placed = new Map<Block, Piece>();
  const named = (list: string): Block[] => blocksNamed(blocks, list);
  const newFiles = { ...artifact, files: { ...artifact.files } };
  let file = artifact.main;
  const place = (block: Block, text = block.text, part?: Piece["part"]): void => {
    const piece = placed.get(block) ?? { file, text, block, replaces: [], part };
    if (!placed.has(block)) pieces.push(piece);
    else if (text !== block.text && !piece.part) Object.assign(piece, { text, part });
    placed.set(block, piece);
  };
  const refuse = (block: Block): void => {
    refusals.push({ section: block.section, reason: "The section is locked." });
    place(block);
  };
  // A reply that never says which file it is in leaves each block in its own.
  const namesFiles = parts.some((part) => "file" in part);
  const enter = (block: Block | undefined): void => {
    if (block && (!namesFiles || block.locked)) file = block.file;
  };

  // A range that is kept often spans a block which another part replaces or moves. That part is the more exact.
  const elsewhere = new Set(
    parts.flatMap((part) =>
      named("cut" in part ? part.cut : "move" in part ? part.move : "text" in part ? part.replaces : ""),
    ),
  );

  for (const part of parts) {
    if ("file" in part) {
      file = part.file;
      if (!Object.hasOwn(newFiles.files, file) && !canAddFile(newFiles, file))
        throw new RevisionError(`“${file}” cannot be a file here.`);
      newFiles.files[file] ??= "";
    } else if ("keep" in part) {
      for (const block of named(part.keep).filter((each) => each.locked || !elsewhere.has(each))) {
        enter(block);
        place(block);
      }
    } else if ("move" in part) {
      for (const block of named(part.move)) {
        enter(block);
        place(block, block.text, part);
      }
    } else if ("edit" in part) {
      for (const [block, text] of swapped(named(part.edit), part)) {
        enter(block);
        if (block.locked && text !== block.text) refuse(block);
        else place(block, text, text === block.text ? undefined : part);
      }
    } else {
      const replaced = named("cut" in part ? part.cut : part.replaces);
      const replaces = replaced.filter((block) => !block.locked);
      enter(replaced[0]);
      const text = "text" in part ? tidy(part.text, file) : "";
      if (replaced.length === 0 || replaces.length > 0) pieces.push({ file, text, replaces, part });
      replaced.filter((block) => block.locked).forEach(refuse);
    }
  }
  const isSparse = !parts.some((part) => "keep" in part);
  return { pieces: withLocksClosed(withOmitted(pieces, blocks, isSparse), blocks), refusals };
}

/** Reads a list such as "b1-b14, b17". */
function blocksNamed(blocks: readonly Block[], list: string): Block[] {
  return list
    .split(",")
    .map((range) => range.trim())
    .filter(Boolean)
    .flatMap((range) => {
      const [, from, to = from] = /^b(\d+)(?: ?[-–] ?b?(\d+))?$/.exec(range) ?? [];
      const [first, last] = [Number(from), Number(to)];
      if (first >= 1 && first <= last && last <= blocks.length) return blocks.slice(first - 1, last);
      throw new RevisionError(
        `“${range}” names no blocks. ${blocks.length > 0 ? `They run from b1 to b${blocks.length}.` : "There are none."}`,
      );
    });
}

function swapped(blocks: Block[], { edit, swaps }: Extract<Part, { edit: string }>): [Block, string][] {
  let texts = blocks.map(({ text }) => text);
  for (const { find, replace } of swaps) {
    // A model cannot see which spaces, line ends and quotation marks a text has.
    const source = find
      .replace(/[.*+?^${}()|[\]\\]/g, "\\$&")
      .replace(/\s+/g, "\\s+")
      .replace(/['‘’]/g, "['‘’]")
      .replace(/["“”]/g, '["“”]');
    const pattern = new RegExp(source, "g");
    if (!texts.some((text) => text.search(pattern) >= 0)) throw new RevisionError(`${edit} does not hold “${find}”.`);
    texts = texts.map((text) =>
      text.replace(pattern, () => withLineEnds(replace, lineEndOf(text + (blocks[0]?.gap ?? "")))),
    );
  }
  return blocks.map((block, index) => [block, texts[index] ?? ""]);
}

function tidy(text: string, file: string): string {
  const plain = text
    .replace(/\r\n?/g, "\n")
    .replace(/^@@ (?:b\d+|file ).*\n?/gm, "")
    .replace(/^\s*\n/, "")
    .trimEnd();
  if (isCodeFile({ kind: "file", path: file })) return plain;
  if (readLines(`${plain}\n\n# end`).at(-1)?.kind !== "heading") {
    throw new RevisionError(`The text that starts “${plain.slice(0, 40)}” leaves a code block or a comment open.`);
  }
  return plain.replace(/^(\[proposed below:.*\])[ \t]*\n(?=.)/gim, "$1\n\n");
}

/** Puts each block that the reply does not mention after the one before it, unless new text has taken its place. */
function withOmitted(pieces: Piece[], blocks: readonly Block[], isSparse: boolean): Piece[] {
  const holders = new Map(pieces.flatMap((piece) => piece.replaces.map((block) => [block, piece] as const)));
  for (const piece of pieces) if (piece.block) holders.set(piece.block, piece);
  const written = pieces
    .filter((piece) => !piece.block)
    .map(({ text }) => text)
    .join("\n\n");
  const [words, hasHeadings] = [new Set(wordsOf(written)), readLines(written).some((line) => line.heading)];
  const isOmitted = (block: Block | undefined): boolean =>
    block !== undefined && !holders.has(block) && (block.locked || isSparse || coverage(block.text, words) < REWRITTEN);
  const after = new Map<Piece | undefined, Piece[]>();
  let holder: Piece | undefined;
  for (const [index, block] of blocks.entries()) {
    if (block.file !== blocks[index - 1]?.file) holder = undefined;
    if (holders.get(block)?.file === block.file) holder = holders.get(block);
    const isFrame = (block.kind === "heading" || block.kind === "rule") && !block.locked && !isSparse;
    const stays = isFrame ? !holders.has(block) && (!hasHeadings || isOmitted(blocks[index + 1])) : isOmitted(block);
    if (!stays) continue;
    if (!after.has(holder)) after.set(holder, []);
    after.get(holder)?.push({ file: block.file, text: block.text, block, replaces: [] });
  }
  return [...(after.get(undefined) ?? []), ...pieces.flatMap((piece) => [piece, ...(after.get(piece) ?? [])])];
}

/** Text that follows a locked section with no heading would join it, so the heading that stood there comes back. */
function withLocksClosed(pieces: Piece[], blocks: readonly Block[]): Piece[] {
  return pieces.flatMap((piece, index) => {
    const heading = piece.block?.locked ? blocks[blocks.indexOf(piece.block) + 1] : undefined;
    if (heading?.kind !== "heading" || pieces.some(({ block }) => block === heading)) return piece;
    const next = pieces.slice(index + 1).find(({ text }) => text);
    const joins = next?.file === piece.file && readLines(next.text)[0]?.kind !== "heading";
    return joins ? [piece, { file: piece.file, text: heading.text, block: heading, replaces: [] }] : piece;
  });
}
