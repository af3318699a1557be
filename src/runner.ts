import { restoreCrew } from "./crew/load-crew.js";
import { parseDefinition } from "./crew/stored-definition.js";
import type { RunResult } from "./report/result.js";
import { drive } from "./run/drive.js";
import { copyRun } from "./run/fork.js";
import type { DriveOptions, ForkOptions, ResumeOptions, RunOptions } from "./run/options.js";
import { prepareRun } from "./run/prepare.js";
import { reopen } from "./run/reopen.js";
import { requeue } from "./run/requeue.js";
import { RunSession } from "./run/run-session.js";
import { withStore } from "./store/open-store.js";
import type { Lease, RunStore } from "./store/store.js";

/**
 * Refines a document with a crew. A pause and a failed run are results, not errors; it throws a QuorateError only
 * for what the caller can fix, and before any model call where it can.
 */
export async function runCrew<Data = unknown>(options: RunOptions<Data>): Promise<RunResult<Data>> {
  const { crew, run, blobs } = await prepareRun(options);
  return withStore(options.store, async (store) => {
    const session = new RunSession(store, await store.create(run, { blobs }), crew, run, options);
    return askAtEachPause(store, await driveNew(session, async () => {}), { ...options, crew });
  });
}

/**
 * Goes on with a run: with a decision, with higher limits, or as it was after a fault or a kill. A run that workers
 * drive is put back on their queue, and comes back as `queued`.
 */
export function resumeRun<Data = unknown>(runId: string, options: ResumeOptions<Data> = {}): Promise<RunResult<Data>> {
  const resume = async (store: RunStore): Promise<RunResult<Data>> =>
    askAtEachPause(store, await resumeOnce(store, runId, options), options);
  return withStore(options.store, resume, { create: false });
}

/** Starts a new run from a checkpoint of another, which is left as it is. Earlier calls are not repeated. */
export function forkRun<Data = unknown>(
  runId: string,
  checkpoint: string | number,
  options: ForkOptions<Data> = {},
): Promise<RunResult<Data>> {
  const fork = async (store: RunStore): Promise<RunResult<Data>> => {
    const { run, batch, definition } = await copyRun(store, runId, checkpoint, options.thresholds, options.decision);
    const crew = await restoreCrew(definition, run.crewFile, options.crew);
    const session = new RunSession(store, await store.create(run, batch), crew, run, options);
    return askAtEachPause(store, await driveNew(session, () => reopen(session, options)), { ...options, crew });
  };
  return withStore(options.store, fork, { create: false });
}

/** A new run that is refused before its first step leaves nothing in the store. */
export async function driveNew(session: RunSession, ready: () => Promise<void>): Promise<RunResult> {
  try {
    await ready();
    return await drive(session);
  } catch (error) {
    if (!session.hasWritten && !session.lease.signal.aborted) await session.lease.erase();
    throw error;
  } finally {
    await session.close();
  }
}

async function resumeOnce(store: RunStore, runId: string, options: ResumeOptions): Promise<RunResult> {
  const lease = await store.acquire((await store.getRun(runId)).id);
  const session = await openSession(store, lease, options);
  try {
    await reopen(session, options);
    return await (session.settings.queued ? requeue(session) : drive(session));
  } finally {
    await session.close();
  }
}

/** Releases the lease if the crew cannot be restored. */
export async function openSession(store: RunStore, lease: Lease, options: ResumeOptions): Promise<RunSession> {
  const { run } = lease;
  try {
    const crew = await restoreCrew(
      parseDefinition(await store.getBlob(run.id, run.definition)),
      run.crewFile,
      options.crew,
    );
    return new RunSession(store, lease, crew, structuredClone(run), options);
  } catch (error) {
    await lease.release();
    throw error;
  }
}

/** Puts each pause to `onPause`. The lease is free meanwhile, so the decision is bound to the pause that was shown. */
async function askAtEachPause<Data>(
  store: RunStore,
  first: RunResult,
  options: DriveOptions & Pick<ResumeOptions, "crew">,
): Promise<RunResult<Data>> {
  let result = first;
  while (result.status === "waiting" && options.onPause && !options.signal?.aborted) {
    const decision = await options.onPause(result);
    if (!decision) break;
    // The run already has the context that came with these options.
    const next = { ...options, context: undefined, decision: { at: result.pending?.id, ...decision } };
    result = await resumeOnce(store, result.runId, next);
  }
  // The record was checked against the schema that `Data` comes from.
  return result as RunResult<Data>;
}
