import type { Subject } from "../crew/crew.js";
import { loadCrew } from "../crew/load-crew.js";
import { mainText } from "../document/artifact.js";
import { sectionsOf } from "../document/sections.js";
import { QuorateError } from "../errors.js";
import { assess } from "../evaluation/assess.js";
import { checkGate } from "../evaluation/gate.js";
import { mapRequirements } from "../evaluation/requirements.js";
import { computeScores, missedTargets, targetsOf } from "../evaluation/scores.js";
import type { ScoreResult } from "../report/result.js";
import { readInput, readInputs, readSources, withTemplate } from "./material.js";
import type { Material, ScoreOptions } from "./options.js";
import { addWarning } from "./warnings.js";

/** Scores a document against a crew's last stage. Without `judge`, it calls no model and gives the measured part. */
export async function scoreDocument(
  input: NonNullable<Material["input"]>,
  options: ScoreOptions = {},
): Promise<ScoreResult> {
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
  const { measures, findings, unfilled } = assess(stage, subject, crew.code.measures);
  const panel = options.judge
    ? await (await import("./review-once.js")).reviewOnce(crew, stage, subject, options)
    : undefined;
  const measured = computeScores(stage, measures);
  const scores = panel ? computeScores(stage, measures, panel) : measured;
  const gate = checkGate(stage, { ...measured, ...measures }, panel && scores, subject);
  // A score that needs a model, or another language, counts neither way in the measured part.
  const missed = missedTargets(stage, scores).filter((each) => panel || scores[each] !== null);
  const located = findings.map(({ line, message, file, measure, priority }) => ({
    line,
    message,
    file,
    measure,
    priority,
  }));
  return {
    file: typeof input === "string" ? input : (input.name ?? artifact.main),
    crew: crew.definition.name,
    passed:
      gate.passed &&
      panel?.carried !== false &&
      unfilled.length + missed.length === 0 &&
      !findings.some((each) => each.priority === "must" && !each.idle),
    judged: panel !== undefined,
    scores,
    targets: targetsOf(stage),
    measures,
    checks: gate.checks,
    ballots: (panel?.ballots ?? []).map(({ reviewer, vote, reason }) => ({ reviewer, vote, reason })),
    warnings,
    findings: [...located, ...(panel?.findings ?? [])].sort(
      (a, b) => (a.file ?? "").localeCompare(b.file ?? "") || a.line - b.line,
    ),
  };
}
