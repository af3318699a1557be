import { accessSync, constants, existsSync, readFileSync, statSync } from "node:fs";
import { dirname, join, parse, resolve } from "node:path";
import { checkInstall } from "../document/write-folder.js";
import { QuorateError } from "../errors.js";
import { hash } from "../store/hash.js";
import type { RunRecord, RunSettings } from "../store/store.js";
import type { Input } from "./material.js";
import type { RunOptions } from "./options.js";

/** Where the result goes. In place, the input's files count as written by the run, so that later edits are noticed. */
export function outputFor(
  { out, inPlace }: RunOptions,
  path: string | undefined,
  input: Input | undefined,
): { out?: string; written: RunRecord["written"] } {
  const folder = input?.artifact.folder && path && (statSync(path).isDirectory() ? path : dirname(path));
  if (!inPlace) {
    if (out || !path) return { out: out && resolve(out), written: {} };
    const { dir, name, ext } = parse(path);
    return {
      out: folder ? `${folder}.refined` : join(dir, `${name}.refined${ext === ".mdx" ? ext : ".md"}`),
      written: {},
    };
  }
  if (!path || !input || input.converted || out) {
    throw new QuorateError("invalid_option", "--in-place needs a Markdown file or a folder as input, and no --out.");
  }
  const files = folder ? Object.keys(input.artifact.files).map((file) => join(folder, file)) : [path];
  return { out: folder || path, written: Object.fromEntries(files.map((file) => [file, hash(readFileSync(file))])) };
}

/** Finds, before any call, what would keep the result from being written. */
export function checkOutput({ out, input, install, force }: RunSettings, isFolder: boolean, name?: string): void {
  if (install && !isFolder) throw new QuorateError("invalid_option", "--install is for crews that make a folder.");
  if (install) checkInstall(name, install, { force });
  if (!out) return;
  if (
    input &&
    (isSameFile(out, input) || (isFolder && isSameFile(out, dirname(input)) && !statSync(input).isDirectory()))
  ) {
    throw new QuorateError("invalid_option", `${out} is the input. Use --in-place to overwrite it, or another --out.`);
  }
  if (existsSync(out) && statSync(out).isDirectory() !== isFolder) {
    throw new QuorateError(
      "output_unwritable",
      `${out} is ${isFolder ? "a file" : "a folder"}. Give another path with --out.`,
    );
  }
  try {
    accessSync(`${dirname(out)}/.`, constants.W_OK);
  } catch (cause) {
    const why = existsSync(dirname(out)) ? "cannot be written to" : "does not exist";
    throw new QuorateError("output_unwritable", `The folder ${dirname(out)} ${why}. Give another path with --out.`, {
      cause,
    });
  }
}

/** The files that a person has changed since the run wrote them. */
export function editedFiles({ written }: RunRecord): string[] {
  return Object.keys(written).filter((path) => existsSync(path) && hash(readFileSync(path)) !== written[path]);
}

function isSameFile(a: string, b: string): boolean {
  const [x, y] = [a, b].map((path) => statSync(path, { throwIfNoEntry: false }));
  return a === b || (x !== undefined && x.ino === y?.ino && x.dev === y.dev);
}
