import { existsSync } from "node:fs";
import { RECORDS } from "./agents/records/registry.js";
import { buildCrew } from "./crew/build-crew.js";
import { callingFile } from "./crew/calling-file.js";
import type { Registries } from "./crew/check-names.js";
import type { Crew } from "./crew/crew.js";
import { loadCode, missingCode } from "./crew/crew-code.js";
import type { CrewInput } from "./crew/crew-input.js";
import { findCrewFile, isCrew, objectLayer } from "./crew/layer.js";
import { chainOf, readChain } from "./crew/layer-chain.js";
import { builtInFile } from "./crew/package-files.js";
import type { CrewDefinition } from "./crew/schema.js";
import { QuorateError } from "./errors.js";
import { FIXES, MEASURES } from "./evaluation/registry.js";

export type { CrewInput } from "./crew/crew-input.js";
export { builtInCrews } from "./crew/package-files.js";

const builtIn = new Map<string, Crew>();

/**
 * Loads and checks a built-in crew by name, or a crew file: YAML, JSON, or a module whose default export is a crew.
 * The modules that the crew names are imported. Throws `invalid_crew`, listing every mistake.
 */
export async function loadCrew(source: string | Crew): Promise<Crew> {
  if (typeof source !== "string") return complete(isCrew(source) ? source : defineCrew(source));
  const file = findCrewFile(source);
  const crew = builtIn.get(source) ?? { ...buildCrew(await readChain(file), registries()), file };
  if (builtInFile(source)) builtIn.set(source, crew);
  // A copy, so that what one caller changes reaches no other.
  return complete({ ...crew, definition: structuredClone(crew.definition) });
}

/** Checks a crew written in code. Files that it names are looked for beside the caller, then in the working folder. */
export function defineCrew(input: CrewInput): Crew {
  const { file, line } = callingFile(defineCrew);
  return buildCrew(chainOf(objectLayer(input, file, line)), registries());
}

/** The crew of a stored run: its definition as it was, with the code that could not be stored. */
export async function restoreCrew(definition: CrewDefinition, file: string | undefined, given?: Crew): Promise<Crew> {
  let code = given?.code;
  if (missingCode(definition, code).length > 0 && file && existsSync(file)) {
    const saved = (await loadCrew(file)).code;
    code = {
      measures: { ...saved.measures, ...code?.measures },
      tools: { ...saved.tools, ...code?.tools },
      models: { ...saved.models, ...code?.models },
    };
  }
  return complete({ definition, code: code ?? { measures: {}, tools: {}, models: {} }, file });
}

async function complete(crew: Crew): Promise<Crew> {
  const missing = missingCode(crew.definition, crew.code);
  if (missing.length > 0) {
    throw new QuorateError(
      "invalid_crew",
      `The crew "${crew.definition.name}" was given ${missing.join(", ")} as code, which is not stored with a run. ` +
        "Pass `crew` again, from a script: resumeRun(runId, { crew }).",
    );
  }
  return { ...crew, code: await loadCode(crew.definition, crew.code) };
}

function registries(): Registries {
  return { measures: Object.keys(MEASURES), fixes: Object.keys(FIXES), records: Object.keys(RECORDS) };
}
