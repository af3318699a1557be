import type { Stage } from "../crew/schema.js";
import { nodesAt, topology } from "../graph/topology.js";
import type { Round } from "../ledger/types.js";
import { modelsOf } from "../report/models-used.js";
import type { ReportedRound } from "../report/report.js";
import type { RunResult } from "../report/result.js";
import { type StoredRun, versionOf } from "../report/stored-run.js";
import { summarise } from "../report/summarise.js";
import { currentThresholds } from "../run/set-thresholds.js";
import type { RunRecord, RunStore } from "../store/store.js";
import { runTitle } from "./run-title.js";
import type { RunView, Series, ShownStatus } from "./views.js";

export async function runView(store: RunStore, stored: StoredRun): Promise<RunView> {
  const { run, ledger, crew } = stored;
  const { text: _, ...result } = await summarise(stored);
  const stage = crew.stages[ledger.stage];
  const graph = topology(crew);
  const status = await shownStatus(store, run);
  const rounds = ledger.rounds.filter((round) => round.stage === ledger.stage);
  const values = currentThresholds(crew, ledger.stage);
  return {
    ...result,
    status,
    title: await runTitle(stored),
    stamp: run.ledger,
    brief: ledger.brief,
    stages: Object.keys(crew.stages),
    graph,
    // `run.next` is empty once a run has ended; the ledger still says where it broke off.
    active: run.next.length > 0 ? run.next : nodesAt(graph.nodes, ledger),
    series: stage ? seriesOf(stage, rounds, result) : [],
    rounds: await Promise.all(ledger.rounds.map((round) => withBallots(stored, round))),
    attempts: ledger.attempts,
    thresholds: Object.keys(values),
    thresholdValues: values,
    models: await modelsOf(store, run),
    artifact: stage?.artifact ?? "document",
    isWord: ledger.wordFile !== undefined,
    forkedFrom: run.forkedFrom?.runId,
  };
}

export async function shownStatus(store: RunStore, run: RunRecord): Promise<ShownStatus> {
  if (run.status !== "running" || run.settings.embedded || run.settings.queued) return run.status;
  if (await store.isHeld(run.id)) return "running";
  // It may have ended, and freed its lease, since it was read.
  return (await store.getRun(run.id)).status === "running" ? "interrupted" : "running";
}

function seriesOf(stage: Stage, rounds: Round[], result: Omit<RunResult, "text">): Series[] {
  const { initialScores, targets, scores } = result;
  const input = initialScores && rounds[0]?.iteration !== 0 ? [{ iteration: 0, scores: initialScores }] : [];
  const metrics = Object.keys(stage.metrics);
  return (metrics.length > 1 ? ["overall", ...metrics] : metrics).map((name) => ({
    name,
    max: stage.metrics[name]?.max ?? stage.scale,
    target: targets[name] ?? stage.gate.thresholds[name]?.min ?? null,
    best: scores[name] ?? null,
    points: [...input, ...rounds].map((each) => ({ iteration: each.iteration, value: each.scores[name] ?? null })),
  }));
}

async function withBallots({ ledger, ballots }: StoredRun, round: Round): Promise<ReportedRound> {
  const cast = (await ballots(versionOf(ledger, round.version))).filter(({ reviewer }) => reviewer in round.votes);
  return { ...round, ballots: cast.map(({ reviewer, vote, reason }) => ({ reviewer, vote, reason })) };
}
