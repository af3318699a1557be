import type { BaseCheckpointSaver } from "@langchain/langgraph-checkpoint";
import type { Pool, PoolClient } from "pg";
import { importOptional } from "../errors.js";
import type { Driver, Fence, Statement } from "./driver.js";
import { leaseLength } from "./holder.js";
import { type PostgresAddress, postgresAddress } from "./postgres-address.js";
import { LOCK_SCHEMA, migratePostgres, POSTGRES } from "./postgres-schema.js";

const PURPOSE = "A PostgreSQL store";
const PACKAGES = "pg @langchain/langgraph-checkpoint-postgres";

export async function openPostgres(url: string): Promise<Driver> {
  const address = postgresAddress(url);
  const { default: pg } = await importOptional(() => import("pg"), PURPOSE, PACKAGES);
  // A process that freezes inside a transaction keeps its locks only this long.
  const idleMs = Math.max(leaseLength(), 5000);
  const pool = new pg.Pool({
    connectionString: url,
    fallback_application_name: "quorate",
    allowExitOnIdle: true,
    keepAlive: true,
    connectionTimeoutMillis: 30_000,
    query_timeout: idleMs + 60_000,
  });
  // A broken connection fails its query, or is dropped from the pool. Unheard, its event would end the process.
  pool.on("error", () => undefined);
  pool.on("connect", (client) => client.on("error", () => undefined));
  const driver = new PostgresDriver(pool, address, idleMs);
  try {
    await driver.transaction((client) => migratePostgres(client, address.location));
    return driver;
  } catch (error) {
    await driver.close();
    throw error;
  }
}

class PostgresDriver implements Driver {
  readonly dialect = POSTGRES;
  readonly location: string;
  private saverSetUp?: Promise<void>;

  constructor(
    private readonly pool: Pool,
    private readonly address: PostgresAddress,
    private readonly idleMs: number,
  ) {
    this.location = address.location;
  }

  async query<Row>(...[sql, ...values]: Statement): Promise<Row[]> {
    try {
      return (await this.pool.query(numbered(sql), values)).rows;
    } catch (error) {
      throw this.address.failure(error);
    }
  }

  async write(fence: Fence, statements: readonly Statement[]): Promise<void> {
    const allowed = await this.transaction(async (client) => {
      const [guard, ...guardValues] = fence.guard;
      if ((await client.query(numbered(guard), guardValues)).rows.length === 0) return false;
      for (const [sql, ...values] of statements) await client.query(numbered(sql), values);
      return true;
    });
    if (!allowed) throw fence.refusal();
  }

  async checkpointer(fence: Fence): Promise<BaseCheckpointSaver> {
    const { PostgresSaver } = await importOptional(
      () => import("@langchain/langgraph-checkpoint-postgres"),
      PURPOSE,
      PACKAGES,
    );
    const saverOn = (pool: object): InstanceType<typeof PostgresSaver> =>
      new PostgresSaver(pool as Pool, undefined, { schema: "quorate" });

    this.saverSetUp ??= this.transaction(async (client) => {
      await client.query(LOCK_SCHEMA);
      // The saver finds that this table is missing by a failed query, which would abort the transaction.
      await client.query("CREATE TABLE IF NOT EXISTS quorate.checkpoint_migrations (v INTEGER PRIMARY KEY)");
      // The schema is there, and asking again would need a right that its owner may lack.
      const query = async (sql: string, values?: unknown[]): Promise<unknown> =>
        sql.startsWith("CREATE SCHEMA") ? undefined : client.query(sql, values);
      await saverOn({ connect: async () => ({ query, release: () => undefined }) }).setup();
    }).catch((error) => {
      this.saverSetUp = undefined;
      throw error;
    });
    await this.saverSetUp;

    // The saver reads through the pool and writes through a client, which here ends in one fenced transaction.
    return saverOn({
      query: async (sql: string, values: unknown[] = []) => ({ rows: await this.query(sql, ...values) }),
      connect: async () => {
        const statements: Statement[] = [];
        const query = async (sql: string, values: unknown[] = []): Promise<void> => {
          if (sql === "COMMIT") await this.write(fence, statements);
          else if (sql !== "BEGIN" && sql !== "ROLLBACK") statements.push([sql, ...values]);
        };
        return { query, release: () => undefined };
      },
    });
  }

  async checkpointTables(): Promise<string[]> {
    const rows = await this.query<{ name: string }>(
      `SELECT tablename AS name FROM pg_tables
       WHERE schemaname = 'quorate' AND tablename IN ('checkpoints', 'checkpoint_blobs', 'checkpoint_writes')`,
    );
    return rows.map((row) => row.name);
  }

  /** Autovacuum does it. */
  async compact(): Promise<void> {}

  close(): Promise<void> {
    return this.pool.end();
  }

  async transaction<T>(work: (client: PoolClient) => Promise<T>): Promise<T> {
    let client: PoolClient | undefined;
    try {
      client = await this.pool.connect();
      await client.query(
        `BEGIN ISOLATION LEVEL READ COMMITTED; SET LOCAL idle_in_transaction_session_timeout = ${this.idleMs}`,
      );
      const result = await work(client);
      await client.query("COMMIT");
      client.release();
      return result;
    } catch (error) {
      // Dropping the connection rolls back, whatever state it is in.
      client?.release(true);
      throw this.address.failure(error);
    }
  }
}

function numbered(sql: string): string {
  let count = 0;
  return sql.replaceAll("?", () => `$${++count}`);
}
