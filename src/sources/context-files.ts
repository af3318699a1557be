import { realpathSync } from "node:fs";
import { basename, resolve } from "node:path";
import type { Source } from "../crew/crew.js";
import { mainText } from "../document/artifact.js";
import type { Warn } from "../document/decode.js";
import { LIMITS, tooLarge } from "../document/limits.js";
import { isFolder, listFiles } from "../document/list-files.js";
import { readDocument } from "../document/read-document.js";
import { QuorateError } from "../errors.js";

/**
 * Reads files and folders as sources, each file once. A named file that cannot be read is an error. Inside a folder
 * it is skipped, as are hidden files, which is where keys are kept.
 */
export async function readContext(paths: readonly string[], warn?: Warn): Promise<Source[]> {
  const sources = new Map<string, Source>();
  const names = new Set<string>();
  let size = 0;

  async function add(path: string, shortName: string): Promise<void> {
    const file = realpathSync(path);
    if (sources.has(file)) return;
    const text = mainText((await readDocument(path, warn)).artifact)
      .replace(/^\ufeff/, "")
      .replace(/\r\n?/g, "\n");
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
    const files = listFiles(path, (name) => name.startsWith("."));
    for (const file of files) await add(file.path, `${basename(resolve(path))}/${file.name}`).catch(skipUnreadable);
    if (!files.some((file) => sources.has(file.path))) {
      throw new QuorateError("invalid_input", `${path} holds no file that can be read: text, Markdown, HTML or .docx.`);
    }
  }
  return [...sources.values()];
}

function skipUnreadable(error: unknown): void {
  if (!(error instanceof QuorateError && error.code === "invalid_input")) throw error;
}
