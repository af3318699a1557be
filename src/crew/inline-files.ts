import { existsSync, readdirSync } from "node:fs";
import { basename, dirname, resolve } from "node:path";
import { readText } from "../document/decode.js";
import { messageOf } from "../errors.js";
import { CODE_KEYS, IN_CODE } from "./crew-code.js";
import { plainLines } from "./layer.js";
import type { Merged } from "./merge-layers.js";
import { type Mistake, nearest, type Path } from "./mistake.js";
import { PROMPTS_FOLDER } from "./package-files.js";
import { entriesAt, setAt, valueAt } from "./tree.js";

/** Puts the text of prompt and report files in the place of their names, and makes the paths of modules absolute. */
export function inlineFiles({ data, layerAt }: Merged): Mistake[] {
  const mistakes: Mistake[] = [];
  const pathsUnder = (...path: Path): Path[] => entriesAt(data, path).map(([name]) => [...path, name]);
  const prompts = pathsUnder("agents").map((agent) => [...agent, "prompt"]);
  const reports = pathsUnder("stages").flatMap((stage) => pathsUnder(...stage, "reports"));

  for (const path of [...prompts, ...reports]) {
    const name = valueAt(data, path);
    const layer = layerAt(path);
    if (typeof name !== "string" || !layer || layer.loaded || !/^.{1,300}\.md$/i.test(name)) continue;
    const places = [...layer.folders, PROMPTS_FOLDER].map((folder) => resolve(folder, name));
    const file = places.find(existsSync);
    try {
      if (file) setAt(data, path, plainLines(readText(file).text));
      // A sentence that happens to end in a file's name is a prompt.
      else if (name.split(" ").length < 3) mistakes.push({ path, message: missing(name, places) });
    } catch (error) {
      mistakes.push({ path, message: messageOf(error) });
    }
  }

  for (const path of CODE_KEYS.flatMap((key) => pathsUnder(key))) {
    const name = valueAt(data, path);
    if (typeof name !== "string" || name === IN_CODE) continue;
    const places = (layerAt(path)?.folders ?? []).map((folder) => resolve(folder, name));
    const file = places.find(existsSync);
    if (file) setAt(data, path, file);
    else mistakes.push({ path, message: missing(name, places) });
  }
  return mistakes;
}

function missing(name: string, places: readonly string[]): string {
  const beside = places.flatMap((place) => {
    try {
      return readdirSync(dirname(place));
    } catch {
      return [];
    }
  });
  const best = nearest(basename(name), beside);
  return `the file ${name} does not exist. ${best?.close ? `Did you mean "${best.name}"?` : "Check the path."}`;
}
