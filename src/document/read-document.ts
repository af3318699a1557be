import { closeSync, openSync, readSync } from "node:fs";
import { basename, parse } from "node:path";
import { QuorateError } from "../errors.js";
import { type Artifact, documentOf } from "./artifact.js";
import { checkText } from "./check-text.js";
import type { Warn } from "./decode.js";
import { decode, readBytes } from "./decode.js";
import { LIMITS } from "./limits.js";

export { checkText };

export interface ReadDocument {
  artifact: Artifact;
  /** The encoding in which to write it back. */
  encoding: string;
  /** It was a .docx, HTML or PDF file, so the artifact is Markdown made from it and must not replace it. */
  converted: boolean;
}

/** Reads Markdown or plain text as it is, and .docx, HTML or PDF as Markdown. */
export async function readDocument(path: string, warn?: Warn): Promise<ReadDocument> {
  if (/\.pdf$/i.test(path)) {
    const pages = await (await import("./read-pdf.js")).readPdf(path, warn);
    warn?.(`${path} is a PDF, so only its text was read: its tables are plain lines, and its pictures are left out.`);
    return converted(`${pages.filter(Boolean).join("\n\n")}\n`, path);
  }
  const isDocx = /\.doc[xm]$/i.test(path);
  const isHtml = /\.x?html?$/i.test(path);
  const bytes = isDocx || isHtml ? readBytes(path, LIMITS.markupFileBytes) : readPlain(path);
  if (isDocx && bytes.length > 0) {
    const { docxToMarkdown } = await import("./docx-to-markdown.js");
    return converted(await docxToMarkdown(bytes, path), path);
  }
  const { text, encoding } = decode(bytes, path, warn);
  if (isHtml || /^\s{0,100}<!doctype html/i.test(text)) {
    const { htmlToMarkdown } = await import("./html-to-markdown.js");
    return converted(htmlToMarkdown(text, path), path);
  }
  if (text.startsWith("{\\rtf") || /\.(doc|mht|mhtml)$/i.test(path)) {
    throw new QuorateError("invalid_input", `${path} is in an older word processor format. Save it as .docx.`);
  }
  checkText(text, path);
  return { artifact: documentOf(text, basename(path)), encoding, converted: false };
}

function converted(markdown: string, path: string): ReadDocument {
  checkText(markdown, path);
  return { artifact: documentOf(markdown, `${parse(path).name}.md`), encoding: "utf-8", converted: true };
}

/** A large PDF or video is refused for what it is, not for its size. */
function readPlain(path: string): Buffer {
  try {
    // UTF-16 takes two bytes where UTF-8 takes one.
    return readBytes(path, LIMITS.textBytes * 2 + 2, LIMITS.textBytes);
  } catch (error) {
    if (error instanceof QuorateError && error.code === "limit_exceeded") decode(startOf(path), path, () => {});
    throw error;
  }
}

export function startOf(path: string): Buffer {
  const start = Buffer.alloc(8192);
  const file = openSync(path, "r");
  try {
    return start.subarray(0, readSync(file, start));
  } finally {
    closeSync(file);
  }
}
