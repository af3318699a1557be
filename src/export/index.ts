import { parse } from "node:path";
import { fullText } from "../document/embedded.js";
import { sectionsOf } from "../document/sections.js";
import type { Note } from "../document/word/notes.js";
import { messageOf, QuorateError } from "../errors.js";
import { deliverable } from "../evaluation/best-version.js";
import type { Comment } from "../ledger/comments.js";
import { openQuestions, topQuestions } from "../ledger/questions.js";
import { withHistory } from "../report/history-table.js";
import type { StoredRun } from "../report/stored-run.js";
import { type ExportFormat, MEDIA_TYPES } from "./formats.js";
import { standingChanges } from "./standing-changes.js";

export type { ExportFormat };

const MOST_LISTED = 6;
/** Opens the warning about edits that a Word file lacks. */
export const UNPLACED = "Some edits could not be placed in the Word file:";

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
  /** People's comments, for a Word file. */
  comments?: readonly Comment[];
}

/** A clean copy of a Markdown text: proposals are highlighted, and questions are comments or a closing list. */
export async function exportText(
  markdown: string,
  format: ExportFormat,
  { name = "document", questions = [], comments = [] }: TextOptions = {},
): Promise<Exported> {
  const warnings: string[] = [];
  const file = { name: `${name}.${format}`, mediaType: MEDIA_TYPES[format], warnings };
  if (format === "md")
    return { ...file, bytes: Buffer.from((await import("./clean-markdown.js")).cleanMarkdown(markdown, questions)) };
  const plain = (await import("./plain-markdown.js")).plainMarkdown(markdown, (warning) => warnings.push(warning));
  if (format === "html")
    return { ...file, bytes: Buffer.from((await import("./page.js")).htmlPage(plain, questions, name)) };
  const word = (await import("./word/new-file.js")).newWordFile(plain, questions.map(generalNote), comments);
  return { ...file, bytes: word.bytes, warnings: [...warnings, ...word.warnings] };
}

/** The run's best version. A Word input comes back as the author's file with tracked changes, unless `clean`. */
export async function exportStoredRun(
  stored: StoredRun,
  format: ExportFormat,
  { clean }: { clean?: boolean } = {},
): Promise<Exported> {
  const { run, ledger, crew } = stored;
  const version = deliverable(ledger);
  if (!version) throw new QuorateError("invalid_option", `Run ${run.id} has no draft to export yet.`);
  const artifact = await stored.artifact(version);
  const history = crew.stages[version.stage]?.historyTable;
  const markdown = history ? withHistory(fullText(artifact), history, ledger) : fullText(artifact);
  const questions = topQuestions(openQuestions(ledger, sectionsOf(artifact))).flatMap(({ marked, text }) =>
    marked ? [] : text,
  );
  const { comments } = ledger;
  const original = format === "docx" ? await stored.wordFile() : undefined;
  const stem = parse(artifact.main).name;
  // The run's own Markdown, with its markers, is already called NAME.refined.md.
  const name = `${stem}.${format === "md" || (original && clean) ? "clean" : "refined"}`;
  const asNew = async (...warnings: string[]): Promise<Exported> => {
    const exported = await exportText(markdown, format, { name, questions, comments });
    if (artifact.folder) warnings.push(`Of the folder, only ${artifact.main} is exported.`);
    return { ...exported, warnings: [...warnings, ...exported.warnings] };
  };
  if (!original) return asNew();

  const { trackedWordFile } = await import("./word/tracked-file.js");
  const changes = (await standingChanges(stored, version)).map((change) =>
    crew.tracking.rationale ? change : { ...change, rationale: "" },
  );
  try {
    const revision = { markdown, changes, general: questions.map(generalNote), comments, date: version.at, clean };
    const { bytes, unplaced, warnings } = await trackedWordFile(original, `${stem}.docx`, revision);
    const listed = unplaced.slice(0, MOST_LISTED).join("; ") + (unplaced.length > MOST_LISTED ? "; and more" : "");
    if (unplaced.length > 0) warnings.unshift(`${UNPLACED} ${listed}. Its first paragraph has them all in a comment.`);
    return { bytes, name: `${name}.docx`, mediaType: MEDIA_TYPES.docx, warnings };
  } catch (error) {
    // The calls are paid for, so a file that defeats the edit must not cost the result.
    return asNew(
      `The changes could not be tracked in ${stem}.docx (${messageOf(error)}), so the Word file is a new one.`,
    );
  }
}

/** Not an open question's note, which would be read back as part of the text. */
function generalNote(question: string): Note {
  return { kind: "remark", text: `Question for the author: ${question}` };
}
