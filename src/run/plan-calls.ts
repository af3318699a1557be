import type { CrewDefinition, Stage } from "../crew/schema.js";
import { configuredSearch } from "../sources/search.js";
import type { RunSettings } from "../store/store.js";

/** The run ends at its first chance; it takes two iterations; or it takes all that it may, with a retry in each. */
export type Case = "low" | "likely" | "high";

/** Calls of one kind, with the bytes that each reads and writes. */
export interface PlannedCalls {
  agent: string;
  count: number;
  read: number;
  written: number;
}

export interface Workload {
  definition: CrewDefinition;
  settings: RunSettings;
  input?: string;
  /** Bytes of the brief and the sources that a request shows. */
  sources: number;
  isSmall(agent: string): boolean;
}

/** Bytes of a request beside its document and sources, and of its reply: means over a large model's runs of `pid`. */
const TASKS = {
  analyse: [10_000, 7500],
  review: [17_000, 3200],
  revise: [28_000, 10_000],
  verify: [10_000, 300],
  compare: [6000, 250],
  section: [12_000, 2500],
  short: [1500, 120],
} as const;
const SCALE = { low: 0.15, likely: 1, high: 1.3 };
/** What revision adds to a document, or a first draft has. */
const GROWTH = { low: 0, likely: 12_000, high: 20_000 };
/** A small model reads this much of a document, and of its sources, at once. */
const PAGE = 12_000;

export function planCalls(work: Workload, which: Case): PlannedCalls[] {
  const stages = Object.values(work.definition.stages);
  // A run may stop in its first stage.
  return stages.slice(0, which === "low" ? 1 : undefined).flatMap((stage) => planStage(work, stage, which));
}

function planStage(work: Workload, stage: Stage, which: Case): PlannedCalls[] {
  const { definition, settings, input, sources, isSmall } = work;
  const pick = (low: number, likely: number, high: number): number => ({ low, likely, high })[which];
  const before = Buffer.byteLength(input ?? "");
  const after = before + GROWTH[which];
  const cap = settings.maxIterations ?? stage.maxIterations;
  const iterations = pick(input === undefined && !stage.analyst ? 1 : 0, Math.min(cap, 2), cap);
  // An iteration that uses up the gate's retries is the last before a pause.
  const tries = pick(iterations, iterations, 2 * iterations + stage.gate.retries);
  const panel = Object.keys(stage.panel.reviewers);
  const planned: PlannedCalls[] = [];
  const add = (agent: string, task: keyof typeof TASKS, count: number, document: number): void => {
    const [framing, reply] = TASKS[isSmall(agent) ? "short" : task];
    const material = isSmall(agent) ? Math.min(PAGE, document) + Math.min(PAGE, sources) : document + sources;
    // A first revision may write the whole document anew.
    const rewritten = task === "revise" ? pick(0, 0, after / 4) : 0;
    planned.push({
      agent,
      count,
      read: material + framing * SCALE[which],
      written: pick(0, reply, reply * SCALE.high) + rewritten,
    });
  };

  if (stage.analyst) add(stage.analyst, "analyse", pick(1, 1, 2), before);

  const small = isSmall(stage.agent);
  if (stage.artifact === "record") add(stage.agent, "section", tries * pick(1, small ? 12 : 2, small ? 60 : 8), 0);
  else if (small) add(stage.agent, "short", tries * pick(1, 8, 24), after);
  else if ((settings.editing ?? stage.editing) === "sections") {
    const sections = Math.max(4, Object.keys(stage.sections).length + (input?.match(/^#+ /gm)?.length ?? 0));
    add(stage.agent, "section", tries * pick(1, Math.ceil(sections / 3), sections + 1), after);
  } else {
    add(stage.agent, "revise", tries, after);
    add(
      stage.factCheck ?? panel[0] ?? stage.agent,
      "verify",
      pick(0, tries, tries),
      pick(before, after, after + before),
    );
  }
  for (const agent of stage.candidates?.agents ?? []) add(agent, "revise", iterations, after);

  for (const reviewer of panel) {
    const questions = Object.values(stage.metrics).flatMap((metric) =>
      Object.values(metric.checklist).filter((item) =>
        (item.reviewers ?? metric.reviewers ?? panel).includes(reviewer),
      ),
    ).length;
    const each = isSmall(reviewer)
      ? pick(Math.min(1, questions), questions / 2 + 1, (questions + 4) * Math.ceil(after / PAGE))
      : 1;
    // The analyst's questions may pause the run before any review.
    if (input !== undefined)
      add(reviewer, "review", pick(settings.pause || stage.pause ? 0 : each, each, each), before);
    add(reviewer, "review", pick(0, iterations, iterations) * each, after);
    if (!isSmall(reviewer)) add(reviewer, "compare", pick(0, 0, iterations), 2 * after);
  }

  for (const name of new Set([stage.agent, stage.analyst ?? stage.agent, ...panel])) {
    const { tools = [], maxToolCalls = 0 } = definition.agents[name] ?? {};
    if (tools.some((tool) => tool !== "search" || tool in definition.tools || configuredSearch()))
      add(name, "compare", (iterations + 1) * pick(0, 1, maxToolCalls), after);
  }
  return planned;
}
