import ms from "ms";
import { QuorateError } from "../errors.js";
import type { Status } from "../ledger/types.js";
import type { StoreOption } from "../run/options.js";
import { withStore } from "../store/open-store.js";
import type { RunRecord, RunStore } from "../store/store.js";
import {
  type Checkpoint,
  type CheckpointDetail,
  checkpointDetail,
  checkpointOf,
  readCheckpoints,
} from "./checkpoints.js";
import { type DescribeOptions, describeChanges } from "./describe-changes.js";
import { type DiffKind, diffVersions, type RunDiff } from "./diff.js";
import { modelsOf } from "./models-used.js";
import { type EvolutionReport, evolutionReport, type ReportOptions } from "./report.js";
import type { RunResult } from "./result.js";
import { readRun } from "./stored-run.js";
import { summarise } from "./summarise.js";

export { reportMarkdown } from "./report-markdown.js";

export interface DiffOptions extends StoreOption, DescribeOptions {
  /** A version's id, `first` or `best`. The defaults are `first` (the input, if there was one) and `best`. */
  from?: string;
  to?: string;
  /** The default is the crew's `tracking.delta`. */
  kind?: DiffKind;
}

export interface PruneOptions extends StoreOption {
  /** The time since a run last changed. The default is `30d`. */
  olderThan?: string;
  /** Only say which runs would go. */
  dryRun?: boolean;
}

export type PrunedRun = Pick<RunResult, "runId" | "crew" | "title" | "status" | "updatedAt">;

const ENDED: readonly Status[] = ["accepted", "stopped", "rejected", "failed"];

/** Newest first. */
export function listRuns(options: StoreOption & { status?: Status; limit?: number } = {}): Promise<RunResult[]> {
  return reading(options, async (store) => {
    const results: RunResult[] = [];
    for (const { id } of await store.listRuns({ status: options.status, limit: options.limit })) {
      const result = await readRun(store, id).then(summarise).catch(ignore("run_not_found"));
      if (result) results.push(result);
    }
    return results;
  });
}

/** By id, or by a prefix that only one run has. */
export function getRun(id: string, options: StoreOption = {}): Promise<RunResult> {
  return reading(options, async (store) => summarise(await readRun(store, id)));
}

/** What changed between two versions. A model is called only for `semantic` changes that nobody described. */
export function diffRun(id: string, options: DiffOptions = {}): Promise<RunDiff> {
  return reading(options, async (store) => {
    const stored = await readRun(store, id);
    const { version: best } = await summarise(stored, false);
    return diffVersions(stored, { ...options, best, describe: (changes) => describeChanges(changes, options) });
  });
}

/** The evolution report as data; `reportMarkdown` makes a page of it. */
export function reportRun(id: string, options: StoreOption & ReportOptions = {}): Promise<EvolutionReport> {
  return reading(options, async (store) => {
    const stored = await readRun(store, id);
    return evolutionReport(stored, await modelsOf(store, stored.run), options);
  });
}

/** Oldest first. */
export function listCheckpoints(id: string, options: StoreOption = {}): Promise<Checkpoint[]> {
  return reading(options, async (store) => (await readCheckpoints(store, id)).map(checkpointOf));
}

/** `checkpoint` is a step number, an id, or a prefix that only one id has. */
export function getCheckpoint(
  id: string,
  checkpoint: string | number,
  options: StoreOption = {},
): Promise<CheckpointDetail> {
  return reading(options, (store) => checkpointDetail(store, id, checkpoint));
}

/** Erases ended runs by age, and never one that waits, is queued or runs. Output files stay. */
export async function pruneRuns({ olderThan = "30d", dryRun, ...options }: PruneOptions = {}): Promise<PrunedRun[]> {
  if (!/^\d{1,9}(\.\d{1,9})? ?(ms|s|m|h|d|w)$/.test(olderThan)) {
    throw new QuorateError("invalid_option", `An age is a number and a unit, such as 30d or 12h, not "${olderThan}".`);
  }
  const limit = Date.now() - ms(olderThan as ms.StringValue);
  const due = (run: RunRecord): boolean => ENDED.includes(run.status) && Date.parse(run.updatedAt) <= limit;
  return reading(options, async (store) => {
    const pruned: PrunedRun[] = [];
    for (const { id, crew, title, status, updatedAt } of (await store.listRuns()).filter(due)) {
      const goes = dryRun ? !(await store.isHeld(id)) : await erase(store, id, due);
      if (goes) pruned.push({ runId: id, crew, title, status, updatedAt });
    }
    if (!dryRun && pruned.length > 0) await store.compact();
    return pruned;
  });
}

/** Looking at a store that is not there does not create it. */
function reading<T>({ store }: StoreOption, use: (store: RunStore) => Promise<T>): Promise<T> {
  return withStore(store, use, { create: false });
}

async function erase(store: RunStore, id: string, due: (run: RunRecord) => boolean): Promise<boolean> {
  const lease = await store.acquire(id).catch(ignore("run_busy", "run_not_found"));
  try {
    // Someone may have resumed it since it was listed.
    if (!lease || !due(lease.run)) return false;
    await lease.erase();
    return true;
  } finally {
    await lease?.release();
  }
}

/** For what another process may do at any moment: take a run, or erase it. */
function ignore(...codes: QuorateError["code"][]): (error: unknown) => undefined {
  return (error) => {
    if (error instanceof QuorateError && codes.includes(error.code)) return undefined;
    throw error;
  };
}
