import { existsSync, realpathSync } from "node:fs";
import { basename } from "node:path";
import { isCrew } from "./crew-code.js";
import { importDefault } from "./import-default.js";
import { fileLayer, findCrewFile, isModule, type Layer, objectLayer } from "./layer.js";
import { crewError } from "./mistake.js";

/** A file's layer and all that it extends, the base first. */
export async function readChain(file: string, above: Layer[] = []): Promise<Layer[]> {
  const layer = isModule(file) ? objectLayer(await importDefault(file), file) : fileLayer(file);
  const chain = [layer, ...above];
  const base = baseOf(layer, chain);
  return typeof base === "string" ? readChain(base, chain) : [...base, ...chain];
}

/** The same for a layer at hand, without waiting, and so without importing a module. */
export function chainOf(layer: Layer, above: Layer[] = []): Layer[] {
  const chain = [layer, ...above];
  const base = baseOf(layer, chain);
  if (typeof base !== "string") return [...base, ...chain];
  if (isModule(base)) throw refusal(layer, `import ${basename(base)} yourself, and give its crew as \`extends\`.`);
  return chainOf(fileLayer(base), chain);
}

/** The file to read next, or the layers with which the chain ends. */
function baseOf(layer: Layer, chain: readonly Layer[]): string | Layer[] {
  const base = layer.data.extends;
  if (base === undefined || base === null) return [];
  if (isCrew(base)) return [objectLayer(base, base.file)];
  if (typeof base !== "string") throw refusal(layer, "expected the name of one built-in crew, or a file.");
  const file = findCrewFile(base, layer);
  const files = chain.flatMap((link) => link.file ?? []).reverse();
  if (files.some((seen) => existsSync(seen) && realpathSync(seen) === realpathSync(file))) {
    throw refusal(
      layer,
      `these extend each other in a circle: ${[...files, file].map((f) => basename(f)).join(" → ")}.`,
    );
  }
  return file;
}

function refusal(layer: Layer, message: string): Error {
  return crewError([{ file: layer.file, line: layer.lineOf(["extends"]), message: `extends: ${message}` }]);
}
