import { strFromU8, unzipSync, zipSync } from "fflate";
import mammoth from "mammoth";
import { messageOf, QuorateError } from "../errors.js";
import { htmlToMarkdown } from "./html-to-markdown.js";
import { checkUnpackedSize, isXml } from "./office-archive.js";
import { trimMarkup } from "./trim-markup.js";

const STYLES = ["p[style-name='Title'] => h1:fresh", "p[style-name='Quote'] => blockquote > p:fresh"];

/** Converts a Word file. Only its XML is unpacked, so its pictures cost nothing and reach no prompt. */
export async function docxToMarkdown(bytes: Uint8Array, name: string): Promise<string> {
  try {
    checkUnpackedSize(bytes, name);
    const parts = unzipSync(bytes, { filter: (file) => isXml(file.name) });
    const texts = Object.entries(parts).filter(([path]) => path.startsWith("word/"));
    if (texts.length === 0) throw new Error("it is an archive of another kind");
    for (const [, xml] of texts) trimMarkup(strFromU8(xml), name, (element) => element === "w:p");
    const { value } = await mammoth.convertToHtml(
      { buffer: Buffer.from(zipSync(parts, { level: 0 })) },
      { styleMap: STYLES, convertImage: mammoth.images.imgElement(async () => ({ src: "" })) },
    );
    return htmlToMarkdown(value, name);
  } catch (cause) {
    if (cause instanceof QuorateError) throw cause;
    const advice = "Save it again as .docx, without a password.";
    throw new QuorateError("invalid_input", `${name} is not a readable .docx file (${messageOf(cause)}). ${advice}`, {
      cause,
    });
  }
}
