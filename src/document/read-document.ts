import { closeSync, openSync, readSync } from "node:fs";
import { basename, parse } from "node:path";
import { QuorateError } from "../errors.js";
import type { Comment } from "../ledger/comments.js";
import { type Artifact, documentOf, mainText } from "./artifact.js";
import { checkText } from "./check-text.js";
import type { Warn } from "./decode.js";
import { decode, readBytes, unreadable } from "./decode.js";
import { LIMITS } from "./limits.js";
import { isFolder } from "./list-files.js";
import { openToggles } from "./toggle-headings.js";

export { checkText };

export interface ReadDocument {
  artifact: Artifact;
  /** The encoding in which to write it back. */
  encoding: string;
  /** It was a .docx, HTML or PDF file, so the artifact is Markdown made from it and must not replace it. */
  converted: boolean;
  /** Set for a .docx file. */
  word?: { bytes: Buffer; comments: Comment[] };
}

/** Reads Markdown or plain text as it is, and .docx, HTML, PDF or a folder with an index as Markdown. */
export async function readDocument(path: string, warn?: Warn): Promise<ReadDocument> {
  if (/\.pdf$/i.test(path)) {
    const pages = await (await import("./read-pdf.js")).readPdf(path, warn);
    warn?.(`${path} is a PDF, so only its text was read: its tables are plain lines, and its pictures are left out.`);
    return converted(`${pages.filter(Boolean).join("\n\n")}\n`, path);
  }
  if (isFolder(path)) {
    const artifact = (await import("./shards.js")).readShards(path, warn);
    checkText(mainText(artifact), path);
    return { artifact, encoding: "utf-8", converted: true };
  }
  const isDocx = /\.doc[xm]$/i.test(path);
  const isHtml = /\.x?html?$/i.test(path);
  const isArchive = /\.(doc|mht|mhtml)$/i.test(path);
  const bytes = isDocx || isHtml || isArchive ? readBytes(path, LIMITS.markupFileBytes) : readPlain(path);
  if (isDocx && bytes.length > 0) {
    const { docxToMarkdown } = await import("./docx-to-markdown.js");
    const { markdown, comments } = await docxToMarkdown(bytes, path, warn);
    return { ...converted(markdown, path), word: { bytes, comments } };
  }
  const fromPage = async (html: string): Promise<ReadDocument> =>
    converted((await import("./html-to-markdown.js")).htmlToMarkdown(html, path, warn), path);
  const start = bytes.toString("latin1", 0, 4096);
  if (isArchive && /^MIME-Version:/im.test(start)) return fromPage(await pageOfArchive(bytes, path));
  if (start.startsWith("{\\rtf") || (isArchive && !/<html/i.test(start))) {
    throw new QuorateError("invalid_input", `${path} is in an older word processor format. Save it as .docx.`);
  }
  const { text, encoding } = decode(bytes, path, warn);
  if (isHtml || isArchive || /^\s{0,100}<!doctype html/i.test(text)) return fromPage(text);
  return { artifact: markdownDocument(text, path, warn), encoding, converted: false };
}

/** Checks a Markdown text, and makes a document of it. */
export function markdownDocument(text: string, name: string, warn?: Warn): Artifact {
  checkText(text, name);
  const opened = openToggles(text);
  if (opened !== text) warn?.(`${name} has toggle headings: read, and written back, as plain headings.`);
  return documentOf(opened, basename(name));
}

/** Confluence's "Export to Word", and a browser's single-file page, are MIME messages. */
async function pageOfArchive(bytes: Buffer, path: string): Promise<string> {
  const { default: PostalMime } = await import("postal-mime");
  const { html } = await PostalMime.parse(bytes).catch((cause: unknown) => {
    throw unreadable(path, cause);
  });
  if (!html) throw new QuorateError("invalid_input", `${path} holds no page. Export it again, or save it as .docx.`);
  return html;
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
