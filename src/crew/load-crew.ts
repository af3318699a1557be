import { existsSync } from "node:fs";
import { QuorateError } from "../errors.js";
import type { Crew } from "./crew.js";
import { isCrew, loadCode, missingCode } from "./crew-code.js";
import { builtInFile } from "./package-files.js";
import type { CrewDefinition } from "./schema.js";
import { readSnapshot } from "./snapshot.js";

const NO_CODE: Crew["code"] = { measures: {}, fixes: {}, records: {}, tools: {}, models: {} };
const builtIn = new Map<string, CrewDefinition>();

/**
 * Loads and checks a built-in crew by name, or a crew file: YAML, JSON, or a module whose default export is a crew.
 * The modules that the crew names are imported. Throws `invalid_crew`, listing every mistake.
 */
export async function loadCrew(source: string | Crew): Promise<Crew> {
  if (isCrew(source)) return complete(source);
  if (typeof source !== "string") {
    throw new QuorateError("invalid_crew", "A crew is a built-in name, a file, or what defineCrew({ … }) gives.");
  }
  const file = builtInFile(source);
  if (!file) return complete(await read(source));
  const definition = builtIn.get(source) ?? readSnapshot(source) ?? (await read(source)).definition;
  builtIn.set(source, definition);
  // A copy, so that what one caller changes reaches no other.
  return complete({ definition: structuredClone(definition), code: NO_CODE, file });
}

/** The crew of a stored run: its definition as it was, with the code that could not be stored. */
export async function restoreCrew(definition: CrewDefinition, file: string | undefined, given?: Crew): Promise<Crew> {
  let code = given?.code;
  if (missingCode(definition, code).length > 0 && file && existsSync(file)) {
    const saved = (await loadCrew(file)).code;
    code = {
      measures: { ...saved.measures, ...code?.measures },
      fixes: { ...saved.fixes, ...code?.fixes },
      records: { ...saved.records, ...code?.records },
      tools: { ...saved.tools, ...code?.tools },
      models: { ...saved.models, ...code?.models },
    };
  }
  return complete({ definition, code: code ?? NO_CODE, file });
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

async function read(source: string): Promise<Crew> {
  return (await import("./define-crew.js")).readCrew(source);
}
