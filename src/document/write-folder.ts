import { accessSync, constants, existsSync, lstatSync, statSync } from "node:fs";
import { mkdir, mkdtemp, readdir, readFile, rename, rm, writeFile } from "node:fs/promises";
import { dirname, join, resolve } from "node:path";
import { messageOf, QuorateError } from "../errors.js";
import type { Artifact } from "./artifact.js";

type Files = Record<string, { bytes: Buffer; executable: boolean }>;

interface InstallOptions {
  force?: boolean;
}

/** Every file of a folder, text and binary, by relative path. No path in the result leads outside the folder. */
export function folderFiles(artifact: Artifact): Files {
  const executable = new Set(artifact.folder?.executable);
  const decode = (files: Record<string, string>, encoding: BufferEncoding): [string, Files[string]][] =>
    Object.entries(files).map(([path, content]) => {
      if (!path.split("/").every(isOneName)) throw unwritable(`The file name "${path}" would leave its folder.`);
      return [path, { bytes: Buffer.from(content, encoding), executable: executable.has(path) }];
    });
  return Object.fromEntries([...decode(artifact.folder?.binaries ?? {}, "base64"), ...decode(artifact.files, "utf8")]);
}

/** Throws if an installation is sure to fail. Without a name, as before a first draft, it checks only the directory. */
export function checkInstall(name: string | undefined, directory: string, { force }: InstallOptions = {}): void {
  let existing = resolve(directory);
  while (!existsSync(existing) && dirname(existing) !== existing) existing = dirname(existing);
  try {
    if (!statSync(existing).isDirectory()) throw new Error(`${existing} is not a folder`);
    accessSync(existing, constants.W_OK);
  } catch (cause) {
    throw unwritable(`Cannot install into ${directory}: ${messageOf(cause)}. Choose another folder.`, cause);
  }
  if (name === undefined) return;
  const target = targetOf(name, directory);
  if (!force && isTaken(target)) throw taken(target);
}

/** Copies the folder to DIRECTORY/NAME, whole or not at all, and returns that path. A link there is never followed. */
export async function installFolder(
  artifact: Artifact,
  directory: string,
  { force }: InstallOptions = {},
): Promise<string> {
  const target = targetOf(artifact.folder?.name ?? "", directory);
  const files = folderFiles(artifact);
  checkInstall(undefined, directory);
  try {
    if (isTaken(target)) {
      if (await holdsExactly(target, files)) return target;
      if (!force) throw taken(target);
    }
    await mkdir(directory, { recursive: true });
    await swapIn(files, target, force === true);
    return target;
  } catch (cause) {
    if (cause instanceof QuorateError) throw cause;
    throw unwritable(`Cannot install ${target}: ${messageOf(cause)}.`, cause);
  }
}

/** Writes into a new folder beside the target, where no link can lie in the way, and renames it. */
async function swapIn(files: Files, target: string, replace: boolean): Promise<void> {
  const staging = await mkdtemp(join(dirname(target), ".quorate-install-"));
  const [fresh, old] = [join(staging, "new"), join(staging, "old")];
  try {
    for (const [path, { bytes, executable }] of Object.entries(files)) {
      await mkdir(dirname(join(fresh, path)), { recursive: true });
      await writeFile(join(fresh, path), bytes, { flag: "wx", mode: executable ? 0o777 : 0o666 });
    }
    if (replace && isTaken(target)) await rename(target, old);
    await rename(fresh, target);
  } catch (error) {
    // If this fails too, the staging folder stays, with the earlier copy in it.
    if (isTaken(old)) await rename(old, target);
    await rm(staging, { recursive: true, force: true });
    throw error;
  }
  await rm(staging, { recursive: true, force: true });
}

async function holdsExactly(folder: string, files: Files): Promise<boolean> {
  const missing = new Map(Object.entries(files));
  const matches = async (relative: string): Promise<boolean> => {
    const path = join(folder, relative);
    const stats = lstatSync(path);
    if (stats.isDirectory()) {
      for (const name of await readdir(path))
        if (!(await matches(relative ? `${relative}/${name}` : name))) return false;
      return true;
    }
    const file = missing.get(relative);
    missing.delete(relative);
    if (!file || !stats.isFile() || stats.size !== file.bytes.length) return false;
    const sameMode = process.platform === "win32" || file.executable === ((stats.mode & 0o100) !== 0);
    return sameMode && file.bytes.equals(await readFile(path));
  };
  return (await matches("")) && missing.size === 0;
}

function targetOf(name: string, directory: string): string {
  if (!isOneName(name)) throw unwritable(`"${name}" cannot be the name of an installed folder. Use a plain name.`);
  return resolve(directory, name);
}

/** Looser than `isSafePath`, since a person's own folder may hold names such as `.gitignore`. */
function isOneName(name: string): boolean {
  return !/^[. ]*$|[/\\\0]/.test(name) && !(process.platform === "win32" && name.includes(":"));
}

function isTaken(path: string): boolean {
  return lstatSync(path, { throwIfNoEntry: false }) !== undefined;
}

function taken(target: string): QuorateError {
  return unwritable(`${target} already exists. Pass --force to replace it, or install into another folder.`);
}

function unwritable(message: string, cause?: unknown): QuorateError {
  return new QuorateError("output_unwritable", message, { cause });
}
