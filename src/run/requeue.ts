import { messageOf } from "../errors.js";
import type { RunResult } from "../report/result.js";
import { storedRun } from "../report/stored-run.js";
import { summarise } from "../report/summarise.js";
import { openJobQueue } from "../store/job-queue.js";
import type { RunSession } from "./run-session.js";

/** Stores a reopened run that workers drive, and then calls one. A run that still lacks its decision goes on waiting. */
export async function requeue(session: RunSession): Promise<RunResult> {
  const { run, crew, store, lease } = session;
  const waits = run.status === "waiting" && !run.decision;
  if (!waits) Object.assign(run, { status: "queued", exitReason: null, message: "A worker will take it up." });
  run.crashes = undefined;
  await session.flush();
  const result = await summarise(storedRun(run, crew.definition, await session.load(run.ledger), session.get));
  await lease.release();
  if (waits) return result;
  try {
    const queue = await openJobQueue(store);
    await queue.add([run]).finally(queue.close);
    return result;
  } catch (error) {
    const warning = `The run is stored and workers will find it, but they could not be called. ${messageOf(error)}`;
    return { ...result, warnings: [...result.warnings, warning] };
  }
}
