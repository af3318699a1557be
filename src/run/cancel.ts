import { QuorateError } from "../errors.js";
import { getRun } from "../report/inspect.js";
import type { RunResult } from "../report/result.js";
import { withStore } from "../store/open-store.js";
import type { RunRecord, RunStore } from "../store/store.js";
import type { StoreOption } from "./options.js";

/**
 * Ends a queued or running run by taking its lease, so that whoever had it can write no more. It loads none of the
 * crew's code, which may be why the run is stuck, and leaves the ledger as it is, so that the run can be resumed.
 */
export function cancelRun(id: string, options: StoreOption = {}): Promise<RunResult> {
  const cancel = async (store: RunStore): Promise<RunResult> => {
    const lease = await store.acquire(cancellable(await store.getRun(id)).id, { force: true });
    try {
      const ending = { status: "failed", exitReason: "cancelled", message: "The run was cancelled." } as const;
      await lease.write({ run: { ...cancellable(lease.run), ...ending, updatedAt: new Date().toISOString() } });
    } finally {
      await lease.release();
    }
    return getRun(lease.run.id, { store });
  };
  return withStore(options.store, cancel, { create: false });
}

function cancellable(run: RunRecord): RunRecord {
  const refuse = (why: string): never => {
    throw new QuorateError("invalid_option", `Run ${run.id} ${why}`);
  };
  if (run.settings.embedded) refuse("is part of another graph. Stop that graph.");
  if (run.status === "waiting") refuse(`waits for a decision. To end it: quorate resume ${run.id} --reject`);
  if (run.status !== "queued" && run.status !== "running") refuse(`has already ended, as ${run.status}.`);
  return run;
}
