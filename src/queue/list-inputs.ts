import { existsSync, readdirSync, statSync } from "node:fs";
import { basename, dirname, join, parse, relative, resolve } from "node:path";
import type { Stage } from "../crew/schema.js";
import { unreadable } from "../document/decode.js";
import { messageOf } from "../errors.js";

export interface BatchInput {
  /** As the user would write it. */
  input: string;
  out: string;
  /** Why it cannot be read, where listing already shows that. */
  problem?: string;
}

const DOCUMENT = /\.(md|mdx|markdown|txt|html?|docx)$/i;
/** Hidden files, Word's lock files, packages, and what an earlier run wrote. */
const PASSED_OVER = /^\.|^~\$|^node_modules$|\.refined(\.|$)/;

/** Each document once, in order, with an output path that no other has. Under `folder`, subfolders are mirrored. */
export function listInputs(paths: readonly string[], first: Stage, last: Stage, folder?: string): BatchInput[] {
  const found = new Map<string, BatchInput>();
  const taken = new Set<string>();
  const takesFolders = first.artifact === "folder";

  function add(input: string, root: string, problem?: string): void {
    const path = resolve(takesFolders && basename(input) === first.main ? dirname(input) : input);
    if (found.has(path)) return;
    const { dir, name, base, ext } = parse(path);
    const home = folder ? resolve(folder, input === root ? "" : relative(root, dir)) : dir;
    const stem = join(home, takesFolders ? base : name);
    let free = stem;
    // Some file systems ignore letter case.
    for (let copy = 2; taken.has(free.toLowerCase()); copy++) free = `${stem}-${copy}`;
    taken.add(free.toLowerCase());
    const ending = last.artifact === "folder" ? "" : ext === ".mdx" ? ext : ".md";
    found.set(path, { input, out: `${free}.refined${ending}`, problem });
  }

  /** Gives the number of entries made. Links to folders are not followed. */
  function walk(path: string, root: string): number {
    try {
      if (statSync(path).isDirectory() && !(takesFolders && existsSync(join(path, first.main)))) {
        return readdirSync(path, { withFileTypes: true })
          .filter((entry) => !PASSED_OVER.test(entry.name))
          .filter((entry) => entry.isDirectory() || (!takesFolders && DOCUMENT.test(entry.name)))
          .map((entry) => join(path, entry.name))
          .sort()
          .reduce((count, each) => count + walk(each, root), 0);
      }
      add(path, root);
    } catch (cause) {
      add(path, root, messageOf(unreadable(path, cause)));
    }
    return 1;
  }

  const wanted = takesFolders ? `folder with a ${first.main}` : "Markdown, text, HTML or .docx file";
  for (const path of paths) if (walk(path, path) === 0) add(path, path, `${path} holds no ${wanted}.`);
  return [...found.values()];
}
