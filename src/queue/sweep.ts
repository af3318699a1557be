import { setTimeout as sleep } from "node:timers/promises";
import type { JobQueue } from "../store/job-queue.js";
import type { RunStore } from "../store/store.js";

const SWEEP_MS = 2000;
/** While jobs are waiting, the list of queued runs is long and nearly all have one, so it is read less often. */
const FULL_SWEEP_EVERY = 30;

/**
 * Until the signal, adds a job for each run that needs a worker and has none: its submitter was killed between
 * storing and enqueueing it, or its worker died, froze or lost the database.
 */
export async function sweepUntil(
  signal: AbortSignal,
  store: RunStore,
  queue: JobQueue,
  onError: (error: unknown) => void,
): Promise<void> {
  for (let turn = 0; !signal.aborted; turn++) {
    try {
      const isIdle = await queue.isEmpty();
      const isFull = isIdle || turn % FULL_SWEEP_EVERY === 0;
      const runs = isFull ? (await store.listRuns({ status: "queued" })).reverse() : [];
      for (const run of await store.listRuns({ status: "running" })) {
        if (run.settings.queued && !(await store.isHeld(run.id))) runs.push(run);
      }
      // A run's own job may be locked by a dead worker, so when no job is waiting it gets a new one.
      await queue.add(isIdle ? runs.map(({ id }) => ({ id, updatedAt: new Date().toISOString() })) : runs);
    } catch (error) {
      onError(error);
    }
    await sleep(SWEEP_MS, undefined, { signal }).catch(() => undefined);
  }
}
