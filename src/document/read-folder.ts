import { isUtf8 } from "node:buffer";
import { basename, resolve, sep } from "node:path";
import { QuorateError } from "../errors.js";
import type { Artifact } from "./artifact.js";
import { checkNesting } from "./check-text.js";
import type { Warn } from "./decode.js";
import { isBinary, readBytes, readText } from "./decode.js";
import { LIMITS, tooLarge } from "./limits.js";
import { isFolder, listFiles } from "./list-files.js";

/**
 * Reads a folder, given it or its main file. The main file may be in any encoding, or missing, which is for measures
 * to report. Of the others, only UTF-8 text can be edited; the rest is carried along byte for byte.
 */
export async function readFolder(path: string, main: string, warn: Warn = process.emitWarning): Promise<Artifact> {
  const folder = isFolder(path) ? path : folderOf(path, main);
  const listed = listFiles(folder);
  if (listed.length === 0) throw new QuorateError("invalid_input", `${folder} is empty: it holds no files.`);
  const size = listed.reduce((sum, file) => sum + file.stats.size, 0);
  if (size > LIMITS.folderBytes) throw tooLarge(folder, LIMITS.folderBytes);

  const files: [string, string][] = [];
  const binaries: [string, string][] = [];
  for (const file of listed) {
    if (file.name === main) {
      const { text, encoding } = readText(file.path, LIMITS.textBytes, warn);
      if (encoding !== "utf-8") warn(`${file.path} is ${encoding}. In a refined folder it is written as UTF-8.`);
      checkNesting(text, file.path);
      files.unshift([main, text]);
      continue;
    }
    const bytes = readBytes(file.path, LIMITS.folderBytes);
    const text = bytes.length <= LIMITS.textBytes && isUtf8(bytes) ? bytes.toString("utf8") : undefined;
    if (text === undefined || isBinary(text)) binaries.push([file.name, bytes.toString("base64")]);
    else files.push([file.name, text]);
  }
  const executable = listed.filter((file) => file.stats.mode & 0o100).map((file) => file.name);
  // An earlier run's output, NAME.refined, still stands for NAME.
  const name = basename(resolve(folder)).replace(/(?<=.)(\.refined)+$/, "");
  return {
    main,
    files: Object.fromEntries(files),
    folder: { name, binaries: Object.fromEntries(binaries), executable },
  };
}

function folderOf(file: string, main: string): string {
  const ending = `${sep}${main.replaceAll("/", sep)}`;
  const whole = resolve(file);
  if (whole.toLowerCase().endsWith(ending.toLowerCase())) return whole.slice(0, 1 - ending.length);
  throw new QuorateError(
    "invalid_input",
    `${file} is a file, and this crew works on a folder. Name the folder, or its ${main}.`,
  );
}
