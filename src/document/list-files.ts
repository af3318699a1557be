import { readdirSync, realpathSync, type Stats, statSync } from "node:fs";
import { join, sep } from "node:path";
import { QuorateError } from "../errors.js";
import { unreadable } from "./decode.js";
import { LIMITS } from "./limits.js";

export interface ListedFile {
  /** From the folder, with `/` between its parts. */
  name: string;
  path: string;
  stats: Stats;
}

/** The plain files under a folder, in order of name. Leaves out .git, node_modules, and links that lead outside. */
export function listFiles(folder: string, skip: (name: string) => boolean = () => false): ListedFile[] {
  const files: ListedFile[] = [];
  let entries = 0;

  function walk(root: string, prefix: string, ancestors: string[]): void {
    const here = ancestors.at(-1) ?? root;
    for (const name of readdirSync(here).sort()) {
      if (name === ".git" || name === "node_modules" || skip(name)) continue;
      if (++entries > LIMITS.folderFiles) {
        const message = `${folder} is over the limit of ${LIMITS.folderFiles} files and folders. Name a smaller one.`;
        throw new QuorateError("limit_exceeded", message);
      }
      const path = target(join(here, name));
      if (!path?.startsWith(join(root, sep)) || ancestors.includes(path)) continue;
      const stats = statSync(path);
      if (stats.isDirectory()) walk(root, `${prefix}${name}/`, [...ancestors, path]);
      else if (stats.isFile()) files.push({ name: prefix + name, path, stats });
    }
  }

  try {
    walk(realpathSync(folder), "", []);
  } catch (cause) {
    throw unreadable((cause as NodeJS.ErrnoException).path ?? folder, cause);
  }
  return files;
}

export function isFolder(path: string): boolean {
  try {
    return statSync(path).isDirectory();
  } catch (cause) {
    throw unreadable(path, cause);
  }
}

/** Undefined for a link that leads nowhere. */
function target(path: string): string | undefined {
  try {
    return realpathSync(path);
  } catch {
    return undefined;
  }
}
