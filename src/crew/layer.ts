import { existsSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { readText } from "../document/decode.js";
import { messageOf } from "../errors.js";
import { CODE_KEYS, IN_CODE, isCrew } from "./crew-code.js";
import { crewError, type Path, unknownName } from "./mistake.js";
import { builtInCrews, builtInFile } from "./package-files.js";
import { parseYaml } from "./parse-yaml.js";
import { copyTree, isTree, setAt, type Tree } from "./tree.js";

const MAX_FILE_BYTES = 256 * 1024;

/** One file or object in a chain of `extends`. */
export interface Layer {
  data: Tree;
  file?: string;
  /** Where the files that it names are looked for, in order. */
  folders: string[];
  lineOf(path: Path): number | undefined;
  /** It is a crew that was checked before, so its prompts are text already. */
  loaded?: boolean;
}

export function isModule(file: string): boolean {
  return /\.[cm]?[jt]s$/i.test(file);
}

/** The file of a built-in name or a path. `from` is the layer whose `extends` names it. */
export function findCrewFile(source: string, from?: Layer): string {
  const builtIn = builtInFile(source);
  if (builtIn) return builtIn;
  const place = { file: from?.file, line: from?.lineOf(["extends"]) };
  if (!isModule(source) && !/\.(ya?ml|json)$/i.test(source)) {
    const files = "A crew of your own is a .yaml, .json, .ts or .js file.";
    throw crewError([{ ...place, message: `${unknownName("crew", source, builtInCrews())} ${files}` }]);
  }
  const file = (from?.folders ?? [process.cwd()]).map((folder) => resolve(folder, source)).find(existsSync);
  if (!file) throw crewError([{ ...place, message: `the crew file ${source} does not exist. Check the path.` }]);
  return file;
}

export function fileLayer(file: string): Layer {
  let text: string;
  try {
    text = readText(file, MAX_FILE_BYTES).text;
  } catch (cause) {
    throw crewError([{ message: messageOf(cause) }], cause);
  }
  const { data, lineOf } = parseYaml(plainLines(text), file);
  if (!isTree(data) || Object.keys(data).length === 0) {
    throw crewError([{ file, line: 1, message: "it holds no crew. `quorate init` writes one to start from." }]);
  }
  return { data, file, folders: [dirname(file)], lineOf };
}

/** The layer of a checked crew, or of a crew's data given in code. */
export function objectLayer(value: unknown, file?: string, line?: number): Layer {
  const place = { file, folders: [...(file ? [dirname(file)] : []), process.cwd()], lineOf: () => line };
  if (!isTree(value)) throw crewError([{ file, line, message: "expected a crew, such as defineCrew({ … }) gives." }]);
  if (!isCrew(value)) return { ...place, data: value };
  const data = copyTree(value.definition) as Tree;
  for (const [name, model] of Object.entries(value.code.models)) setAt(data, ["agents", name, "model"], model);
  for (const kind of CODE_KEYS) {
    for (const [name, part] of Object.entries(value.code[kind])) {
      if (value.definition[kind][name] === IN_CODE) setAt(data, [kind, name], part);
    }
  }
  return { ...place, data, loaded: true };
}

/** Evens out what editors and pasting leave behind: a byte order mark, line ends, non-breaking indentation. */
export function plainLines(text: string): string {
  return text
    .replace(/^\ufeff/, "")
    .replace(/\r\n?/g, "\n")
    .replaceAll("\u00a0", " ");
}
