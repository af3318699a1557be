import { messageOf } from "../errors.js";
import { redact } from "../models/redact.js";
import type { RunResult } from "../report/result.js";
import { drive } from "../run/drive.js";
import type { SessionOptions } from "../run/run-session.js";
import { openSession } from "../runner.js";
import type { JobQueue } from "../store/job-queue.js";
import type { RunRecord, RunStore } from "../store/store.js";
import { hasCode, isUnderWay } from "./batch-item.js";
import type { Turns } from "./turns.js";

/** A run is tried alone once it has lost this many workers, so that it takes no other run down and gets no blame. */
const ALONE_AFTER = 2;
const FAIL_AFTER = 4;

/** What became of a run in this worker's hands. `dropped` means that it lost the lease or the database. */
export type Report = Pick<RunResult, "runId" | "title" | "message"> & {
  status: RunResult["status"] | "dropped";
};

export interface Shift extends Pick<SessionOptions, "model" | "baseUrl" | "apiKey" | "limit" | "onEvent" | "logger"> {
  store: RunStore;
  queue: JobQueue;
  turns: Turns;
  /** Aborts, with a `lease_lost` error, when the worker stops. On that error the engine leaves a run as it stands. */
  leaving: AbortSignal;
  onRun?: (report: Report) => void;
}

/** Drives a run to its next pause or its end, unless it needs no worker or has one. */
export async function workOn(runId: string, { turns, ...shift }: Shift): Promise<void> {
  // A look before the lease, so that a repeated job never stands in the way of a person's decision.
  const run = await shift.store.getRun(runId);
  if (!needsWork(run) || (await shift.store.isHeld(runId))) return;
  const alone = crashesOf(run) >= ALONE_AFTER;
  await turns.take(runId, alone, async () => {
    if (!shift.leaving.aborted && needsWork(await shift.store.getRun(runId))) await hold(runId, alone, shift);
  });
}

function needsWork(run: RunRecord): boolean {
  return isUnderWay(run) && run.settings.queued === true;
}

/** A run that is `running` and has no holder has lost one more worker than its record says. */
function crashesOf({ crashes = 0, status }: RunRecord): number {
  return crashes + Number(status === "running");
}

async function hold(
  runId: string,
  alone: boolean,
  { store, queue, leaving, onRun, ...options }: Omit<Shift, "turns">,
): Promise<void> {
  const lease = await store.acquire(runId);
  const { title, settings } = lease.run;
  const report = (status: Report["status"], message = ""): void => onRun?.({ runId, title, status, message });
  const crashes = crashesOf(lease.run);
  // It may have lost another worker while it waited for its turn. A sweep brings it back.
  if (!needsWork(lease.run) || (crashes >= ALONE_AFTER && !alone)) return lease.release();

  // What the run was given comes before the worker's own choice.
  const own = { model: settings.model ?? options.model, baseUrl: settings.baseUrl ?? options.baseUrl };
  try {
    if (crashes >= FAIL_AFTER) {
      throw new Error(
        `Run ${runId} (${title}) crashed its worker: ${crashes} died or froze with it, the last ${crashes - ALONE_AFTER} with no other run. Look at their logs and the crew's own code, then resume it.`,
      );
    }
    // Stored before any of the crew's code is loaded, since loading it may be what kills the worker.
    await lease.write({ run: Object.assign(lease.run, { status: "running", crashes }) });
    const session = await openSession(store, lease, { ...options, ...own });
    const leave = (): void => session.halt(leaving.reason);
    if (leaving.aborted) leave();
    leaving.addEventListener("abort", leave);
    report("running");
    const { status, message } = await drive(session).finally(() => {
      leaving.removeEventListener("abort", leave);
      return session.close();
    });
    report(status, message);
  } catch (error) {
    await lease.release();
    const message = redact(messageOf(error));
    if (error !== leaving.reason && hasCode(error, "lease_lost", "store_failed")) return report("dropped", message);
    // Anything else would stop the next worker too, as a missing key or module does.
    const run = await mark(store, runId, error === leaving.reason ? "queued" : "failed", message);
    if (run?.status === "queued") await queue.add([run]);
    if (run) report(run.status, message);
  }
}

async function mark(
  store: RunStore,
  runId: string,
  status: "queued" | "failed",
  message: string,
): Promise<RunRecord | undefined> {
  const lease = await store.acquire(runId);
  try {
    if (!isUnderWay(lease.run)) return undefined;
    const exitReason = status === "failed" ? "error_threshold" : null;
    const run: RunRecord = { ...lease.run, status, exitReason, message, updatedAt: new Date().toISOString() };
    await lease.write({ run });
    return run;
  } finally {
    await lease.release();
  }
}
