import { randomUUID } from "node:crypto";
import { QuorateError } from "../errors.js";
import type { Status } from "../ledger/types.js";
import type { CallRecord } from "../models/types.js";
import type { RunEvent } from "../run/events.js";
import { BatchWriter } from "./batch-writer.js";
import type { Driver, Fence } from "./driver.js";
import { type Holder, isDead, leaseLength, thisProcess } from "./holder.js";
import { baseOf, storable, unpack } from "./packed-text.js";
import { SqlLease } from "./sql-lease.js";
import type { Batch, Lease, RunRecord, RunStore } from "./store.js";

/** The tokens that this process holds, through any store. They count as live even when a heartbeat is late. */
const heldHere = new Set<string>();

const READ_ONLY: Fence = {
  guard: ["SELECT 1 WHERE 1 = 0"],
  refusal: () => new QuorateError("lease_lost", "Checkpoints can be written only under a run's lease."),
};

/** The store, on either database. */
export class SqlStore implements RunStore {
  readonly location: string;
  // Private to the language, so that printing a store never shows a connection's password.
  readonly #driver: Driver;
  readonly #leases = new Set<Lease>();
  #closed?: Promise<void>;

  constructor(driver: Driver, location = driver.location) {
    this.#driver = driver;
    this.location = location;
  }

  async create(run: RunRecord, batch: Batch): Promise<Lease> {
    const driver = this.#driver;
    const [token, length] = [randomUUID(), leaseLength()];
    const writer = new BatchWriter(driver, run.id, 0);
    const fence: Fence = {
      guard: [
        `INSERT INTO quorate.runs VALUES (?, ?, ?, ?, ?, ${driver.dialect.now} + ?, ?) ON CONFLICT DO NOTHING RETURNING id`,
        ...[run.id, run.status, run.createdAt, token, JSON.stringify(thisProcess()), length, JSON.stringify(run)],
      ],
      refusal: () => new QuorateError("run_busy", `There is already a run ${run.id}. Resume it, or choose another id.`),
    };
    await writer.write(fence, batch);
    return this.#hold(batch.run ?? run, token, length, writer);
  }

  async acquire(id: string, { force = false } = {}): Promise<Lease> {
    const driver = this.#driver;
    const [token, length] = [randomUUID(), leaseLength()];
    const state = await this.#leaseOf(id);
    if (!state) throw this.#notFound(id);
    if (state.live && !force) throw busy(id, state.holder);
    // The conditions are checked again as the row changes: since the read, a rival may have won or the holder woken.
    const { now } = driver.dialect;
    const [row] = await driver.query<{ record: string }>(
      `UPDATE quorate.runs SET lease_token = ?, lease_holder = ?, lease_expires = ${now} + ?
       WHERE id = ? AND (lease_token IS NULL OR lease_token = ? AND (? = 1 OR lease_expires <= ${now})) RETURNING record`,
      ...[token, JSON.stringify(thisProcess()), length, id, state.token, Number(state.dead || force)],
    );
    if (!row) throw busy(id);
    const highest = await driver.query<{ seq: number | null }>(
      `SELECT MAX(seq) AS seq FROM quorate.calls WHERE run_id = ?
       UNION ALL SELECT MAX(seq) FROM quorate.events WHERE run_id = ?`,
      id,
      id,
    );
    const writer = new BatchWriter(driver, id, Math.max(...highest.map(({ seq }) => seq ?? 0)));
    return this.#hold(JSON.parse(row.record), token, length, writer);
  }

  async isHeld(id: string): Promise<boolean> {
    return (await this.#leaseOf(id))?.live ?? false;
  }

  async getRun(id: string): Promise<RunRecord> {
    if (id === "" || id.includes("\0")) throw this.#notFound(id);
    const find = (where: string, ...values: unknown[]): Promise<{ record: string }[]> =>
      this.#driver.query(`SELECT record FROM quorate.runs WHERE ${where} LIMIT 2`, ...values);
    const exact = await find("id = ?", id);
    const [row, another] = exact.length > 0 ? exact : await find("substr(id, 1, length(?)) = ?", id, id);
    if (!row) throw this.#notFound(id);
    if (another) throw new QuorateError("run_not_found", `Several runs start with "${id}". Give more of the id.`);
    return JSON.parse(row.record);
  }

  async listRuns({ status, limit }: { status?: Status; limit?: number } = {}): Promise<RunRecord[]> {
    const rows = await this.#driver.query<{ record: string }>(
      "SELECT record FROM quorate.runs WHERE status = COALESCE(?, status) ORDER BY created_at DESC, id DESC LIMIT ?",
      status ?? null,
      Math.min(limit ?? Number.POSITIVE_INFINITY, Number.MAX_SAFE_INTEGER),
    );
    return rows.map((row) => JSON.parse(row.record));
  }

  async getBlob(runId: string, hash: string): Promise<string> {
    const [text] = await this.#texts("blobs WHERE run_id = ? AND hash = ?", runId, hash);
    if (text === undefined) throw this.#missing(runId, hash);
    return text;
  }

  async findCall(runId: string, key: string): Promise<CallRecord | undefined> {
    const [text] = await this.#texts("calls WHERE run_id = ? AND key = ?", runId, storable(key));
    return text === undefined ? undefined : { ...JSON.parse(text), prompt: [] };
  }

  async listCalls(runId: string, filter: { step?: number; prompts?: boolean } = {}): Promise<CallRecord[]> {
    const from = "calls WHERE run_id = ? AND step = COALESCE(?, step) ORDER BY seq";
    const calls = (await this.#texts(from, runId, filter.step ?? null)).map((text): CallRecord => JSON.parse(text));
    if (!filter.prompts) return calls.map((call) => ({ ...call, prompt: [] }));
    const parts = new Map<string, string>();
    for (const name of new Set(calls.flatMap((call) => call.prompt))) {
      const [text] = await this.#texts("prompts WHERE run_id = ? AND hash = ?", runId, name);
      if (text === undefined) throw this.#missing(runId, name);
      parts.set(name, text);
    }
    return calls.map((call) => ({ ...call, prompt: call.prompt.flatMap((name) => parts.get(name) ?? []) }));
  }

  async listEvents(runId: string, after = 0): Promise<{ seq: number; event: RunEvent }[]> {
    const rows = await this.#driver.query<{ seq: number; data: Buffer }>(
      "SELECT seq, data FROM quorate.events WHERE run_id = ? AND seq > ? ORDER BY seq",
      runId,
      after,
    );
    return rows.map(({ seq, data }) => ({ seq, event: JSON.parse(unpack(data)) }));
  }

  async listCheckpoints(runId: string): Promise<{ id: string; at: string; values: Record<string, unknown> }[]> {
    const saver = await this.#driver.checkpointer(READ_ONLY);
    const found = [];
    for await (const { checkpoint } of saver.list({ configurable: { thread_id: runId, checkpoint_ns: "" } })) {
      found.push({ id: checkpoint.id, at: checkpoint.ts, values: checkpoint.channel_values });
    }
    return found.reverse();
  }

  compact(): Promise<void> {
    return this.#driver.compact();
  }

  close(): Promise<void> {
    this.#closed ??= Promise.all([...this.#leases].map((lease) => lease.release())).then(() => this.#driver.close());
    return this.#closed;
  }

  #hold(run: RunRecord, token: string, length: number, writer: BatchWriter): Lease {
    const onEnd = (): void => {
      heldHere.delete(token);
      this.#leases.delete(lease);
    };
    const lease: Lease = new SqlLease({ driver: this.#driver, writer, run, token, length, onEnd });
    heldHere.add(token);
    this.#leases.add(lease);
    return lease;
  }

  async #leaseOf(
    id: string,
  ): Promise<{ token: string | null; holder?: Holder; live: boolean; dead: boolean } | undefined> {
    const [row] = await this.#driver.query<{ token: string | null; holder: string; fresh: number | boolean }>(
      `SELECT lease_token AS token, lease_holder AS holder, lease_expires > ${this.#driver.dialect.now} AS fresh
       FROM quorate.runs WHERE id = ?`,
      id,
    );
    if (!row) return undefined;
    if (row.token === null) return { token: null, live: false, dead: false };
    const holder: Holder = JSON.parse(row.holder);
    const dead = isDead(holder);
    return { token: row.token, holder, dead, live: heldHere.has(row.token) || (Boolean(row.fresh) && !dead) };
  }

  async #texts(from: string, runId: string, ...values: unknown[]): Promise<string[]> {
    const rows = await this.#driver.query<{ data: Buffer }>(`SELECT data FROM quorate.${from}`, runId, ...values);
    const read = async ({ data }: { data: Buffer }): Promise<string> => {
      const base = baseOf(data);
      return unpack(data, base === undefined ? undefined : await this.getBlob(runId, base));
    };
    return Promise.all(rows.map(read));
  }

  #notFound(id: string): QuorateError {
    return new QuorateError("run_not_found", `There is no run "${id}" in ${this.location}. See: quorate runs`);
  }

  #missing(runId: string, hash: string): QuorateError {
    return new QuorateError(
      "store_failed",
      `The store at ${this.location} lacks text ${hash} of run ${runId}. The run was pruned, or the store is damaged.`,
    );
  }
}

function busy(id: string, holder?: Holder): QuorateError {
  const who = holder ? `process ${holder.pid} on ${holder.host}` : "another process";
  return new QuorateError("run_busy", `Run ${id} is in use by ${who}. Wait for it to end, or stop that process.`);
}
