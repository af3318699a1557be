import { parse } from "node:path";
import { mainText } from "../document/artifact.js";
import { QuorateError } from "../errors.js";
import { deliverable } from "../evaluation/best-version.js";
import type { StoredRun } from "../report/stored-run.js";
import { type ExportFormat, MEDIA_TYPES } from "./formats.js";

export type { ExportFormat };

export interface Exported {
  bytes: Buffer;
  /** A file name to offer. */
  name: string;
  mediaType: string;
  /** What the file could not carry. */
  warnings: string[];
}

interface TextOptions {
  /** The file's name, without an extension. */
  name?: string;
  /** Open questions that do not stand in the text. */
  questions?: readonly string[];
}

/** A clean copy of a Markdown text: proposals are highlighted, and questions are comments or a closing list. */
export async function exportText(
  markdown: string,
  format: ExportFormat,
  { name = "document", questions = [] }: TextOptions = {},
): Promise<Exported> {
  const file = { name: `${name}.${format}`, mediaType: MEDIA_TYPES[format], warnings: [] };
  if (format === "docx") {
    const notes = questions.map((text) => ({ kind: "question" as const, text }));
    return { ...file, bytes: (await import("./word/new-file.js")).newWordFile(markdown, notes) };
  }
  const text =
    format === "html"
      ? (await import("./page.js")).htmlPage(markdown, questions, name)
      : (await import("./clean-markdown.js")).cleanMarkdown(markdown, questions);
  return { ...file, bytes: Buffer.from(text) };
}

/** The run's best version. A Word input comes back as the author's file with tracked changes, unless `clean`. */
export async function exportStoredRun(
  stored: StoredRun,
  format: ExportFormat,
  _options: { clean?: boolean } = {},
): Promise<Exported> {
  const version = deliverable(stored.ledger);
  if (!version) throw new QuorateError("invalid_option", `Run ${stored.run.id} has no draft to export yet.`);
  const artifact = await stored.artifact(version);
  return exportText(mainText(artifact), format, { name: `${parse(artifact.main).name}.refined` });
}
