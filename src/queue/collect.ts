import { existsSync } from "node:fs";
import type { RunResult } from "../report/result.js";
import { readRun } from "../report/stored-run.js";
import { summarise } from "../report/summarise.js";
import { deliver } from "../run/deliver.js";
import type { RunRecord, RunStore } from "../store/store.js";
import { isUnderWay } from "./batch-item.js";

/** How a stored run stands, once the files that it owes are written. Throws `run_busy` while another holds it. */
export async function collect(store: RunStore, id: string): Promise<RunResult> {
  const seen = await readRun(store, id);
  if (!owesOutput(seen.run)) return summarise(seen);
  const lease = await store.acquire(id);
  try {
    const stored = await readRun(store, id);
    const { run, crew } = stored;
    if (!owesOutput(run)) return await summarise(stored);
    await deliver(stored);
    await lease.write({ run });
    const result = await summarise(stored);
    if (crew.retention === "none" && run.status !== "waiting" && run.status !== "failed") await lease.erase();
    return result;
  } finally {
    await lease.release();
  }
}

/** An output that is already there is left alone, since a person may be editing it. */
function owesOutput(run: RunRecord): boolean {
  return !isUnderWay(run) && (run.output === null || !existsSync(run.output));
}
