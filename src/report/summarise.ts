import { relative } from "node:path";
import type { Stage } from "../crew/schema.js";
import { allText } from "../document/artifact.js";
import { fullText } from "../document/embedded.js";
import { sectionsOf } from "../document/sections.js";
import { deliverable } from "../evaluation/best-version.js";
import { missedChecks } from "../evaluation/gate.js";
import { computeScores, steeringScores, targetsOf } from "../evaluation/scores.js";
import { openFeedback } from "../ledger/feedback.js";
import { openQuestions, topQuestions } from "../ledger/questions.js";
import type { Ballot, Ledger, Scores, Version } from "../ledger/types.js";
import { lineage } from "../ledger/versions.js";
import { describeCitation } from "../sources/locate.js";
import { claimsOf, standingConflicts } from "./claims.js";
import { objectionsOf, requestsOf, shownQuestions, shownText } from "./for-the-author.js";
import type { OpenQuestion, Pending, RunResult } from "./result.js";
import type { StoredRun } from "./stored-run.js";

/** Where a run stands, on its best version. Without `traced`, no source is read, and there are no claims or conflicts. */
export async function summarise(stored: StoredRun, traced = true): Promise<RunResult> {
  const { run, ledger, crew } = stored;
  const stage = crew.stages[ledger.stage];
  const version = deliverable(ledger);
  const artifact = version && (await stored.artifact(version));
  const reviewed = lineage(ledger, version?.id ?? null).find((each) => each.ballots);
  const ballots = reviewed ? await stored.ballots(reviewed) : [];
  const input = ledger.versions.find((each) => each.stage === ledger.stage && each.author === "input");
  const scores = version?.scores ?? {};
  const targets = stage ? targetsOf(stage) : {};
  const open = openFeedback(ledger);
  const sections = artifact ? sectionsOf(artifact) : [];
  const questions = shownQuestions(topQuestions(openQuestions(ledger, sections)), sections);
  const reservations = [
    ...Object.entries(targets)
      .filter(([name, target]) => (scores[name] ?? target) < target)
      .map(([name, target]) => `${name} is ${scores[name]}, below its target of ${target}.`),
    ...open.filter((item) => item.priority === "must").map((item) => `${item.from}: ${item.text}`),
  ];
  const text = artifact ? fullText(artifact) : "";
  const sources = traced && stage?.artifact !== "record" ? await stored.sources() : undefined;
  const line = lineage(ledger, version?.id ?? null);
  const record = ledger.versions.findLast(
    (each) => ledger.accepted[each.stage] === each.id && crew.stages[each.stage]?.artifact === "record",
  );
  const isOpen = ["waiting", "stopped", "rejected"].includes(run.status);
  const pending = isOpen ? pendingOf(ledger, version, reviewed === version ? ballots : [], questions) : null;
  return {
    runId: run.id,
    crew: run.crew,
    title: run.title,
    status: run.status,
    exitReason: run.exitReason,
    message: run.message,
    stage: ledger.stage,
    iterations: ledger.iteration,
    version: version?.id ?? null,
    text,
    data: artifact?.data ?? (record && (await stored.artifact(record)).data) ?? null,
    rankings: ledger.rankings ?? [],
    scores,
    scoresIfAccepted: version ? steeringScores(version) : {},
    judged: version?.judged ?? false,
    initialScores: stage && input ? initialScoresOf(stage, input, version) : null,
    targets,
    measures: version?.measures ?? {},
    initialMeasures: input?.measures ?? null,
    output: run.output && shown(run.output),
    files: Object.keys(run.written).map(shown),
    // One resume value reaches every waiting subgraph, so there a pause's id names its run too.
    pending: pending && run.settings.embedded ? { ...pending, id: `${pending.id}@${run.id}` } : pending,
    questions,
    requests: requestsOf(ledger, artifact ? allText(artifact) : ""),
    sources: ledger.sources.filter(({ kind }) => kind === "context").map(({ name }) => name),
    conflicts: sources ? standingConflicts(ledger.reading?.conflicts ?? [], text, sources) : [],
    claims: sources
      ? claimsOf(
          text,
          sources,
          line.flatMap(({ sums = [] }) => sums),
          line.flatMap(({ supports = [] }) => supports),
        )
      : [],
    openFeedback: open.map(({ id, priority, section, declinedBecause, ...item }) => ({
      id,
      priority,
      section,
      text: shownText(ledger, item),
      ...(declinedBecause ? { declinedBecause } : {}),
    })),
    reservations: run.status === "accepted" ? reservations : [],
    objections: [
      ...objectionsOf(ballots, open).slice(0, stage?.panel.objections),
      ...(ledger.reading?.against ?? []).map((each) => `Evidence against: ${describeCitation(each)}`),
    ],
    waived: Object.keys(ledger.settled).flatMap((key) =>
      ledger.settled[key] === "waived" ? (stage?.sections[key]?.title ?? key) : [],
    ),
    warnings: run.warnings,
    usage: run.usage,
    elapsedMs: run.elapsedMs,
    createdAt: run.createdAt,
    updatedAt: run.updatedAt,
  };
}

/** Before and after must be alike: both judged, or both measured. */
function initialScoresOf(stage: Stage, input: Version, delivered: Version | undefined): Scores | null {
  if (!input.judged === !delivered?.judged) return input.scores ?? null;
  return input.judged ? computeScores(stage, input.measures ?? {}) : null;
}

function pendingOf(
  ledger: Ledger,
  version: Version | undefined,
  ballots: Ballot[],
  questions: OpenQuestion[],
): Pending | null {
  if (!ledger.pause) return null;
  const line = lineage(ledger, version?.id ?? null);
  const seen = ledger.decisions.at(-1)?.version;
  // What a person did themselves is not put to them again.
  const start = line.findIndex(
    (each) => (each.id === seen && each !== version) || each.author === "input" || each.author === "user",
  );
  return {
    ...ledger.pause,
    questions,
    base: line[start]?.id ?? null,
    changes: (start < 0 ? line : line.slice(0, start)).reverse().flatMap((each) => each.changes),
    ballots: ballots.map(({ reviewer, vote, reason }) => ({ reviewer, vote, reason })),
    missed: missedChecks(version?.gate),
    attempts: ledger.attempts.filter(
      (each) => each.stage === ledger.stage && each.iteration === ledger.iteration && each.version,
    ),
    convergence: ledger.rounds.at(-1)?.convergence,
  };
}

/** Relative to the current folder, when it is inside it. */
function shown(path: string): string {
  const near = relative(process.cwd(), path);
  return near.startsWith("..") ? path : near || ".";
}
