import type { Crew, Subject } from "../crew/crew.js";
import { loadCrew } from "../crew/load-crew.js";
import type { Stage } from "../crew/schema.js";
import { mainText } from "../document/artifact.js";
import { sectionsOf } from "../document/sections.js";
import { QuorateError } from "../errors.js";
import { mapRequirements } from "../evaluation/requirements.js";
import { gatherSources } from "./gather.js";
import { readInput, readInputs, readSources, withTemplate } from "./material.js";
import type { Material, ScoreOptions } from "./options.js";
import { addWarning } from "./warnings.js";

/** Reads a document as a crew's last stage would see it, outside any run. */
export async function readSubject(
  input: NonNullable<Material["input"]>,
  options: ScoreOptions,
): Promise<{ crew: Crew; stage: Stage; subject: Subject; file: string; warnings: string[] }> {
  const crew = await loadCrew(options.crew ?? "pid");
  const warnings: string[] = [];
  const warn = (message: string): void => addWarning({ warnings }, message);
  const [name = "", last] = Object.entries(crew.definition.stages).at(-1) ?? [];
  if (!last || last.artifact === "record") {
    throw new QuorateError(
      "invalid_option",
      `The ${crew.definition.name} crew makes no document, so it cannot score one.`,
    );
  }
  const { stage, guidance } = options.template
    ? await withTemplate(last, options.template, warn)
    : { stage: last, guidance: undefined };
  const { artifact } = await readInput(input, stage, warn);
  const { inputs, files } = readInputs(crew.definition, options.set ?? {}, [name], warn);
  files.push(...(await gatherSources([stage], { inputs, sources: files, warn, signal: options.signal })));
  const [text, sections] = [mainText(artifact), sectionsOf(artifact)];
  const subject: Subject = {
    text,
    artifact,
    sections,
    required: mapRequirements(sections, stage.sections, { guidance }),
    inputs,
    sources: [{ name: "the document", kind: "input", text }, ...(await readSources(options, warn)), ...files],
    records: {},
    original: artifact,
  };
  return { crew, stage, subject, file: typeof input === "string" ? input : (input.name ?? artifact.main), warnings };
}
