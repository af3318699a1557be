import { RECORDS } from "./agents/records/registry.js";
import { buildCrew } from "./crew/build-crew.js";
import { callingFile } from "./crew/calling-file.js";
import type { Registries } from "./crew/check-names.js";
import type { Crew } from "./crew/crew.js";
import type { CrewInput } from "./crew/crew-input.js";
import { findCrewFile, objectLayer } from "./crew/layer.js";
import { chainOf, readChain } from "./crew/layer-chain.js";
import { FIXES, MEASURES } from "./evaluation/registry.js";

/** Checks a crew written in code. Files that it names are looked for beside the caller, then in the working folder. */
export function defineCrew(input: CrewInput): Crew {
  const { file, line } = callingFile(defineCrew);
  return buildCrew(chainOf(objectLayer(input, file, line)), registries());
}

/** Reads and checks a built-in crew or a crew file, without the modules of its measures and tools. */
export async function readCrew(source: string): Promise<Crew> {
  const file = findCrewFile(source);
  return { ...buildCrew(await readChain(file), registries()), file };
}

function registries(): Registries {
  return { measures: Object.keys(MEASURES), fixes: Object.keys(FIXES), records: Object.keys(RECORDS) };
}
