import { QuorateError } from "../errors.js";
import type { Dialect } from "./driver.js";

/** Entry N takes a store from format N to N + 1. Add to the end; never change one that was released. */
const MIGRATIONS: readonly ((dialect: Dialect) => string)[] = [
  ({ bytes }) => `
CREATE TABLE quorate.runs (id TEXT PRIMARY KEY, status TEXT NOT NULL, created_at TEXT NOT NULL,
  lease_token TEXT, lease_holder TEXT, lease_expires DOUBLE PRECISION, record TEXT NOT NULL);
CREATE TABLE quorate.blobs (run_id TEXT NOT NULL, hash TEXT NOT NULL, data ${bytes} NOT NULL,
  PRIMARY KEY (run_id, hash));
CREATE TABLE quorate.prompts (run_id TEXT NOT NULL, hash TEXT NOT NULL, data ${bytes} NOT NULL,
  PRIMARY KEY (run_id, hash));
CREATE TABLE quorate.calls (run_id TEXT NOT NULL, key TEXT NOT NULL, seq INTEGER NOT NULL, step INTEGER NOT NULL,
  data ${bytes} NOT NULL, PRIMARY KEY (run_id, key));
CREATE TABLE quorate.events (run_id TEXT NOT NULL, key TEXT NOT NULL, seq INTEGER NOT NULL,
  data ${bytes} NOT NULL, PRIMARY KEY (run_id, key));`,
];

export const FORMAT = MIGRATIONS.length;

/** The scripts that bring a store up to date from the given format. Refuses a newer one. */
export function migrationsFrom(format: number, dialect: Dialect, location: string): string[] {
  if (format > FORMAT) {
    throw new QuorateError(
      "invalid_store",
      `The store at ${location} was written by a newer Quorate (format ${format}; this one reads ${FORMAT}). ` +
        "Upgrade Quorate, or choose another store.",
    );
  }
  return MIGRATIONS.slice(format).map((migration) => migration(dialect));
}
