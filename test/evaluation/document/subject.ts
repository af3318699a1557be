import { loadCrew } from "../../../src/crew/load-crew.js";
import { documentOf } from "../../../src/document/artifact.js";
import { sectionsOf } from "../../../src/document/sections.js";
import { assess } from "../../../src/evaluation/assess.js";
import { mapRequirements } from "../../../src/evaluation/requirements.js";
import { computeScores } from "../../../src/evaluation/scores.js";

const crew = await loadCrew("pid");
export const stage = crew.definition.stages.refine;
const measures = crew.code.measures;

export function subjectOf(text, known = {}, wanted = stage.sections) {
  const artifact = documentOf(text);
  const sections = sectionsOf(artifact);
  const required = mapRequirements(sections, wanted, known);
  return { text, artifact, sections, required, inputs: {}, sources: [], records: {} };
}

/** What the pid crew's measures make of a text. */
export function measured(text, known = {}, wanted = stage.sections) {
  const assessment = assess(stage, subjectOf(text, known, wanted), measures);
  const linesOf = (name) => assessment.findings.filter(({ measure }) => measure === name).map(({ line }) => line);
  return { ...assessment, scores: computeScores(stage, assessment.measures), linesOf };
}
