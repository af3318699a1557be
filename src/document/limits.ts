import { QuorateError } from "../errors.js";

const MB = 1024 * 1024;

/** The most that is read. Input past a limit is refused before any work that grows with it. */
export const LIMITS = {
  /** One document or context file, as UTF-8. */
  textBytes: 2 * MB,
  /** Quotes and lists inside one another in Markdown; elements in HTML and in a .docx file. */
  nesting: 100,
  /** An HTML, .docx, .xlsx or PDF file as saved, pictures included. */
  markupFileBytes: 50 * MB,
  /** The XML of a .docx or .xlsx file, unpacked. */
  unpackedBytes: 20 * MB,
  /** All of a .docx file, unpacked to be written back with its pictures. */
  wordFileBytes: 200 * MB,
  /** Elements in an HTML file or a converted .docx file. */
  elements: 100_000,
  pdfPages: 1000,
  /** All the files of a folder; and all the text of the context. */
  folderBytes: 20 * MB,
  folderFiles: 2000,
} as const;

export function sizeOf(bytes: number): string {
  return bytes >= MB ? `${Number((bytes / MB).toFixed(1))} MB` : `${Math.ceil(bytes / 1024)} KB`;
}

export function tooLarge(what: string, limit: number): QuorateError {
  return new QuorateError("limit_exceeded", `${what} is over the limit of ${sizeOf(limit)}. Split it, or shorten it.`);
}

export function tooDeep(what: string): QuorateError {
  return new QuorateError(
    "limit_exceeded",
    `${what} is nested deeper than the limit of ${LIMITS.nesting}. Flatten it.`,
  );
}
