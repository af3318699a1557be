import type { BaseCheckpointSaver } from "@langchain/langgraph-checkpoint";
import { QuorateError } from "../errors.js";
import type { BatchWriter } from "./batch-writer.js";
import type { Driver, Fence } from "./driver.js";
import type { Batch, Lease, RunRecord } from "./store.js";

interface Grant {
  driver: Driver;
  writer: BatchWriter;
  run: RunRecord;
  token: string;
  /** In milliseconds. */
  length: number;
  onEnd(): void;
}

/** It lasts while the run's row bears its token. Expiry only lets another holder replace that token. */
export class SqlLease implements Lease {
  readonly run: RunRecord;
  readonly signal: AbortSignal;
  private readonly controller = new AbortController();
  private readonly fence: Fence;
  private readonly heartbeat: NodeJS.Timeout;
  private renewing = false;
  private ended = false;
  private released?: Promise<void>;
  private saver?: BaseCheckpointSaver;

  constructor(private readonly grant: Grant) {
    const { driver, run, token, length } = grant;
    this.run = run;
    this.signal = this.controller.signal;
    this.fence = {
      guard: [`SELECT 1 FROM quorate.runs WHERE id = ? AND lease_token = ? ${driver.dialect.lock}`, run.id, token],
      refusal: () => this.lose(),
    };
    this.heartbeat = setInterval(() => this.renew(), length / 3).unref();
  }

  async write(batch: Batch): Promise<void> {
    if (this.ended) throw this.lose();
    await this.grant.writer.write(this.fence, batch);
  }

  async checkpointer(): Promise<BaseCheckpointSaver> {
    this.saver ??= await this.grant.driver.checkpointer(this.fence);
    return this.saver;
  }

  dropHistory(): Promise<void> {
    return this.grant.writer.dropHistory(this.fence);
  }

  async erase(): Promise<void> {
    await this.grant.writer.dropHistory(this.fence, [
      ["DELETE FROM quorate.blobs WHERE run_id = ?", this.run.id],
      ["DELETE FROM quorate.runs WHERE id = ?", this.run.id],
    ]);
    this.end();
  }

  release(): Promise<void> {
    const { driver, writer, run, token } = this.grant;
    this.released ??= writer.inTurn(async () => {
      this.end();
      await driver
        .query(
          `UPDATE quorate.runs SET lease_token = NULL, lease_holder = NULL, lease_expires = NULL
           WHERE id = ? AND lease_token = ? RETURNING id`,
          run.id,
          token,
        )
        // Where the database cannot be reached, the lease expires instead.
        .catch(() => undefined);
    });
    return this.released;
  }

  private async renew(): Promise<void> {
    if (this.renewing) return;
    this.renewing = true;
    const { driver, run, token, length } = this.grant;
    const renewed = await driver
      .query(
        `UPDATE quorate.runs SET lease_expires = ${driver.dialect.now} + ? WHERE id = ? AND lease_token = ? RETURNING id`,
        length,
        run.id,
        token,
      )
      // A failure says nothing about who holds the run, and the next beat tries again.
      .catch(() => undefined);
    this.renewing = false;
    if (renewed?.length === 0) this.lose();
  }

  private lose(): QuorateError {
    const error = new QuorateError(
      "lease_lost",
      `This process no longer holds run ${this.run.id}, so it wrote nothing more. It was cancelled, or another process took it. See: quorate show ${this.run.id}`,
    );
    if (!this.ended) {
      this.end();
      this.controller.abort(error);
    }
    return error;
  }

  private end(): void {
    this.ended = true;
    clearInterval(this.heartbeat);
    this.grant.onEnd();
  }
}
