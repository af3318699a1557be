import type { Artifact } from "../../document/artifact.js";
import type { LineKind } from "../../document/lines.js";
import { readLines } from "../../document/lines.js";
import { sectionAt, sectionsOf } from "../../document/sections.js";
import { isCodeFile } from "../../document/target.js";

/** What a revision keeps or replaces whole: a heading, paragraph, list, table or fence; a locked section; a script. */
export interface Block {
  /** `b1`, `b2`… in reading order, through all the files. */
  id: string;
  file: string;
  /** As saved, without its last line end. */
  text: string;
  /** Where it starts in its file, and what stands between it and the next. */
  start: number;
  gap: string;
  section: string;
  kind: LineKind;
  locked: boolean;
}

const unlocked = new WeakMap<Artifact, Block[]>();

/** `locked` holds section ids. The result is shared: do not change it. */
export function blocksOf(artifact: Artifact, locked: ReadonlySet<string> = new Set()): Block[] {
  if (locked.size > 0) return split(artifact, locked);
  const blocks = unlocked.get(artifact) ?? split(artifact, locked);
  unlocked.set(artifact, blocks);
  return blocks;
}

function split(artifact: Artifact, locked: ReadonlySet<string>): Block[] {
  const sections = sectionsOf(artifact);
  const paths = [artifact.main, ...Object.keys(artifact.files).filter((path) => path !== artifact.main)];
  let count = 0;
  return paths.flatMap((file) => {
    const text = artifact.files[file] ?? "";
    const isWhole = file !== artifact.main && isCodeFile({ kind: "file", path: file });
    const heads: Pick<Block, "start" | "section" | "kind" | "locked">[] = [];
    let offset = 0;
    for (const { raw, kind, starts, number } of readLines(text)) {
      if (kind !== "blank" && (heads.length === 0 || (starts && !isWhole))) {
        const section = sectionAt(sections, number, file)?.id ?? "";
        const head = {
          start: offset + Number(raw.startsWith("\ufeff")),
          section,
          kind: isWhole ? "code" : kind,
          locked: locked.has(section),
        } as const;
        if (!(head.locked && heads.at(-1)?.locked)) heads.push(head);
      }
      offset += raw.length;
    }
    return heads.map((head, index) => {
      const span = text.slice(head.start, heads[index + 1]?.start);
      const end = span.trimEnd().length;
      // Blanks at the end of its last line are the block's own.
      const length = end + (/^[^\r\n]*/.exec(span.slice(end))?.[0].length ?? 0);
      const { start, section, kind, locked } = head;
      const id = `b${++count}`;
      return { id, file, text: span.slice(0, length), start, gap: span.slice(length), section, kind, locked };
    });
  });
}

/** The blocks that have no twin among the others, wherever they stand. */
export function blocksNotIn(blocks: readonly Block[], others: readonly Block[]): Block[] {
  const texts = new Set(others.map(({ text }) => text));
  return blocks.filter(({ text }) => !texts.has(text));
}
