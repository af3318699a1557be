import { isUtf8 } from "node:buffer";
import { readFileSync, statSync } from "node:fs";
import { createRequire } from "node:module";
import { messageOf, QuorateError } from "../errors.js";
import { LIMITS, tooLarge } from "./limits.js";

export interface Decoded {
  /** A byte order mark stays in it, so that `encode` gives the same bytes back. */
  text: string;
  /** `utf-8`, `utf-16le`, `utf-16be` or `windows-1252`. */
  encoding: string;
}

const SAMPLE = 8192;
/** Windows-1252 leaves five bytes unassigned. They are read as the control characters of the same number. */
const UNASSIGNED = /[\x81\x8d\x8f\x90\x9d]/g;

/** Reads a text file in any common encoding. `limit` is in bytes of UTF-8. */
export function readText(path: string, limit: number = LIMITS.textBytes): Decoded {
  const decoded = decode(readBytes(path, limit * 2 + 2, limit), path);
  if (Buffer.byteLength(decoded.text) > limit) throw tooLarge(path, limit);
  return decoded;
}

/** Reads a plain file of at most `limit` bytes. `stated` is the limit that a refusal names. */
export function readBytes(path: string, limit: number, stated: number = limit): Buffer {
  try {
    const stats = statSync(path);
    if (stats.isDirectory()) throw new QuorateError("invalid_input", `${path} is a folder. Name a file in it.`);
    if (!stats.isFile()) throw new QuorateError("invalid_input", `${path} is not a plain file. Save it as one first.`);
    if (stats.size > limit) throw tooLarge(path, stated);
    return readFileSync(path);
  } catch (cause) {
    throw unreadable(path, cause);
  }
}

/** Puts a failure of the file system in the user's terms. */
export function unreadable(path: string, cause: unknown): QuorateError {
  if (cause instanceof QuorateError) return cause;
  const { code } = cause as NodeJS.ErrnoException;
  const missing = code === "ENOENT" || code === "ENOTDIR";
  const why = code === "EACCES" || code === "EPERM" ? "permission denied" : messageOf(cause);
  const message = missing ? `${path} does not exist. Check the path.` : `${path} cannot be read: ${why}.`;
  return new QuorateError("invalid_input", message, { cause });
}

/** Throws `invalid_input`, naming `name`, when the bytes are not text. */
export function decode(data: Uint8Array, name: string): Decoded {
  const bytes = Buffer.from(data.buffer, data.byteOffset, data.byteLength);
  if (/^%PDF-\d/.test(bytes.toString("latin1", 0, 6))) {
    throw new QuorateError("invalid_input", `${name} is a PDF. Export it as .docx, HTML or Markdown.`);
  }
  const encoding = wideEncoding(bytes) ?? (isUtf8(bytes) ? "utf-8" : "windows-1252");
  const text = toText(bytes, encoding);
  if (isBinary(text)) {
    throw new QuorateError("invalid_input", `${name} is a binary file, not text. Save it as UTF-8 text.`);
  }
  return { text, encoding };
}

/** The reverse of `decode`. Text that Windows-1252 cannot hold is written as UTF-8. */
export function encode(text: string, encoding: string): Buffer {
  if (encoding === "utf-16le") return Buffer.from(text, "utf16le");
  if (encoding === "utf-16be") return Buffer.from(text, "utf16le").swap16();
  if (encoding === "windows-1252") {
    const bytes = iconv().encode(text, encoding);
    for (const { index } of text.matchAll(UNASSIGNED)) bytes[index] = text.charCodeAt(index);
    if (toText(bytes, encoding) === text) return bytes;
  }
  return Buffer.from(text, "utf8");
}

export function isBinary(text: string): boolean {
  // Of the control characters, text holds tabs, line and page ends, and the escapes of a pasted terminal log.
  const controls = [...text.slice(0, SAMPLE)].filter((char) => char < " " && !"\t\n\v\f\r\x1b".includes(char));
  return text.includes("\0") || controls.length > Math.max(4, Math.min(text.length, SAMPLE) / 50);
}

function toText(bytes: Buffer, encoding: string): string {
  if (encoding === "utf-16le") return bytes.toString("utf16le");
  if (encoding === "utf-16be") return Buffer.from(bytes).swap16().toString("utf16le");
  if (encoding === "utf-8") return bytes.toString("utf8");
  return iconv()
    .decode(bytes, encoding)
    .replace(/\ufffd/g, (_, index: number) => String.fromCharCode(bytes[index] ?? 0));
}

/** Without a byte order mark, UTF-16 shows in its spaces and line ends, whose zero bytes all fall on one side. */
function wideEncoding(bytes: Buffer): string | undefined {
  if (bytes.length < 2 || bytes.length % 2 === 1) return undefined;
  const mark = bytes.readUInt16BE(0);
  if (mark === 0xfffe) return "utf-16le";
  if (mark === 0xfeff) return "utf-16be";
  const units = Math.min(bytes.length, SAMPLE) / 2;
  const isAscii = (unit: number): boolean => unit === 10 || unit === 13 || (unit >= 32 && unit < 127);
  let little = 0;
  let big = 0;
  for (let unit = 0; unit < units; unit++) {
    if (isAscii(bytes.readUInt16LE(unit * 2))) little++;
    if (isAscii(bytes.readUInt16BE(unit * 2))) big++;
  }
  if (Math.max(little, big) < Math.max(2, units / 25)) return undefined;
  if (little > big * 2) return "utf-16le";
  return big > little * 2 ? "utf-16be" : undefined;
}

function iconv(): typeof import("iconv-lite") {
  return createRequire(import.meta.url)("iconv-lite");
}
