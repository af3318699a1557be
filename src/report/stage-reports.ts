import type { Priority } from "../crew/crew.js";
import type { Stage } from "../crew/schema.js";
import { figureNamesOf } from "../crew/stage-names.js";
import { render } from "../crew/template.js";
import { deliverable } from "../evaluation/best-version.js";
import { carries } from "../evaluation/vote.js";
import type { Version } from "../ledger/types.js";
import { unansweredMusts } from "../ledger/unanswered-musts.js";
import { gradeOf } from "./grades.js";
import type { StoredRun } from "./stored-run.js";

const PRIORITIES: Priority[] = ["must", "should", "could"];

/**
 * Renders the `reports` of every stage that has a version, by report key. A template sees its stage's view,
 * `stages.NAME` for any stage's, `crew`, `runId` and `status`. What it prints is escaped for Markdown.
 */
export async function renderStageReports(stored: StoredRun): Promise<Record<string, string>> {
  const stages = Object.entries(stored.crew.stages);
  if (stages.every(([, stage]) => Object.keys(stage.reports).length === 0)) return {};
  const views: Record<string, object | null> = Object.fromEntries(
    await Promise.all(stages.map(async ([name, stage]) => [name, await stageView(stored, name, stage)])),
  );
  for (const version of stored.ledger.versions.filter(({ stage }) => !(stage in views))) {
    views[version.stage] = { record: (await stored.artifact(version)).data };
  }
  const status = stored.ledger.outcome?.status ?? (stored.ledger.pause ? "waiting" : "running");
  // With `from` and `until` a run holds only some of its crew's stages, and a template may name the others.
  const sliced = new Proxy(views, { has: () => true, get: (known, name) => Reflect.get(known, name) ?? null });
  const shared = { crew: stored.crew.name, runId: stored.run.id, status, stages: sliced };
  return Object.fromEntries(
    stages.flatMap(([name, { reports }]) =>
      views[name]
        ? Object.entries(reports).map(([key, template]) => [
            key,
            render(template, { ...shared, ...views[name] }, inline),
          ])
        : [],
    ),
  );
}

async function stageView(stored: StoredRun, name: string, stage: Stage): Promise<object | null> {
  const { ledger } = stored;
  const versions = ledger.versions.filter((each) => each.stage === name);
  const id = ledger.accepted[name] ?? (ledger.stage === name ? deliverable(ledger)?.id : null);
  const version = versions.find((each) => each.id === id);
  if (!version) return null;
  const input = versions.find((each) => each.author === "input");
  const ballots = await stored.ballots(version);
  const votes = ballots.map(({ reviewer, vote, reason }) => ({ reviewer, vote, reason }));
  const open = [
    ...ledger.feedback.filter((item) => item.stage === name && item.status === "open"),
    ...unansweredMusts(ledger, ballots),
  ];
  const feedback = PRIORITIES.map((priority) => {
    const items = open.filter((item) => item.priority === priority);
    const shown = items.map(({ id, from, section, text }) => ({ id, from, section, text }));
    return [priority, { count: items.length, items: shown }];
  });
  const figures = figuresOf(stage, version, input);
  const worst = stage.bands.overall?.at(-1)?.grade;
  const carried =
    Object.keys(stage.panel.reviewers).length === 0 ||
    carries(stage.panel, Object.fromEntries(votes.map(({ reviewer, vote }) => [reviewer, vote])));
  const sound = version.gate?.passed && !version.blockers?.length && !open.some(({ priority }) => priority === "must");
  const failing = worst !== undefined && figures.overall?.grade === worst;
  return {
    stage: name,
    version: version.id,
    unchanged: version === input,
    passed: version.gate?.passed ?? false,
    record: stage.artifact === "record" ? (await stored.artifact(version)).data : null,
    figures,
    checks: (version.gate?.checks ?? []).map(({ name, required, actual, passed, advisory }) => ({
      name,
      required,
      actual: actual ?? "-",
      result: passed === null ? "not checked" : passed ? "passed" : advisory ? "missed (advisory)" : "missed",
    })),
    feedback: Object.fromEntries(feedback),
    questions: ledger.questions.filter((each) => each.stage === name && each.answer === undefined),
    votes,
    recommendation: failing ? "REJECT" : sound && carried ? "APPROVE" : "REVISE",
  };
}

/** Every measure and score that the stage may have, so that a template can name one that has no value yet. */
function figuresOf(stage: Stage, version: Version, input?: Version): Record<string, Record<string, string | number>> {
  const { thresholds } = stage.gate;
  const figure = (name: string, from?: Version): { value: string | number; grade: string } => {
    const of = thresholds[name]?.of ?? name;
    const checked = from?.gate?.checks.find((check) => (thresholds[check.name]?.of ?? check.name) === of)?.actual;
    const value = from?.measures?.[of] ?? from?.scores?.[of] ?? checked ?? null;
    if (value === null) return { value: "-", grade: "not checked" };
    return { value, grade: gradeOf(value, stage.bands[name]) };
  };
  return Object.fromEntries(
    figureNamesOf(stage).map((name) => {
      const before = figure(name, input);
      return [name, { ...figure(name, version), before: before.value, beforeGrade: before.grade }];
    }),
  );
}

function inline(value: unknown): string {
  return String(value)
    .replace(/[\s\p{Cc}]+/gu, " ")
    .replace(/[\\`*[\]<>|~]|&(?=#?\w{1,32};)|(?<![a-z\d])_|_(?![a-z\d])/gi, "\\$&");
}
