import { setMaxListeners } from "node:events";
import pLimit from "p-limit";
import { QuorateError } from "../errors.js";
import type { StoreOption } from "../run/options.js";
import { leaseLength } from "../store/holder.js";
import { openJobQueue, QUEUE_NAME } from "../store/job-queue.js";
import { withStore } from "../store/open-store.js";
import type { RunStore } from "../store/store.js";
import { hasCode } from "./batch-item.js";
import { sweepUntil } from "./sweep.js";
import { Turns } from "./turns.js";
import { type Shift, workOn } from "./work-on.js";

export interface WorkerOptions extends StoreOption, Omit<Shift, "store" | "queue" | "turns" | "leaving" | "limit"> {
  /** Runs at a time. The default is 4. */
  concurrency?: number;
  /** Model calls in flight, over all this worker's runs. By default each run has its crew's `limits.concurrency`. */
  maxCalls?: number;
  /** Hears of faults that the worker outlasts, such as a database that is down. */
  onError?: (error: QuorateError) => void;
}

export interface RunningWorker {
  /** Takes no more runs, hands back those that it has, and disconnects. */
  close(): Promise<void>;
}

/** Resolves once the worker is taking runs from the queue of a PostgreSQL store. */
export function startWorker({ store: location, ...options }: WorkerOptions = {}): Promise<RunningWorker> {
  const stop = new AbortController();
  setMaxListeners(0, stop.signal);
  return new Promise((resolve, reject) => {
    const close = (): Promise<void> => {
      stop.abort(new QuorateError("lease_lost", "Its worker stopped, and handed it back."));
      return served;
    };
    const use = (store: RunStore): Promise<void> => serve(store, options, stop.signal, () => resolve({ close }));
    const served = withStore(location, use, { create: false });
    served.catch(reject);
  });
}

async function serve(
  store: RunStore,
  { concurrency = 4, maxCalls, onError, ...options }: Omit<WorkerOptions, "store">,
  leaving: AbortSignal,
  onReady: () => void,
): Promise<void> {
  const queue = await openJobQueue(store);
  const { bullmq, connection } = queue;
  const shift = {
    ...options,
    store,
    queue,
    turns: new Turns(),
    leaving,
    limit: maxCalls ? pLimit(maxCalls) : undefined,
  };
  // A job never fails: if its run still needs a worker afterwards, a sweep adds another.
  const tell = (error: unknown): void => {
    if (!hasCode(error, "run_busy", "run_not_found")) onError?.(queue.failure(error));
  };
  try {
    const worker = new bullmq.Worker(
      QUEUE_NAME,
      (job: { data: { runId: string } }) => workOn(job.data.runId, shift).catch(tell),
      { connection, concurrency, lockDuration: leaseLength(), stalledInterval: 5000, runRetryDelay: 1000 },
      bullmq.createPostgresBackend,
    );
    // A job's lock may lapse without harm, since the lease decides who writes.
    worker.on("error", (error) => /\block\b/i.test(error.message) || tell(error));
    // Closing begins with the signal, so that the worker does not take again what it hands back.
    leaving.addEventListener("abort", () => void worker.close());
    try {
      await worker.waitUntilReady();
      onReady();
      await sweepUntil(leaving, store, queue, tell);
    } catch (error) {
      throw queue.failure(error);
    } finally {
      await worker.close();
    }
  } finally {
    await queue.close();
  }
}
