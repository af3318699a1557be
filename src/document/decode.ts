import { isUtf8 } from "node:buffer";
import { readFileSync, statSync } from "node:fs";
import { createRequire } from "node:module";
import { messageOf, QuorateError } from "../errors.js";
import { LIMITS, tooLarge } from "./limits.js";

export interface Decoded {
  /** A byte order mark stays in it, so that `encode` gives the same bytes back. */
  text: string;
  /** In lower case, such as `utf-8`, `utf-16le` or `windows-1252`. */
  encoding: string;
}

export type Warn = (message: string) => void;

const SAMPLE = 8192;
const require = createRequire(import.meta.url);

/** Reads a text file in any common encoding. `limit` is in bytes of UTF-8. */
export function readText(path: string, limit: number = LIMITS.textBytes, warn?: Warn): Decoded {
  const decoded = decode(readBytes(path, limit * 2 + 2, limit), path, warn);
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

/** Throws `invalid_input`, naming `name`, when the bytes are not text. Warns when they are not Unicode. */
export function decode(data: Uint8Array, name: string, warn: Warn = process.emitWarning): Decoded {
  const bytes = Buffer.from(data.buffer, data.byteOffset, data.byteLength);
  if (/^%PDF-\d/.test(bytes.toString("latin1", 0, 6))) {
    throw new QuorateError(
      "invalid_input",
      `${name} is a PDF, not text. As a document or a source, its name must end in .pdf.`,
    );
  }
  // The detector is for legacy files: it takes ASCII, and plain English with one "é" in valid UTF-8, for Latin-1.
  const encoding = isUtf8(bytes) ? "utf-8" : (chardet().detect(bytes)?.toLowerCase() ?? "");
  const text =
    encoding === "utf-8" ? bytes.toString() : iconv().encodingExists(encoding) ? toText(bytes, encoding) : "\0";
  if (isBinary(text)) {
    const cause = "a binary file, not text, or UTF-16 without a byte order mark";
    throw new QuorateError("invalid_input", `${name} is ${cause}. Save it as UTF-8 text.`);
  }
  if (!isUnicode(encoding)) {
    warn(`${name} is not valid UTF-8, and was read as ${encoding}. If its accents look wrong, save it as UTF-8.`);
  } else if (encoding === "utf-8" && !isUtf8(bytes))
    warn(`${name} has bytes that are not UTF-8. Each was read as “�”.`);
  return { text, encoding };
}

/** The reverse of `decode`. Text that the encoding cannot hold is written as UTF-8, with a warning. */
export function encode(text: string, encoding: string, name: string, warn: Warn): Buffer {
  if (encoding === "utf-8") return Buffer.from(text);
  const bytes = iconv().encode(text, encoding, { addBOM: false });
  if (toText(bytes, encoding) !== text) {
    warn(`${name} is written as UTF-8, because ${encoding}, the encoding of the input, cannot hold all of its text.`);
    return Buffer.from(text);
  }
  if (!isUnicode(encoding)) warn(`${name} is written as ${encoding}, like the input.`);
  return bytes;
}

export function isBinary(text: string): boolean {
  // Of the control characters, text holds tabs, line and page ends, and the escapes of a pasted terminal log.
  const controls = [...text.slice(0, SAMPLE)].filter((char) => char < " " && !"\t\n\v\f\r\x1b".includes(char));
  return text.includes("\0") || controls.length > Math.max(4, Math.min(text.length, SAMPLE) / 50);
}

function isUnicode(encoding: string): boolean {
  return encoding.startsWith("utf-");
}

function toText(bytes: Buffer, encoding: string): string {
  return iconv().decode(bytes, encoding, { stripBOM: false });
}

const iconv = (): typeof import("iconv-lite") => require("iconv-lite");
const chardet = (): typeof import("chardet") => require("chardet");
