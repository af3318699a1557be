import { schemaRecord } from "../agents/schema-record.js";
import { checkCrew } from "./check-crew.js";
import type { Registries } from "./check-names.js";
import { checkRecords } from "./check-records.js";
import { checkShape } from "./check-shape.js";
import type { Crew } from "./crew.js";
import { takeCode } from "./crew-code.js";
import { inlineFiles } from "./inline-files.js";
import type { Layer } from "./layer.js";
import type { Merged } from "./merge-layers.js";
import { mergeLayers } from "./merge-layers.js";
import { crewError, type Mistake } from "./mistake.js";
import { entriesAt, isTree, valueAt } from "./tree.js";

/** Merges and checks a chain of layers, the base first. It throws every mistake at once, and imports no module. */
export function buildCrew(layers: readonly Layer[], registries: Registries): Crew {
  const merged = mergeLayers(layers);
  dropRemovedCheckers(merged, layers);
  const files = inlineFiles(merged);
  const records = checkRecords(merged.data);
  const code = takeCode(merged.data, records.length === 0 ? schemaRecord : undefined);
  const shape = checkShape(merged.data);
  // A value that was left out for being malformed would be missed by the check of what holds it.
  const isEcho = ({ path }: Mistake): boolean =>
    shape.mistakes.some(
      (other) => other.path.length === path.length + 1 && path.every((key, i) => other.path[i] === key),
    );
  const references = shape.definition ? checkCrew(shape.definition, registries) : [];
  const fresh = references.filter((mistake) => mistake.message.startsWith("unknown") || !isEcho(mistake));
  const mistakes = [...merged.mistakes, ...files, ...records, ...shape.mistakes, ...fresh];
  if (!shape.definition || mistakes.length > 0) throw crewError(mistakes.map(merged.locate));
  return { definition: shape.definition, code };
}

/** A crew that removes the agent whom its base names for the fact check gets the default checker. */
function dropRemovedCheckers({ data }: Merged, layers: readonly Layer[]): void {
  for (const [name] of entriesAt(data, ["stages"])) {
    const stage = valueAt(data, ["stages", name]);
    if (!isTree(stage) || typeof stage.factCheck !== "string") continue;
    const path = ["agents", stage.factCheck];
    if (valueAt(data, path) === undefined && layers.some((layer) => valueAt(layer.data, path))) delete stage.factCheck;
  }
}
