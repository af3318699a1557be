import type { PostgresPoolConfig } from "bullmq";
import { importOptional, QuorateError } from "../errors.js";
import { storeUrl } from "./open-store.js";
import { postgresAddress } from "./postgres-address.js";
import type { RunRecord, RunStore } from "./store.js";

export const QUEUE_NAME = "runs";

/**
 * BullMQ in the store's own database. A job only asks a worker to look at a run: the run's record says what is to
 * be done, and its lease who may do it. So a job may be repeated, and one that was lost may be added again.
 */
export interface JobQueue {
  bullmq: typeof import("bullmq");
  connection: PostgresPoolConfig;
  /** Adds nothing for a run that has not changed since its job was added, while that job lasts. */
  add(runs: readonly Pick<RunRecord, "id" | "updatedAt">[]): Promise<void>;
  isEmpty(): Promise<boolean>;
  /** A failure of the database as it may be told: without the password. */
  failure(error: unknown): QuorateError;
  close(): Promise<void>;
}

export async function openJobQueue(store: RunStore): Promise<JobQueue> {
  const url = storeUrl(store);
  if (!url) {
    throw new QuorateError("invalid_option", "Workers need a PostgreSQL store. Give one with --store postgres://…");
  }
  const bullmq = await importOptional(() => import("bullmq"), "The queue", "bullmq@6.9");
  const { failure } = postgresAddress(url);
  const fail = (error: unknown): never => {
    throw failure(error);
  };
  const connection = { connectionString: url, schema: "quorate_queue", max: 4, connectionTimeoutMillis: 30_000 };
  const queue = new bullmq.Queue(
    QUEUE_NAME,
    { connection: { ...connection, migrate: true } },
    bullmq.createPostgresBackend,
  );
  // An operation that a broken connection concerns fails by itself.
  queue.on("error", () => undefined);
  const close = (): Promise<void> => queue.close().catch(() => undefined);
  await queue.waitUntilReady().catch((error) => close().then(() => fail(error)));

  const add: JobQueue["add"] = async (runs) => {
    if (runs.length === 0) return;
    const jobs = runs.map(({ id, updatedAt }) => ({
      name: "run",
      data: { runId: id },
      opts: { jobId: `${id}-${Date.parse(updatedAt)}`, removeOnComplete: true, removeOnFail: true },
    }));
    await queue.addBulk(jobs).catch(fail);
  };
  const isEmpty = async (): Promise<boolean> => (await queue.getWaitingCount().catch(fail)) === 0;
  return { bullmq, connection, add, isEmpty, failure, close };
}
