import type { ClientBase } from "pg";
import { QuorateError } from "../errors.js";
import type { Dialect } from "./driver.js";
import { FORMAT, migrationsFrom } from "./migrations.js";

export const POSTGRES: Dialect = {
  now: "extract(epoch FROM clock_timestamp()) * 1000",
  lock: "FOR NO KEY UPDATE",
  bytes: "BYTEA",
};

/** Held to the end of a transaction that creates tables. The number is "Quor". */
export const LOCK_SCHEMA = "SELECT pg_advisory_xact_lock(1366650738)";

/** Creates or migrates the `quorate` schema, inside the caller's transaction. */
export async function migratePostgres(client: ClientBase, location: string): Promise<void> {
  await client.query(LOCK_SCHEMA);
  const { rows } = await client.query<{ schema: string; name: string | null }>(
    `SELECT nspname AS schema, relname AS name FROM pg_namespace n
     LEFT JOIN pg_class c ON relnamespace = n.oid AND relkind IN ('r', 'p')
       AND NOT EXISTS (SELECT FROM pg_depend WHERE objid = c.oid AND deptype = 'e')
     WHERE nspname IN ('quorate', 'public')`,
  );
  const own = rows.filter((row) => row.schema === "quorate");
  if (!own.some((row) => row.name === "store_format")) {
    if ((own.length > 0 ? own : rows).some((row) => row.name !== null)) {
      throw new QuorateError(
        "invalid_store",
        `${location} holds other tables and is not a Quorate store. Choose an empty database, ` +
          "or share this one by giving it an empty schema: CREATE SCHEMA quorate",
      );
    }
    if (own.length === 0) await client.query("CREATE SCHEMA quorate");
    await client.query("CREATE TABLE quorate.store_format AS SELECT 0 AS version");
  }
  const format = await client.query<{ version: number }>("SELECT version FROM quorate.store_format");
  const scripts = migrationsFrom(format.rows[0]?.version ?? 0, POSTGRES, location);
  for (const script of scripts) await client.query(script);
  if (scripts.length > 0) await client.query("UPDATE quorate.store_format SET version = $1", [FORMAT]);
}
