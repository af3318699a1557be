import { diffArrays } from "diff";
import { scripted } from "../../document/as-shown.js";
import { convertWordFile } from "../../document/docx-to-markdown.js";
import { GAP } from "../../document/word/notes.js";
import { resolveChanges } from "../../document/word/revisions.js";
import { WordFile } from "../../document/word/word-file.js";
import { descendants, textOf } from "../../document/word/xml.js";
import { type Block, readBlocks } from "../blocks.js";
import type { Text } from "../spans.js";
import { withNoteMarks } from "./original.js";

const QUOTED = 90;

/** Whether the two files have the same text, paragraph for paragraph, once every change is rejected. */
export function rejectsToOriginal(tracked: Uint8Array, original: Uint8Array, name: string): boolean {
  const rejected = (bytes: Uint8Array): string =>
    WordFile.open(bytes, name)
      .stories.flatMap((story) => {
        resolveChanges(story, "reject");
        return descendants(story, "w:p").map(textOf).filter(Boolean);
      })
      .join("\n");
  return rejected(tracked) === rejected(original);
}

/** Accepts every change, reads the file as any input is read, and names each passage that is not as in `refined`. */
export async function unplacedEdits(tracked: Uint8Array, refined: readonly Block[], name: string): Promise<string[]> {
  const { markdown } = await convertWordFile(WordFile.open(tracked, name), name);
  const comparator = (a: Line, b: Line): boolean => a.key === b.key;
  const quoted = ({ text }: Line): string => `“${text.length > QUOTED ? `${text.slice(0, QUOTED)}…` : text}”`;
  return diffArrays(linesOf(withNoteMarks(readBlocks(markdown))), linesOf(refined), { comparator }).flatMap(
    ({ added, removed, value }) =>
      added || removed ? value.map((line) => `${added ? "add" : "remove"} ${quoted(line)}`) : [],
  );
}

interface Line {
  text: string;
  key: string;
}

/** The text with what changes its sense: raised figures as an import reads them, and a stroke through what is struck. */
function shown({ spans }: Text): string {
  return spans
    .map(({ text, script, strike }) => {
      const raised = script ? scripted(text, script === "superscript" ? "SUP" : "SUB") : text;
      return strike ? raised.replace(/[\p{L}\p{N}]/gu, "$&\u0336") : raised;
    })
    .join("");
}

/** Paragraphs and rows. Spacing and Markdown's own signs do not count, nor the order of footnotes. */
function linesOf(blocks: readonly Block[]): Line[] {
  const line = (role: string, text: string): Line => ({
    text: text.replace(/[\s\ufffc]+/g, " ").trim(),
    key:
      role +
      text
        .replaceAll(GAP, "")
        .replace(/[\s*_`~\\]/g, "")
        .replace(/\[x\]/g, "☒")
        .replace(/\[\]/g, "☐"),
  });
  const [body, footnotes]: [Line[], Line[]] = [[], []];
  for (const block of blocks) {
    if (block.kind === "table") for (const row of block.rows) body.push(line("row", row.map(shown).join(" | ")));
    else if (block.kind !== "rule")
      (block.footnote ? footnotes : body).push(
        line(block.kind === "heading" ? `h${block.level}` : block.kind === "item" ? "item" : "", shown(block)),
      );
  }
  return [...body, ...footnotes.sort((a, b) => a.key.localeCompare(b.key))];
}
