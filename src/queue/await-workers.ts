import { setTimeout as sleep } from "node:timers/promises";
import type { RunStore } from "../store/store.js";
import { type BatchItem, hasCode, isUnderWay, itemOf, itemOfError } from "./batch-item.js";
import { collect } from "./collect.js";

const POLL_MS = 200;

/** Follows the items' runs to a pause or their end, and writes their outputs. It outlasts a database that is down. */
export async function awaitWorkers(
  store: RunStore,
  items: readonly BatchItem[],
  update: (index: number, item: BatchItem) => void,
  signal?: AbortSignal,
): Promise<void> {
  async function look(): Promise<void> {
    const statuses = new Map<string, BatchItem["status"]>();
    for (const status of ["queued", "running"] as const) {
      for (const run of await store.listRuns({ status })) statuses.set(run.id, status);
    }
    for (const [index, item] of items.entries()) {
      const { runId, input } = item;
      if (!runId || !isUnderWay(item) || signal?.aborted) continue;
      const status = statuses.get(runId);
      if (status && status !== item.status) update(index, { ...item, status, message: "" });
      if (status) continue;
      try {
        update(index, itemOf(input, await collect(store, runId)));
      } catch (error) {
        if (!hasCode(error, "store_failed", "run_busy", "lease_lost")) update(index, itemOfError(input, error, runId));
      }
    }
  }

  for (;;) {
    const left = items.filter(isUnderWay).length;
    if (left === 0 || signal?.aborted) return;
    // A look costs more the more runs are left.
    await sleep(POLL_MS + left, undefined, { signal }).catch(() => undefined);
    await look().catch((error: unknown) => {
      if (!hasCode(error, "store_failed")) throw error;
    });
  }
}
