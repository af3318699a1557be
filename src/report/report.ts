import type { CrewDefinition } from "../crew/schema.js";
import { sectionsOf } from "../document/sections.js";
import { changeOf } from "../editing/decided-text.js";
import { QuorateError } from "../errors.js";
import { openQuestions } from "../ledger/questions.js";
import type { Attempt, Ballot, Decision, Feedback, Ledger, Reading, Round, Sum, Version } from "../ledger/types.js";
import { lineage } from "../ledger/versions.js";
import { shownQuestions, shownText } from "./for-the-author.js";
import { type ReportedChange, reportChanges } from "./report-changes.js";
import type { OpenQuestion, RunResult } from "./result.js";
import { type StoredRun, versionOf } from "./stored-run.js";
import { summarise } from "./summarise.js";

export type ReportLevel = CrewDefinition["tracking"]["report"];

export interface ReportOptions {
  /** The default is the crew's `tracking.report`. */
  level?: ReportLevel;
  /** Add every version in full. */
  versions?: boolean;
}

export interface ReportedRound extends Round {
  ballots: Pick<Ballot, "reviewer" | "vote" | "reason">[];
}

export interface ReportedFeedback extends Omit<Feedback, "triedIn"> {
  /** The iterations, other than `addressedIn`, that worked on it. */
  refinedIn: number[];
  /** Ids from the report's `changes`. */
  changes: string[];
}

export interface ReportedDecision {
  iteration: number;
  by: "person" | "crew";
  decision: string;
  reason: string;
}

/** How a run's document came to be. A list is empty where the level or the crew's `tracking` leaves it out. */
export interface EvolutionReport extends RunResult {
  level: ReportLevel;
  /** The models that answered. */
  models: string[];
  forkedFrom: { runId: string; checkpoint: string } | null;
  /** The crew's tries that a gate turned back. */
  failedGates: Attempt[];
  reading: Reading | null;
  /** Open questions beyond those that the result puts to the author. */
  otherQuestions: OpenQuestion[];
  /** The sums behind the delivered version's new figures. */
  sums: Sum[];
  history: ReportedRound[];
  feedback: ReportedFeedback[];
  changes: ReportedChange[];
  decisions: ReportedDecision[];
  /** In the delivered version: the author's facts that were removed with permission, and facts that no source holds. */
  removals: { section: string; text: string }[];
  flagged: { section: string; text: string }[];
  /** A gate is one try with its retries. Measuring the input is not one. */
  gates: { total: number; passedWithoutPerson: number; share: number | null };
  versions: (Pick<Version, "id" | "stage" | "iteration" | "author" | "parent"> & { files: Record<string, string> })[];
}

export async function evolutionReport(
  stored: StoredRun,
  models: string[],
  options: ReportOptions = {},
): Promise<EvolutionReport> {
  const { ledger, crew } = stored;
  const level = options.level ?? crew.tracking.report;
  if (!["detailed", "summary", "minimal"].includes(level)) {
    throw new QuorateError("invalid_option", `A report is detailed, summary or minimal, not "${level}".`);
  }
  const result = await summarise(stored);
  const full = level !== "minimal";
  const changes = await reportChanges(stored, result.version, level === "detailed" && crew.tracking.deltas);
  const facts = (key: "removed" | "flagged"): EvolutionReport["removals"] =>
    changes.flatMap((change) =>
      (change.kept ? (change[key] ?? []) : []).map((text) => ({ section: change.title, text })),
    );
  const version = async (each: Version): Promise<EvolutionReport["versions"][number]> => {
    const { id, stage, iteration, author, parent } = each;
    return { id, stage, iteration, author, parent, files: (await stored.artifact(each)).files };
  };
  const line = lineage(ledger, result.version);
  const sections = line[0] ? sectionsOf(await stored.artifact(line[0])) : [];
  const others = openQuestions(ledger, sections).filter(({ id }) => !result.questions.some((each) => each.id === id));
  return {
    ...result,
    level,
    models,
    forkedFrom: stored.run.forkedFrom ?? null,
    failedGates: full ? ledger.attempts.filter(({ passed, iteration }) => !passed && iteration > 0) : [],
    reading: ledger.reading ?? null,
    otherQuestions: shownQuestions(others, sections),
    sums: line.toReversed().flatMap(({ sums = [] }) => sums),
    history: full && crew.tracking.history ? await history(stored) : [],
    feedback: full ? feedbackOf(stored, changes) : [],
    changes: full ? changes : [],
    decisions: full ? decisionsOf(stored) : [],
    removals: facts("removed"),
    flagged: facts("flagged"),
    gates: gatesOf(ledger.attempts),
    versions: options.versions ? await Promise.all(ledger.versions.map(version)) : [],
  };
}

function history({ ledger, ballots }: StoredRun): Promise<ReportedRound[]> {
  return Promise.all(
    ledger.rounds.map(async (round) => {
      const cast = (await ballots(versionOf(ledger, round.version))).filter(({ reviewer }) => reviewer in round.votes);
      return { ...round, ballots: cast.map(({ reviewer, vote, reason }) => ({ reviewer, vote, reason })) };
    }),
  );
}

function feedbackOf({ ledger, crew }: StoredRun, changes: ReportedChange[]): ReportedFeedback[] {
  const linked = new Map<string, ReportedChange[]>();
  for (const change of changes) for (const id of change.feedback) linked.set(id, [...(linked.get(id) ?? []), change]);
  return ledger.feedback.map(({ triedIn, score, ...item }) => {
    const own = linked.get(item.id) ?? [];
    const worked = new Set([...triedIn, ...own.map((change) => change.iteration)]);
    return {
      ...item,
      text: shownText(ledger, item),
      score: crew.tracking.feedbackScores ? score : undefined,
      refinedIn: [...worked].filter((iteration) => iteration !== item.addressedIn).sort((a, b) => a - b),
      changes: own.map((change) => change.id),
    };
  });
}

function decisionsOf({ ledger }: StoredRun): ReportedDecision[] {
  const timed: [at: string, decision: ReportedDecision][] = [];
  for (const { iteration, version, rolledBackTo, exit, comparison } of ledger.rounds) {
    const add = (decision: string, reason: string): number =>
      timed.push([versionOf(ledger, version).at, { iteration, by: "crew", decision, reason }]);
    for (const { reviewer, prefers, reason } of comparison?.ballots ?? []) {
      add(`${reviewer} prefers ${prefers ?? "neither"}`, `Between ${comparison?.against} and ${version}: ${reason}`);
    }
    if (rolledBackTo) add("rollback", `${version} did not rank above ${rolledBackTo}, which was restored.`);
    if (exit) add("exit", exit);
  }
  for (const { candidates, ballots, message } of ledger.rankings ?? []) {
    const { at, iteration } = versionOf(ledger, candidates.at(-1)?.version ?? "");
    const add = (decision: string, reason: string): number =>
      timed.push([at, { iteration, by: "crew", decision, reason }]);
    for (const { reviewer, ranking, vetoes, reason } of ballots) {
      const vetoed = vetoes.length > 0 ? `, and vetoes ${vetoes.join(", ")}` : "";
      add(ranking.length > 0 ? `${reviewer} ranks ${ranking.join(", ")}${vetoed}` : `${reviewer} abstains`, reason);
    }
    add("vote between candidates", message);
  }
  for (const { iteration, at, decision } of ledger.decisions) {
    timed.push([at, { iteration, by: "person", decision: decision.type, reason: reasonOf(decision, ledger) }]);
  }
  const declined = ledger.feedback.filter((item) => item.status === "declined");
  for (const { id, triedIn, raisedIn, stage, declinedBecause = "" } of declined) {
    const iteration = triedIn.at(-1) ?? raisedIn;
    const at = ledger.versions.findLast((each) => each.stage === stage && each.iteration <= iteration)?.at ?? "";
    timed.push([at, { iteration, by: "crew", decision: `decline ${id}`, reason: declinedBecause }]);
  }
  return timed.sort(([a], [b]) => a.localeCompare(b)).map(([, decision]) => decision);
}

function reasonOf(decision: Decision, { versions }: Ledger): string {
  if (decision.type === "reject") return decision.reason ?? "";
  if (decision.type === "restart") return decision.brief;
  if (decision.type === "edit") return "Supplied an edited version.";
  if (decision.type === "continue") return "";
  const { feedback = [], answers = {}, undo = [] } = decision;
  return [
    ...(typeof feedback === "string" ? [feedback] : feedback.map((item) => item.text)),
    ...Object.entries(answers).map(([id, answer]) => `${id}: ${answer}`),
    ...undo.map((id) => {
      const change = versions.flatMap(({ changes }) => changes).find((each) => each.id === changeOf(id));
      return `undo ${id}${change ? ` (${change.title})` : ""}`;
    }),
  ].join("; ");
}

function gatesOf(attempts: readonly Attempt[]): EvolutionReport["gates"] {
  const ended = attempts.filter((attempt) => attempt.iteration > 0 && attempt.next !== "retry");
  const passed = ended.filter((attempt) => attempt.passed).length;
  return { total: ended.length, passedWithoutPerson: passed, share: ended.length > 0 ? passed / ended.length : null };
}
