import type { Layer } from "./layer.js";
import { type Located, type Mistake, type Path, unknownName } from "./mistake.js";
import { keysAt, SHORTHAND_KEYS } from "./schema-keys.js";
import { copyTree, entriesAt, isTree, type Tree, valueAt } from "./tree.js";

export interface Merged {
  data: Tree;
  mistakes: Mistake[];
  /** The layer that wrote the value at a path, or else the nearest thing around it. */
  layerAt(path: Path): Layer | undefined;
  locate(mistake: Mistake): Located;
}

/** A layer with its shorthand written out. */
interface Expanded {
  layer: Layer;
  data: Tree;
  /** Turns a path into `data` back into the path as the user wrote it. */
  written(path: Path): Path;
}

/** Lays each layer over those before it: maps merge deeply, lists replace, and null removes a key. */
export function mergeLayers(layers: readonly Layer[]): Merged {
  const mistakes: Mistake[] = [];
  const applied: Expanded[] = [];
  let data: Tree = {};
  for (const layer of layers) {
    for (const part of expand(layer, data)) {
      data = merge(data, part.data, [], mistakes);
      applied.unshift(part);
    }
  }

  function trace(path: Path): { part?: Expanded; found: Path } {
    const part = applied.find((candidate) => valueAt(candidate.data, path) !== undefined);
    const inList = applied.find((candidate) =>
      path.some((_, end) => Array.isArray(valueAt(candidate.data, path.slice(0, end)))),
    );
    if (path.length === 0 || (part && (!inList || inList === part))) return { part, found: path };
    return trace(path.slice(0, -1));
  }

  return {
    data,
    mistakes,
    layerAt: (path) => trace(path).part?.layer,
    locate({ path, message }) {
      const { part, found } = trace(path);
      const shown = (part?.written(path) ?? path).join(".");
      const line = part?.layer.lineOf(part.written(found));
      return { file: part?.layer.file, line, message: shown ? `${shown}: ${message}` : message };
    },
  };
}

function expand(layer: Layer, base: Tree): Expanded[] {
  const { extends: _base, $schema: _schema, ...own } = layer.data;
  const isShorthand = ([key]: [string, unknown]): boolean => SHORTHAND_KEYS.includes(key);
  const short = Object.entries(own).filter(isShorthand);
  const long: Expanded = {
    layer,
    data: Object.fromEntries(Object.entries(own).filter((entry) => !isShorthand(entry))),
    written: (path) => path,
  };
  if (short.length === 0) return [long];
  const stages = merge(base, long.data, [], []);
  const stage = entriesAt(stages, ["stages"]).at(-1)?.[0] ?? "main";
  const data = { stages: { [stage]: Object.fromEntries(short) } };
  return [long, { layer, data, written: (path) => (path[0] === "stages" && path[1] === stage ? path.slice(2) : path) }];
}

function merge(base: Tree, over: Tree, path: Path, mistakes: Mistake[]): Tree {
  const result = new Map(Object.entries(base));
  for (const [key, value] of Object.entries(over)) {
    const here = [...path, key];
    const under = result.get(key);
    if (value === undefined) continue;
    if (value === null) {
      const known = keysAt(path) ?? Object.keys(base);
      if (!result.delete(key) && !known.includes(key)) {
        mistakes.push({ path: here, message: `null removes nothing: ${unknownName("name", key, known)}` });
      }
    } else if (isTree(value)) result.set(key, merge(isTree(under) ? under : {}, value, here, mistakes));
    else result.set(key, copyTree(value));
  }
  return Object.fromEntries(result);
}
