import type { CrewDefinition, Stage } from "../crew/schema.js";
import { checkGate } from "../evaluation/gate.js";
import { enterAtHumanGate, followRoute } from "../graph/routes.js";
import type { Decision, Ledger } from "../ledger/types.js";
import { currentVersion } from "../ledger/versions.js";
import { addUsage, NO_USAGE } from "../models/usage.js";
import { findCheckpoint } from "../report/checkpoints.js";
import { readRun } from "../report/stored-run.js";
import { hash } from "../store/hash.js";
import type { Batch, RunRecord, RunStore } from "../store/store.js";
import { newRunId } from "./prepare.js";
import { reopenAccepted } from "./reopen.js";
import { setThresholds } from "./set-thresholds.js";

/** A new run as the original stood at a checkpoint, with copies of its texts and of the replies up to there. */
export async function copyRun(
  store: RunStore,
  runId: string,
  ref: string | number,
  thresholds: Record<string, number> = {},
  decision?: Decision,
): Promise<{ run: RunRecord; batch: Batch; definition: CrewDefinition }> {
  const checkpoint = await findCheckpoint(store, runId, ref);
  const { run: original, crew, ledger } = await readRun(store, runId, checkpoint.values.ledger);
  setThresholds(crew, thresholds);
  const stage = crew.stages[ledger.stage];
  if (stage && Object.keys(thresholds).length > 0) {
    recheckGates(ledger, stage);
    if (!decision) judgeAgain(ledger, stage);
  }
  // Forking the end of a run reopens the decision on its version.
  if (ledger.outcome?.status === "accepted")
    reopenAccepted(ledger, "The run that this was forked from accepted this version.");
  else if (ledger.outcome) enterAtHumanGate(ledger);

  const afterPanel = Object.keys(checkpoint.values.ballots ?? {}).length > 0;
  const calls = (await store.listCalls(original.id, { prompts: true })).filter(
    (call) => call.step < ledger.step + Number(afterPanel),
  );
  const blobs = new Map([crew, ledger].map((value) => [hash(JSON.stringify(value)), JSON.stringify(value)]));
  const [definition = "", ledgerHash = ""] = blobs.keys();
  const used = ledger.versions.flatMap((version) =>
    [version.artifact, version.ballots ?? [], version.selfCheck ?? []].flat(),
  );
  for (const name of [
    ...used,
    ...(ledger.wordFile ? [ledger.wordFile] : []),
    ...[ledger.draft?.artifact ?? [], ledger.draft?.checked ?? []].flat(),
    ...ledger.sources.map((source) => source.hash),
  ])
    blobs.set(name, await store.getBlob(original.id, name));

  const id = newRunId();
  const now = new Date().toISOString();
  const { out } = original.settings;
  const run: RunRecord = {
    ...original,
    id,
    status: ledger.next === "ask" ? "waiting" : "running",
    exitReason: null,
    createdAt: now,
    definition,
    ledger: ledgerHash,
    settings: {
      ...original.settings,
      out: out?.replace(/(\.mdx?|\.docx|\.html?)?$/, `.${id}$1`),
      install: undefined,
      queued: false,
      embedded: false,
    },
    usage: calls.map((call) => call.usage).reduce(addUsage, NO_USAGE),
    elapsedMs: 0,
    decision: undefined,
    written: {},
    output: null,
    warnings: [],
    forkedFrom: { runId: original.id, checkpoint: checkpoint.id },
  };
  return { run, batch: { blobs, calls }, definition: crew };
}

/** Checks the stage's versions against its new thresholds, from the figures that they already have. */
function recheckGates(ledger: Ledger, stage: Stage): void {
  for (const version of ledger.versions.filter((each) => each.stage === ledger.stage)) {
    if (!version.gate) continue;
    const actual = Object.fromEntries(
      version.gate.checks.map(({ name, actual }) => [stage.gate.thresholds[name]?.of ?? name, actual]),
    );
    version.gate = checkGate(stage, actual, actual);
  }
}

/** Goes back to the gate where the step forked from has already acted on the old thresholds. */
function judgeAgain(ledger: Ledger, stage: Stage): void {
  const [version, round] = [currentVersion(ledger), ledger.rounds.at(-1)];
  const hasRound = round?.version === version?.id && ledger.rounds.length > ledger.since.round;
  const isRetry = ledger.next === "produce" && ledger.attempt > 0;
  const hasEnded = ledger.next === "finish" || (ledger.next === "ask" && ledger.pause?.reason !== "questions");
  if (!version || ledger.draft || !(hasEnded || isRetry || (ledger.next === "produce" && hasRound))) return;
  if (hasRound && !isRetry) ledger.rounds.pop();
  ledger.attempts = ledger.attempts.filter(
    (each) => each.stage !== ledger.stage || each.iteration !== ledger.iteration,
  );
  ledger.attempt = Math.max(0, ledger.attempt - 1);
  ledger.tried = ledger.iteration > 0 && version.author !== "user";
  ledger.pause = undefined;
  ledger.outcome = undefined;
  delete ledger.accepted[ledger.stage];
  followRoute(ledger, "produce", "written", stage);
}
