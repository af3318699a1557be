import type { BaseCheckpointSaver } from "@langchain/langgraph-checkpoint";
import type Database from "better-sqlite3";
import type { Driver, Fence, Statement } from "./driver.js";
import { openSqliteFile, SQLITE, sqliteFailure, withoutSchema } from "./sqlite-file.js";

/** `location` is an absolute path or `memory`. */
export async function openSqlite(location: string): Promise<Driver> {
  return new SqliteDriver(await openSqliteFile(location), location);
}

class SqliteDriver implements Driver {
  readonly dialect = SQLITE;
  private readonly prepared = new Map<string, Database.Statement>();
  private readonly scriptsRun = new Set<string>();
  private readonly transaction: Database.Transaction<(fence: Fence, work: () => void) => boolean>;

  constructor(
    private readonly db: Database.Database,
    readonly location: string,
  ) {
    this.transaction = db.transaction(({ guard: [sql, ...values] }: Fence, work: () => void) => {
      const allowed = this.prepare(sql).all(...values).length > 0;
      if (allowed) work();
      return allowed;
    });
  }

  async query<Row>(...[sql, ...values]: Statement): Promise<Row[]> {
    return this.attempt(() => this.prepare(sql).all(...values) as Row[]);
  }

  async write(fence: Fence, statements: readonly Statement[]): Promise<void> {
    this.fenced(fence, () => {
      for (const [sql, ...values] of statements) this.prepare(sql).run(...values);
    });
  }

  async checkpointer(fence: Fence): Promise<BaseCheckpointSaver> {
    const { SqliteSaver } = await import("@langchain/langgraph-checkpoint-sqlite");
    // The saver gets only the methods that it uses, so it has no way to write around the fence.
    const connection = {
      pragma: () => undefined,
      exec: (script: string) => {
        if (!this.scriptsRun.has(script)) this.attempt(() => this.db.exec(script));
        this.scriptsRun.add(script);
      },
      prepare: (sql: string) => ({
        get: (...values: unknown[]) => this.attempt(() => this.prepare(sql).get(...values)),
        all: (...values: unknown[]) => this.attempt(() => this.prepare(sql).all(...values)),
        run: (...values: unknown[]) => this.fenced(fence, () => this.prepare(sql).run(...values)),
      }),
      transaction: (work: (rows: unknown) => void) => (rows: unknown) => this.fenced(fence, () => work(rows)),
    };
    return new SqliteSaver(connection as unknown as Database.Database);
  }

  async checkpointTables(): Promise<string[]> {
    const rows = await this.query<{ name: string }>(
      "SELECT name FROM sqlite_schema WHERE name IN ('checkpoints', 'writes')",
    );
    return rows.map((row) => row.name);
  }

  async compact(): Promise<void> {
    this.attempt(() => this.db.exec("VACUUM; PRAGMA wal_checkpoint(TRUNCATE)"));
  }

  async close(): Promise<void> {
    this.attempt(() => this.db.close());
  }

  private fenced(fence: Fence, work: () => void): void {
    // Transactions are synchronous, so an open one is the caller's own, and has passed the fence.
    if (this.db.inTransaction) work();
    else if (!this.attempt(() => this.transaction.immediate(fence, work))) throw fence.refusal();
  }

  private prepare(sql: string): Database.Statement {
    const statement = this.prepared.get(sql) ?? this.db.prepare(withoutSchema(sql));
    this.prepared.set(sql, statement);
    return statement;
  }

  private attempt<T>(work: () => T): T {
    try {
      return work();
    } catch (error) {
      throw sqliteFailure(error, this.location);
    }
  }
}
