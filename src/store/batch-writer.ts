import type { Driver, Fence, Statement } from "./driver.js";
import { findBase, mayShare } from "./find-base.js";
import { hash } from "./hash.js";
import { type Base, pack, storable } from "./packed-text.js";
import type { Batch } from "./store.js";

const MOST_BASES = 8;

const INSERT_BLOB = "INSERT INTO quorate.blobs VALUES (?, ?, ?) ON CONFLICT DO NOTHING";
const INSERT_PROMPT = "INSERT INTO quorate.prompts VALUES (?, ?, ?) ON CONFLICT DO NOTHING";
const INSERT_CALL = "INSERT INTO quorate.calls VALUES (?, ?, ?, ?, ?) ON CONFLICT DO NOTHING";
const INSERT_EVENT = "INSERT INTO quorate.events VALUES (?, ?, ?, ?) ON CONFLICT DO NOTHING";
const UPDATE_RUN = "UPDATE quorate.runs SET status = ?, record = ? WHERE id = ?";

/** Writes the batches of one run, in the order given, and skips texts that it has already written. */
export class BatchWriter {
  private last: Promise<unknown> = Promise.resolve();
  private readonly blobs = new Set<string>();
  private readonly prompts = new Set<string>();
  /** Blobs that are stored for certain. A blob is deleted only with its whole run, so others may lean on it. */
  private bases: Base[] = [];

  /** `seq` is the highest that the run's calls and events have. A run has one writer, so it can count for itself. */
  constructor(
    private readonly driver: Driver,
    private readonly runId: string,
    private seq: number,
  ) {}

  /** Reads the batch at once, so the caller may go on changing its objects. */
  async write(fence: Fence, batch: Batch): Promise<void> {
    const { runId } = this;
    const blobs = new Map(batch.blobs);
    const prompts = new Map<string, string>();
    const rows: Statement[] = [];
    for (const call of batch.calls ?? []) {
      const prompt = call.prompt.map((part) => {
        // As UTF-8, parts that differ only in a lone surrogate would share a name.
        const name = hash(Buffer.from(part, "utf16le"));
        prompts.set(name, part);
        return name;
      });
      const data = pack(JSON.stringify({ ...call, prompt }));
      rows.push([INSERT_CALL, runId, storable(call.key), ++this.seq, call.step, data]);
    }
    for (const { key, event } of batch.events ?? []) {
      rows.push([INSERT_EVENT, runId, storable(key), ++this.seq, pack(JSON.stringify(event))]);
    }
    if (batch.run) rows.push([UPDATE_RUN, batch.run.status, JSON.stringify(batch.run), runId]);

    await this.inTurn(async () => {
      const bases = [...this.bases];
      await this.driver.write(fence, [
        ...this.unwritten(INSERT_BLOB, blobs, this.blobs, bases),
        ...this.unwritten(INSERT_PROMPT, prompts, this.prompts, bases),
        ...rows,
      ]);
      this.bases = bases;
      for (const name of blobs.keys()) this.blobs.add(name);
      for (const name of prompts.keys()) this.prompts.add(name);
    });
  }

  /** Deletes the run's calls, prompts, events and checkpoints, in one transaction with `more`. */
  dropHistory(fence: Fence, more: readonly Statement[] = []): Promise<void> {
    return this.inTurn(async () => {
      this.prompts.clear();
      const checkpoints = await this.driver.checkpointTables();
      await this.driver.write(fence, [
        ...["calls", "prompts", "events"].map(
          (table): Statement => [`DELETE FROM quorate.${table} WHERE run_id = ?`, this.runId],
        ),
        ...checkpoints.map((table): Statement => [`DELETE FROM quorate.${table} WHERE thread_id = ?`, this.runId]),
        ...more,
      ]);
    });
  }

  /** Runs `work` once all earlier writes have ended, well or badly. */
  inTurn<T>(work: () => Promise<T>): Promise<T> {
    const result = this.last.then(work);
    this.last = result.catch(() => undefined);
    return result;
  }

  /** A blob that resembles none of the `bases` joins them. */
  private unwritten(sql: string, texts: Map<string, string>, written: Set<string>, bases: Base[]): Statement[] {
    return [...texts]
      .filter(([name]) => !written.has(name))
      .map(([name, text]) => {
        const base = findBase(text, bases);
        if (!base && sql === INSERT_BLOB && mayShare(text)) bases.push({ name, text });
        if (bases.length > MOST_BASES) bases.shift();
        return [sql, this.runId, name, pack(text, base)];
      });
  }
}
