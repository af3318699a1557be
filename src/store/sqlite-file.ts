import { existsSync, mkdirSync, statSync } from "node:fs";
import { dirname } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import Database from "better-sqlite3";
import { messageOf, QuorateError } from "../errors.js";
import type { Dialect } from "./driver.js";
import { FORMAT, migrationsFrom } from "./migrations.js";

export const MEMORY = "memory";
export const SQLITE: Dialect = { now: "unixepoch('subsec') * 1000", lock: "", bytes: "BLOB" };

/** "Quor", in the header of the file. */
const APPLICATION_ID = 0x51756f72;
const BUSY_MS = 15_000;
const SMALLEST_DATABASE = 512;

/** Opens a store, creating or migrating it as needed. Whatever it refuses, it leaves unchanged. */
export async function openSqliteFile(location: string): Promise<Database.Database> {
  const deadline = Date.now() + BUSY_MS;
  for (;;) {
    try {
      return open(location);
    } catch (error) {
      // SQLite does not wait for its lock when two processes switch a new file to WAL at once.
      if (!codeOf(error).startsWith("SQLITE_BUSY") || Date.now() > deadline) throw openFailure(error, location);
      await sleep(5 + Math.random() * 20);
    }
  }
}

export function sqliteFailure(cause: unknown, location: string): QuorateError {
  if (cause instanceof QuorateError) return cause;
  const code = codeOf(cause);
  let advice = "";
  if (/FULL|IOERR|ENOSPC|EDQUOT/.test(code)) advice = " The disk may be full: free some space, then try again.";
  if (/READONLY/.test(code)) advice = " Make the file and its folder writable, or choose another store.";
  if (/BUSY/.test(code)) advice = " Another process keeps it locked: try again when that one has ended.";
  if (/CORRUPT/.test(code)) advice = " Restore it from a copy, or choose another store.";
  return new QuorateError("store_failed", `The store at ${location} failed: ${messageOf(cause)}.${advice}`, { cause });
}

export function withoutSchema(sql: string): string {
  return sql.replaceAll("quorate.", "");
}

function open(location: string): Database.Database {
  if (location !== MEMORY) checkFile(location);
  const db = new Database(location === MEMORY ? ":memory:" : location, { timeout: BUSY_MS });
  try {
    if (pendingMigrations(db, location).length > 0) {
      // Most rows are small, and each table and index takes at least a page.
      db.pragma("page_size = 2048");
      db.pragma("journal_mode = WAL");
      db.transaction(() => {
        for (const script of pendingMigrations(db, location)) db.exec(withoutSchema(script));
        db.pragma(`application_id = ${APPLICATION_ID}`);
        db.pragma(`user_version = ${FORMAT}`);
      }).immediate();
    }
    // A killed process loses nothing. A power cut can lose the last steps, but leaves the file sound.
    db.pragma("synchronous = NORMAL");
    db.pragma("journal_size_limit = 4194304");
    return db;
  } catch (error) {
    db.close();
    throw error;
  }
}

function checkFile(path: string): void {
  mkdirSync(dirname(path), { recursive: true });
  const found = statSync(path, { throwIfNoEntry: false });
  if (!found) return;
  // SQLite would take a file of one byte for an empty database.
  if (!found.isFile() || (found.size > 0 && found.size < SMALLEST_DATABASE)) throw notAStore(path);
  if (!existsSync(`${path}-wal`)) return;
  // Closing a connection that can write would fold the log into the file, even one that is then refused.
  const db = new Database(path, { readonly: true, timeout: BUSY_MS });
  try {
    pendingMigrations(db, path);
  } finally {
    db.close();
  }
}

function pendingMigrations(db: Database.Database, location: string): string[] {
  const { application, format, tables } = db
    .prepare(
      `SELECT application_id AS application, user_version AS format, (SELECT COUNT(*) FROM sqlite_schema) AS tables
       FROM pragma_application_id, pragma_user_version`,
    )
    .get() as { application: number; format: number; tables: number };
  const blank = application === 0 && format === 0 && tables === 0;
  if (!blank && application !== APPLICATION_ID) throw notAStore(location);
  return migrationsFrom(format, SQLITE, location);
}

function openFailure(cause: unknown, location: string): QuorateError {
  const code = codeOf(cause);
  if (code === "SQLITE_NOTADB") return notAStore(location);
  if (!/CANTOPEN|READONLY|CORRUPT|^E(ACCES|PERM|ROFS|NOTDIR|EXIST|NOENT|NAMETOOLONG)$/.test(code)) {
    return sqliteFailure(cause, location);
  }
  return new QuorateError(
    "invalid_store",
    `Cannot open a store at ${location}: ${messageOf(cause)}. Choose a place that you can write to, with --store.`,
    { cause },
  );
}

function notAStore(location: string): QuorateError {
  return new QuorateError("invalid_store", `${location} is not a Quorate store. Choose another path with --store.`);
}

function codeOf(error: unknown): string {
  return String((error as { code?: unknown }).code);
}
