import { BUILT_IN } from "../packs/index.js";
import { buildCrew } from "./build-crew.js";
import { callingFile } from "./calling-file.js";
import type { Registries } from "./check-names.js";
import type { Crew } from "./crew.js";
import type { CrewInput, DataOf } from "./crew-input.js";
import { findCrewFile, objectLayer } from "./layer.js";
import { chainOf, readChain } from "./layer-chain.js";

/** Checks a crew written in code. Files that it names are looked for beside the caller, then in the working folder. */
export function defineCrew<Records = unknown>(input: CrewInput & { records?: Records | null }): Crew<DataOf<Records>> {
  const { file, line } = callingFile(defineCrew);
  return buildCrew(chainOf(objectLayer(input, file, line)), registries()) as Crew<DataOf<Records>>;
}

/** Reads and checks a built-in crew or a crew file, without the modules of its measures and tools. */
export async function readCrew(source: string): Promise<Crew> {
  const file = findCrewFile(source);
  return { ...buildCrew(await readChain(file), registries()), file };
}

function registries(): Registries {
  return {
    measures: Object.keys(BUILT_IN.measures),
    fixes: Object.keys(BUILT_IN.fixes),
    records: Object.keys(BUILT_IN.records),
  };
}
