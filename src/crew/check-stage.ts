import { isSafePath } from "../document/artifact.js";
import { checkKeys, checkList, checkName, checkTemplate, mistakeIf, type Registries } from "./check-names.js";
import { checkReport } from "./check-report.js";
import type { Mistake, Path } from "./mistake.js";
import type { CrewDefinition, Stage } from "./schema.js";
import { draftsOf } from "./stage-names.js";

export function checkStage(name: string, stage: Stage, crew: CrewDefinition, registries: Registries): Mistake[] {
  const path = ["stages", name];
  const agents = Object.keys(crew.agents);
  const stages = Object.keys(crew.stages);
  const measures = [...Object.keys(crew.measures), ...registries.measures];
  const figures = [...Object.keys(stage.metrics), "overall", ...measures];
  const isRecord = stage.artifact === "record";
  return [
    ...checkName([...path, "agent"], "agent", stage.agent, agents),
    ...checkName([...path, "analyst"], "agent", stage.analyst, agents),
    ...checkName([...path, "factCheck"], "agent", stage.factCheck, agents),
    ...checkName([...path, "record"], "record", stage.record, [...Object.keys(crew.records), ...registries.records]),
    ...mistakeIf(
      isRecord !== (stage.record !== undefined),
      [...path, isRecord ? "artifact" : "record"],
      "`artifact: record` and `record` go together.",
    ),
    ...mistakeIf(!isSafePath(stage.main), [...path, "main"], "expected a plain path inside the folder."),
    ...checkName([...path, "outlineFrom"], "earlier stage", stage.outlineFrom, stages.slice(0, stages.indexOf(name))),
    ...checkKeys([...path, "measures"], "measure", stage.measures, measures),
    ...checkKeys([...path, "bands"], "measure or metric", stage.bands, [
      ...figures,
      ...Object.keys(stage.gate.thresholds),
    ]),
    ...checkMeasuredSections([...path, "measures"], stage, crew),
    ...checkMetrics([...path, "metrics"], stage, measures),
    ...checkGate([...path, "gate"], stage, figures, [...Object.keys(crew.fixes), ...registries.fixes]),
    ...Object.entries(stage.gate.thresholds).flatMap(([key, { needs }]) =>
      checkList([...path, "gate", "thresholds", key, "needs"], "input", needs, [
        ...Object.keys(crew.inputs),
        "context",
      ]),
    ),
    ...checkPanel([...path, "panel"], stage, agents),
    ...checkCandidates([...path, "candidates"], stage, crew),
    ...checkTemplate([...path, "pausePrompt"], stage.pausePrompt, ["iteration", "preview"]),
    ...Object.entries(stage.reports).flatMap(([key, report]) =>
      checkReport([...path, "reports", key], report, stage, crew),
    ),
    ...mistakeIf(
      stage.minIterations > stage.maxIterations,
      [...path, "minIterations"],
      `this is above maxIterations, ${stage.maxIterations}.`,
    ),
  ];
}

/** A built-in measure that looked in a misspelt section would find nothing, and count as not applicable. */
function checkMeasuredSections(path: Path, { measures, sections }: Stage, crew: CrewDefinition): Mistake[] {
  const required = Object.keys(sections);
  return Object.entries(measures).flatMap(([name, options]) => {
    if (name in crew.measures || required.length === 0 || !Array.isArray(options.sections)) return [];
    const known = [...new Set([...required, ...Object.keys(Object(options.headings))])];
    return checkList([...path, name, "sections"], "section", options.sections.map(String), known);
  });
}

function checkMetrics(path: Path, stage: Stage, measures: readonly string[]): Mistake[] {
  const panel = Object.keys(stage.panel.reviewers);
  const gated = Object.entries(stage.gate.thresholds).map(([name, { of }]) => of ?? name);
  return Object.entries(stage.metrics).flatMap(([name, metric]) => {
    const here = [...path, name];
    const items = Object.entries(metric.checklist);
    // The stage's own agent answers a checklist that the gate depends on.
    const judged = gated.includes(name) || gated.includes("overall");
    const unanswered = !judged && items.some(([, item]) => (item.reviewers ?? metric.reviewers ?? panel).length === 0);
    const empty = items.length === 0 && Object.keys(metric.measures).length === 0;
    const others = Object.keys(stage.metrics).filter((other) => other !== name);
    return [
      // A misspelt override makes a new metric that holds only a target.
      ...(empty ? checkName(here, "metric", name, others) : []).map((mistake) => ({
        ...mistake,
        message: `${mistake.message} A new metric needs measures or a checklist.`,
      })),
      ...mistakeIf(name === "overall", here, '"overall" is the mean of the metrics. Give this one another name.'),
      ...mistakeIf(
        (metric.target ?? 0) > metric.max,
        [...here, "target"],
        `this is above the metric's max, ${metric.max}.`,
      ),
      ...checkKeys([...here, "measures"], "measure", metric.measures, measures),
      ...checkList([...here, "reviewers"], "reviewer", metric.reviewers, panel),
      ...mistakeIf(
        unanswered,
        [...here, "checklist"],
        "nobody can answer this checklist. Give it a reviewer on the panel, or a threshold in the gate.",
      ),
      ...items.flatMap(([id, item]) => [
        ...checkList([...here, "checklist", id, "reviewers"], "reviewer", item.reviewers, panel),
        ...checkName([...here, "checklist", id, "section"], "section", item.section, Object.keys(stage.sections)),
      ]),
    ];
  });
}

function checkGate(path: Path, { gate }: Stage, figures: readonly string[], fixes: readonly string[]): Mistake[] {
  return [
    ...Object.entries(gate.thresholds).flatMap(([name, { min, max, of }]) => {
      const here = [...path, "thresholds", name];
      const valid = of
        ? figures
        : [...figures, ...Object.keys(gate.thresholds).filter((key) => gate.thresholds[key]?.of)];
      return [
        ...checkName(of ? [...here, "of"] : here, "measure or metric", of ?? name, valid),
        ...mistakeIf(min === undefined && max === undefined, here, "a threshold needs min, max or both."),
        ...mistakeIf(min !== undefined && max !== undefined && min > max, here, `min, ${min}, is above max, ${max}.`),
      ];
    }),
    ...gate.ladder.flatMap((strategy, index) => [
      ...checkList([...path, "ladder", index, "missed"], "threshold", strategy.missed, Object.keys(gate.thresholds)),
      ...checkName([...path, "ladder", index, "fix"], "fix", strategy.fix, fixes),
    ]),
  ];
}

function checkCandidates(path: Path, { candidates, panel, artifact }: Stage, crew: CrewDefinition): Mistake[] {
  if (!candidates) return [];
  const { agents, inputs } = candidates;
  const count = draftsOf(candidates);
  const total = count + inputs.length;
  const voter = agents.find((name) => name in panel.reviewers);
  return [
    ...checkList([...path, "agents"], "agent", agents, Object.keys(crew.agents)),
    ...checkList([...path, "inputs"], "input", inputs, Object.keys(crew.inputs)),
    ...mistakeIf(Object.keys(panel.reviewers).length === 0, path, "candidates need a panel to rank them."),
    ...mistakeIf(total < 2 || total > 26, path, `a vote takes 2 to 26 candidates, and this makes ${total}.`),
    ...mistakeIf(count < agents.length, [...path, "count"], "this leaves some of the agents without a candidate."),
    ...mistakeIf(voter !== undefined, [...path, "agents"], `"${voter}" is on the panel, and a writer never votes.`),
    ...mistakeIf(artifact === "folder" && inputs.length > 0, [...path, "inputs"], "an input cannot hold a folder."),
  ];
}

function checkPanel(path: Path, { panel, agent }: Stage, agents: readonly string[]): Mistake[] {
  const reviewers = Object.keys(panel.reviewers);
  return [
    ...checkKeys([...path, "reviewers"], "agent", panel.reviewers, agents),
    ...mistakeIf(
      reviewers.includes(agent),
      [...path, "reviewers", agent],
      `"${agent}" writes this stage, and the writer never votes. Take it off the panel.`,
    ),
    ...mistakeIf(
      panel.quorum > reviewers.length,
      [...path, "quorum"],
      `a quorum of ${panel.quorum} is more than the panel, which has ${reviewers.length}.`,
    ),
  ];
}
