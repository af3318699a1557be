import { realpathSync } from "node:fs";
import { basename, resolve } from "node:path";
import type { Source } from "../crew/crew.js";
import { mainText } from "../document/artifact.js";
import { checkText } from "../document/check-text.js";
import type { Warn } from "../document/decode.js";
import { hideEmbedded } from "../document/embedded.js";
import { LIMITS, tooLarge } from "../document/limits.js";
import { isFolder, listFiles } from "../document/list-files.js";
import { readDocument } from "../document/read-document.js";
import { QuorateError } from "../errors.js";
import { pageLabel } from "./places.js";
import { readCsv, readWorkbook } from "./read-tables.js";

/**
 * Reads files and folders as sources, each file once. A named file that cannot be read is an error. Inside a folder
 * it is skipped with a warning, as are hidden files, which is where keys are kept.
 */
export async function readContext(paths: readonly string[], warn?: Warn): Promise<Source[]> {
  const sources = new Map<string, Source>();
  const names = new Set<string>();
  let size = 0;

  async function add(path: string, shortName: string): Promise<void> {
    const file = realpathSync(path);
    if (sources.has(file)) return;
    const text = await readSource(path, warn);
    size += Buffer.byteLength(text);
    if (size > LIMITS.folderBytes) throw tooLarge("The text of the context", LIMITS.folderBytes);
    let name = shortName;
    for (let copy = 2; names.has(name); copy++) name = `${shortName} (${copy})`;
    names.add(name);
    sources.set(file, { name, kind: "context", text });
  }

  for (const path of paths) {
    if (!isFolder(path)) {
      await add(path, basename(path));
      continue;
    }
    const hidden = new Set<string>();
    const files = listFiles(path, (name) => name.startsWith(".") && Boolean(hidden.add(name)));
    if (hidden.size > 0) warn?.(`Skipped in ${path}, because they are hidden: ${[...hidden].join(", ")}.`);
    for (const file of files) {
      const name = `${basename(resolve(path))}/${file.name}`;
      await add(file.path, name).catch((error: unknown) => {
        if (!(error instanceof QuorateError && error.code === "invalid_input")) throw error;
        warn?.(`Skipped: ${error.message.replaceAll(file.path, name)}`);
      });
    }
    if (!files.some((file) => sources.has(file.path))) {
      throw new QuorateError(
        "invalid_input",
        `${path} holds no file that can be read: text, Markdown, HTML, .docx, PDF, .xlsx or CSV.`,
      );
    }
  }
  return [...sources.values()];
}

/** One file as a source's text, in which pages, sheets and rows keep their places. */
export async function readSource(path: string, warn?: Warn): Promise<string> {
  if (/\.xls[xm]$/i.test(path)) return readWorkbook(path);
  if (/\.[ct]sv$/i.test(path)) return readCsv(path, warn);
  if (/\.pdf$/i.test(path)) {
    const pages = await (await import("../document/read-pdf.js")).readPdf(path, warn);
    const text = pages.flatMap((page, index) => (page ? `${pageLabel(index + 1)}\n${page}` : [])).join("\n\n");
    checkText(text, path);
    return text;
  }
  const { artifact } = await readDocument(path, warn);
  return mainText(hideEmbedded(artifact))
    .replace(/^\ufeff/, "")
    .replace(/\r\n?/g, "\n");
}
