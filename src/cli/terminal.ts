import picocolors from "picocolors";
import { redact } from "../models/redact.js";

const { stdin, stdout, stderr, env } = process;

/** Whether standard error can be redrawn in place. */
export const isLive = Boolean(stderr.isTTY) && env.TERM !== "dumb";

/** Whether a person can be prompted. */
export const isInteractive = isLive && Boolean(stdin.isTTY);

export const style = picocolors.createColors(isLive && Boolean(stdout.isTTY) && !env.NO_COLOR);

const ESCAPES =
  // biome-ignore lint/suspicious/noControlCharactersInRegex: control characters are what it removes
  /(?:\x1b\[|\x9b)[0-?]{0,64}[ -/]{0,8}[@-~]|\x1b\][^\x07\x1b]{0,500}(?:\x07|\x1b\\)|\r(?!\n)|[^\P{Cc}\t\n\r]/gu;

/** A copy in which no string can move the cursor or restyle the terminal. Apply it before `style`. */
export function printable<T>(value: T): T {
  if (typeof value === "string") return value.replace(ESCAPES, (found) => (found === "\r" ? "\n" : "")) as T;
  if (Array.isArray(value)) return value.map(printable) as T;
  if (!value || typeof value !== "object") return value;
  return Object.fromEntries(Object.entries(value).map((entry) => printable(entry))) as T;
}

/** A result, on standard output. */
export function print(text: string): void {
  if (text) stdout.write(text.endsWith("\n") ? text : `${text}\n`);
}

/** One line of JSON. The control characters that JSON allows bare are escaped too. */
export function printJson(value: unknown): void {
  print(JSON.stringify(value).replace(/[\x7f-\x9f]/g, (found) => `\\u00${found.charCodeAt(0).toString(16)}`));
}

/** Progress and notes, on standard error. */
export function printNote(text: string): void {
  if (text) stderr.write(text.endsWith("\n") ? text : `${text}\n`);
}

export function printProblem(message: string): void {
  printNote(`${style.red("error:")} ${redact(printable(message))}`);
}

/** A reader that leaves early, as `head` does, changes neither the work nor the exit code. */
export function ignoreClosedPipes(): void {
  for (const stream of [stdout, stderr]) {
    stream.on("error", (error: NodeJS.ErrnoException) => {
      if (!["EPIPE", "EIO", "ERR_STREAM_DESTROYED"].includes(error.code ?? "")) throw error;
    });
  }
}
