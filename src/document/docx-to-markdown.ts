import mammoth from "mammoth";
import { messageOf, QuorateError } from "../errors.js";
import type { Comment } from "../ledger/comments.js";
import type { Warn } from "./decode.js";
import { htmlToMarkdown } from "./html-to-markdown.js";
import { ITEM_SIGN, simplify } from "./word/simplify.js";
import { WordFile } from "./word/word-file.js";

const STYLES = [
  "p[style-name='Title'] => h1:fresh",
  "p[style-name='Quote'] => blockquote > p:fresh",
  "p[style-name='Source Code'] => pre:separator('\\n')",
];

/** Converts a Word file. Only its XML is unpacked, so its pictures cost nothing and reach no prompt. */
export async function docxToMarkdown(
  bytes: Uint8Array,
  name: string,
  warn?: Warn,
): Promise<{ markdown: string; comments: Comment[] }> {
  try {
    return await convertWordFile(WordFile.open(bytes, name), name, warn);
  } catch (cause) {
    if (cause instanceof QuorateError) throw cause;
    const advice = "Save it again as .docx, without a password.";
    throw new QuorateError("invalid_input", `${name} is not a readable .docx file (${messageOf(cause)}). ${advice}`, {
      cause,
    });
  }
}

/** Uses the file up: it is of no use afterwards. */
export async function convertWordFile(
  file: WordFile,
  name: string,
  warn?: Warn,
): Promise<{ markdown: string; comments: Comment[] }> {
  const { comments, notices } = simplify(file);
  for (const notice of notices) warn?.(`${name} has ${notice}`);
  const { value, messages } = await mammoth.convertToHtml(
    { buffer: file.save(0) },
    { styleMap: STYLES, convertImage: mammoth.images.imgElement(async () => ({ src: "" })) },
  );
  if (messages.some(({ message }) => message.includes("w:sym")))
    warn?.(`${name} has symbols in an unknown font: not read.`);
  const html = value.replace(ITEM_SIGN, (_, item: string | undefined, count: string) =>
    item ? `<li ${count ? `value="${count}"` : "data-bullet"}>` : count && `${count}. `,
  );
  return { markdown: htmlToMarkdown(html, name), comments };
}
