import { getDocumentProxy } from "unpdf";
import { messageOf, QuorateError } from "../errors.js";
import type { Warn } from "./decode.js";
import { readBytes } from "./decode.js";
import { LIMITS } from "./limits.js";

interface PrintedLine {
  text: string;
  /** The height of its type, and of its baseline above the foot of the page. */
  size: number;
  y: number;
}

/** Type this much larger than the body's is a heading, and a gap this many times the type's height ends a paragraph. */
const HEADING = 1.15;
const GAP = 1.6;
const BULLET = /^[•●▪◦‣–*-]\s+/;

/** Each page as Markdown. Headings are known by their size; a table comes out as lines of text. */
export async function readPdf(path: string, warn: Warn = process.emitWarning): Promise<string[]> {
  const pages = await printedPages(readBytes(path, LIMITS.markupFileBytes), path);
  const blank = pages.flatMap((lines, index) => (lines.length === 0 ? index + 1 : []));
  if (blank.length === pages.length) {
    throw new QuorateError("invalid_input", `${path} is a PDF with no text, such as a scan. Put it through OCR first.`);
  }
  if (blank.length > 0)
    warn(`${path} has pages with no text, such as scans, which were not read: ${blank.join(", ")}.`);
  const characters = new Map<number, number>();
  for (const { size, text } of pages.flat()) characters.set(size, (characters.get(size) ?? 0) + text.length);
  const body = [...characters].sort((a, b) => b[1] - a[1])[0]?.[0] ?? 0;
  const headings = [...characters.keys()].filter((size) => size >= body * HEADING).sort((a, b) => b - a);
  return pages.map((lines) => markdownOf(lines, headings));
}

async function printedPages(bytes: Buffer, path: string): Promise<PrintedLine[][]> {
  try {
    const pdf = await getDocumentProxy(new Uint8Array(bytes), { verbosity: 0 });
    try {
      if (pdf.numPages > LIMITS.pdfPages) {
        throw new QuorateError("limit_exceeded", `${path} is over the limit of ${LIMITS.pdfPages} pages. Split it.`);
      }
      const pages: PrintedLine[][] = [];
      for (let number = 1; number <= pdf.numPages; number++) {
        const lines: PrintedLine[] = [];
        for (const item of (await (await pdf.getPage(number)).getTextContent()).items) {
          if (!("str" in item) || !item.str) continue;
          const [last, y] = [lines.at(-1), Number(item.transform[5])];
          if (last && Math.abs(last.y - y) <= last.size * 0.6) last.text += item.str;
          else if (item.str.trim()) lines.push({ text: item.str, size: Math.round(item.height), y });
        }
        pages.push(lines);
      }
      return pages;
    } finally {
      await pdf.loadingTask.destroy();
    }
  } catch (cause) {
    if (cause instanceof QuorateError) throw cause;
    const advice = "Save it again, without a password.";
    throw new QuorateError("invalid_input", `${path} is not a readable PDF (${messageOf(cause)}). ${advice}`, {
      cause,
    });
  }
}

function markdownOf(lines: readonly PrintedLine[], headings: readonly number[]): string {
  const pieces = lines.map(({ text, size, y }, index) => {
    const [above, words] = [lines[index - 1], text.trim()];
    const runsOn = above?.size === size && above.y > y && above.y - y <= size * GAP;
    if (BULLET.test(words)) return `${runsOn ? "\n" : "\n\n"}${words.replace(BULLET, "- ")}`;
    const level = Math.min(6, headings.indexOf(size) + 1);
    return runsOn ? ` ${words}` : `\n\n${level > 0 ? `${"#".repeat(level)} ` : ""}${words}`;
  });
  return pieces.join("").trim();
}
