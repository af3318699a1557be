import { accessSync, constants, existsSync, readFileSync, statSync } from "node:fs";
import { dirname, join, parse, resolve } from "node:path";
import { startOf } from "../document/read-document.js";
import { checkInstall } from "../document/write-folder.js";
import { QuorateError } from "../errors.js";
import { formatOf } from "../export/formats.js";
import { hash } from "../store/hash.js";
import type { RunRecord, RunSettings } from "../store/store.js";
import type { Input } from "./material.js";
import type { RunOptions } from "./options.js";

const STORE_SUFFIX = /-(wal|shm|journal)$/;

/** Where the result goes. In place, the input's files count as written by the run, so that later edits are noticed. */
export function outputFor(
  { out, inPlace }: RunOptions,
  path: string | undefined,
  input: Input | undefined,
): { out?: string; written: RunRecord["written"] } {
  const folder =
    (input?.artifact.folder || input?.artifact.shards) && path && (statSync(path).isDirectory() ? path : dirname(path));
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

/** Refuses an `out` that only its spelling, or the store's place, shows to be wrong. */
export function checkOutOption({ out, store }: Pick<RunOptions, "out" | "store">, isFolder: boolean): void {
  if (!out) return;
  if (out === "-") {
    const advice = "Name a file, or print the result afterwards with `quorate export RUN --format md --out -`.";
    throw new QuorateError("invalid_option", `A run can pause and go on, so it cannot write to --out -. ${advice}`);
  }
  if (!isFolder && /[/\\]\.?$/.test(out))
    throw unwritable(`${out} names a folder, and the result is a file, such as ${join(out, "result.md")}.`);
  if (!isFolder && /\.(pdf|doc|docm|odt|rtf|pptx|xlsx)$/i.test(out))
    throw unwritable(`${out} is in a format that cannot be written. The formats are .md, .docx and .html.`);
  const location =
    (typeof store === "object" ? store.location : store) || process.env.QUORATE_STORE || ".quorate/runs.db";
  if (isSameFile(resolve(out).replace(STORE_SUFFIX, ""), resolve(location)))
    throw unwritable(`${out} is the store that holds the runs.`);
}

/** Refuses what a file must never replace: a device, a pipe, a socket or a database. */
export function checkReplaceable(path: string): void {
  if (!existsSync(path) || statSync(path).isDirectory()) return;
  if (!statSync(path).isFile() || /^\/(dev\/(std\w+|fd\/\d+)|proc\/\w+\/fd\/\d+)$/.test(path))
    throw unwritable(`${path} is a device or a pipe, not a plain file.`);
  const database = path.replace(STORE_SUFFIX, "");
  // Closing a file drops every lock that this process holds on it, so one in use is known by its log.
  if (existsSync(`${database}-wal`) || (existsSync(database) && isSqlite(database)))
    throw unwritable(`${path} is a database.`);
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
  checkReplaceable(out);
  if (name !== undefined && formatOf(out)) throw unwritable(`This crew makes a folder, so it cannot write ${out}.`);
  // A document that was read from a folder can also be written as one file.
  const mayBeFile = isFolder && name === undefined && /\.(md|docx|html?)$/i.test(out);
  if (existsSync(out) && statSync(out).isDirectory() !== isFolder && !mayBeFile) {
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

function isSqlite(path: string): boolean {
  return statSync(path).isFile() && startOf(path).toString("latin1", 0, 16) === "SQLite format 3\0";
}

function unwritable(why: string): QuorateError {
  return new QuorateError("output_unwritable", `${why} Give another path with --out.`);
}

export function isSameFile(a: string, b: string): boolean {
  const [x, y] = [a, b].map((path) => statSync(path, { throwIfNoEntry: false }));
  return a === b || (x !== undefined && x.ino === y?.ino && x.dev === y.dev);
}
