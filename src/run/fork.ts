import { closest } from "fastest-levenshtein";
import type { CrewDefinition } from "../crew/schema.js";
import { QuorateError } from "../errors.js";
import { enterAtHumanGate } from "../graph/routes.js";
import { openPause } from "../ledger/pauses.js";
import { addUsage, NO_USAGE } from "../models/usage.js";
import { findCheckpoint } from "../report/checkpoints.js";
import { readRun } from "../report/stored-run.js";
import { hash } from "../store/hash.js";
import type { Batch, RunRecord, RunStore } from "../store/store.js";
import { newRunId } from "./prepare.js";

/** A new run as the original stood at a checkpoint, with copies of its texts and of the replies up to there. */
export async function copyRun(
  store: RunStore,
  runId: string,
  ref: string | number,
  thresholds: Record<string, number> = {},
): Promise<{ run: RunRecord; batch: Batch; definition: CrewDefinition }> {
  const checkpoint = await findCheckpoint(store, runId, ref);
  const { run: original, crew, ledger } = await readRun(store, runId, checkpoint.values.ledger);
  for (const [name, value] of Object.entries(thresholds)) setThreshold(crew, name, value);
  if (ledger.outcome?.status === "accepted") {
    // Forking the end of an accepted run reopens the decision on its version.
    const prompt = "The run that this was forked from accepted this version.";
    openPause(ledger, "review", prompt, false, "Give feedback, or approve it again.");
    enterAtHumanGate(ledger);
    delete ledger.accepted[ledger.stage];
  }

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
    status: ledger.outcome?.status ?? (ledger.next === "ask" ? "waiting" : "running"),
    exitReason: ledger.outcome?.reason ?? null,
    createdAt: now,
    definition,
    ledger: ledgerHash,
    settings: {
      ...original.settings,
      out: out?.replace(/(\.mdx?)?$/, `.${id}$1`),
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

function setThreshold(crew: CrewDefinition, name: string, value: number): void {
  const setters = Object.values(crew.stages).flatMap(({ gate, metrics, exits }): [string, object, string][] => [
    ...Object.entries(gate.thresholds).map(([key, each]): [string, object, string] => [
      key,
      each,
      each.min === undefined ? "max" : "min",
    ]),
    ...Object.entries(metrics).map(([key, each]): [string, object, string] => [key, each, "target"]),
    ...(exits.quality_threshold ? [["overall", exits.quality_threshold, "overall"] as [string, object, string]] : []),
  ]);
  const matching = setters.filter(([key]) => key === name);
  if (matching.length === 0 || !Number.isFinite(value)) {
    const nearest = closest(name, ["overall", ...setters.map(([key]) => key)]);
    throw new QuorateError(
      "invalid_option",
      `${name}=${value} sets no threshold or target. Did you mean ${nearest}=NUMBER?`,
    );
  }
  for (const [, holder, key] of matching) Object.assign(holder, { [key]: value });
}
