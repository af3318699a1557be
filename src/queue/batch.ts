import { createHash } from "node:crypto";
import { setMaxListeners } from "node:events";
import { mkdirSync } from "node:fs";
import { dirname } from "node:path";
import pLimit from "p-limit";
import type { Crew } from "../crew/crew.js";
import { loadCrew, restoreCrew } from "../crew/load-crew.js";
import type { Stage } from "../crew/schema.js";
import { messageOf, QuorateError } from "../errors.js";
import type { RunResult } from "../report/result.js";
import type { RunOptions } from "../run/options.js";
import { type Prepared, prepareRun } from "../run/prepare.js";
import { RunSession, type SessionOptions } from "../run/run-session.js";
import { settingsWith } from "../run/settings.js";
import { driveNew, resumeRun } from "../runner.js";
import { type JobQueue, openJobQueue } from "../store/job-queue.js";
import { withStore } from "../store/open-store.js";
import type { RunRecord, RunStore } from "../store/store.js";
import { awaitWorkers } from "./await-workers.js";
import { type BatchItem, bareItem, hasCode, isUnderWay, itemOf, itemOfError } from "./batch-item.js";
import { collect } from "./collect.js";
import { type BatchInput, listInputs } from "./list-inputs.js";

export interface BatchOptions extends Omit<RunOptions, "input" | "inPlace" | "install" | "onPause"> {
  /** Files, or folders of documents. */
  inputs: readonly string[];
  /** A folder, made if need be. The default is beside each input. */
  out?: string;
  /** Runs at a time. The default is 4. */
  concurrency?: number;
  /** Model calls in flight, over all runs. The default is the crew's `limits.concurrency`. */
  maxCalls?: number;
  /** Hand the runs to workers. */
  queue?: boolean;
  /** With `queue`, false returns once the runs are handed over. */
  wait?: boolean;
  /** Called at the start, and then with each item that changes. Until its turn, an item is `skipped`. */
  onProgress?: (items: readonly BatchItem[], changed?: BatchItem) => void;
}

type Shared = RunOptions & SessionOptions & { crew: Crew; store: RunStore };

/** Runs a crew on many documents, or continues the same batch. What goes wrong with one input is in its item. */
export async function runBatch(options: BatchOptions): Promise<BatchItem[]> {
  const { inputs: paths, concurrency = 4, maxCalls, queue: queued, wait = true, onProgress, ...rest } = options;
  const { signal, from = "", until = "" } = rest;
  if (rest.out === "-") throw new QuorateError("invalid_option", "A batch cannot write to --out -. Name a folder.");
  const crew = await loadCrew(options.crew);
  settingsWith({ inputs: {} }, rest);
  if (queued) await checkPortable(crew, options);
  const { stages, limits } = crew.definition;
  const all = Object.values(stages);
  const inputs = listInputs(paths, (stages[from] ?? all[0]) as Stage, (stages[until] ?? all.at(-1)) as Stage, rest.out);
  const items = inputs.map(({ input }) => bareItem(input, "skipped"));
  const update = (index: number, item: BatchItem): void => {
    items[index] = item;
    onProgress?.(items, item);
  };
  // Each run listens to the signal, and Node would print a warning at the eleventh.
  if (signal) setMaxListeners(0, signal);

  return withStore(options.store, async (store) => {
    const queue = queued ? await openJobQueue(store) : undefined;
    const shared: Shared = { ...rest, crew, store, limit: pLimit(maxCalls ?? limits.concurrency) };
    try {
      if (rest.out) makeFolder(rest.out);
      onProgress?.(items);
      await pLimit(concurrency).map(inputs, async (entry, index) => {
        if (signal?.aborted) return;
        if (!queue) update(index, bareItem(entry.input, "running"));
        update(index, await take(entry, shared, queue));
      });
    } finally {
      await queue?.close();
    }
    if (queued && wait) await awaitWorkers(store, items, update, signal);
    return items;
  });
}

/** Starts the input's run, continues it, or reports it, by how the store has it. */
async function take({ input, out, problem }: BatchInput, shared: Shared, queue?: JobQueue): Promise<BatchItem> {
  if (problem) return bareItem(input, "refused", problem);
  const { store } = shared;
  const options = { ...shared, input, out };
  let runId: string | undefined;
  try {
    makeFolder(dirname(out));
    const prepared = await prepareRun(options);
    const { crew, run, blobs } = prepared;
    if (queue) Object.assign(run, { status: "queued", settings: { ...run.settings, queued: true } });
    run.id = idOf(prepared);
    const known = await store.getRun(run.id).catch((error: unknown) => {
      if (!hasCode(error, "run_not_found")) throw error;
    });
    runId = run.id;
    if (known) return itemOf(input, await goOn(known, options));
    const lease = await store.create(run, { blobs });
    if (!queue) return itemOf(input, await driveNew(new RunSession(store, lease, crew, run, options), async () => {}));
    await lease.release();
    // The run is stored, so workers find it even without its job.
    await queue.add([run]).catch(() => undefined);
    return bareItem(input, "queued", "", runId);
  } catch (error) {
    return itemOfError(input, error, runId);
  }
}

function goOn(run: RunRecord, options: Shared): Promise<RunResult> {
  const cutShort = run.status === "failed" || run.exitReason === "no_model";
  const resumes = cutShort || (isUnderWay(run) && !run.settings.queued);
  return resumes ? resumeRun(run.id, options) : collect(options.store, run.id);
}

/** The same crew, settings, path and content give the same id. The ledger is left out, since it holds the time. */
function idOf({ run, blobs }: Prepared): string {
  const { force: _force, baseUrl: _baseUrl, prices: _prices, ...settings } = run.settings;
  const texts = [...blobs.keys()].filter((name) => name !== run.ledger);
  const identity = JSON.stringify([texts, settings]);
  return createHash("sha256").update(identity).digest("hex").slice(0, 16);
}

/** Refuses what no worker could rebuild from the store and the crew's file. */
async function checkPortable({ definition, file }: Crew, { model }: BatchOptions): Promise<void> {
  if (typeof model === "object")
    throw new QuorateError("invalid_option", "A model object cannot be handed to workers. Name a model instead.");
  await restoreCrew(definition, file);
}

function makeFolder(path: string): void {
  try {
    mkdirSync(path, { recursive: true });
  } catch (cause) {
    const message = `The folder ${path} cannot be made: ${messageOf(cause)}. Give another with --out.`;
    throw new QuorateError("output_unwritable", message, { cause });
  }
}
