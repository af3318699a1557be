import { existsSync, writeFileSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { QuorateError } from "../errors.js";
import { SqlStore } from "./sql-store.js";
import type { RunStore } from "./store.js";

const DEFAULT_PATH = ".quorate/runs.db";

const urls = new WeakMap<object, string>();

/**
 * Opens `memory`, a `postgres://` URL or the path of a SQLite file, and creates what is missing.
 * The default is `QUORATE_STORE`, or else `.quorate/runs.db`. Close it when you are done.
 */
export function openStore(location?: string): Promise<RunStore> {
  return open(location, true);
}

/**
 * Lends `use` a store. One that is already open stays open; any other is opened and then closed.
 * With `create: false`, a SQLite file that is missing reads as an empty store and is not created.
 */
export async function withStore<T>(
  option: string | { location: string } | undefined,
  use: (store: RunStore) => Promise<T>,
  { create = true }: { create?: boolean } = {},
): Promise<T> {
  if (typeof option === "object" && "acquire" in option) return use(option as RunStore);
  const store = await open(typeof option === "object" ? option.location : option, create);
  try {
    return await use(store);
  } finally {
    await store.close();
  }
}

/** The URL of a PostgreSQL store with its credentials, to connect with and never to show. */
export function storeUrl(store: { location: string }): string | undefined {
  return urls.get(store);
}

async function open(given: string | undefined, create: boolean): Promise<RunStore> {
  const location = given || process.env.QUORATE_STORE || DEFAULT_PATH;
  const scheme = /^([a-z][a-z\d+.:-]{1,30}):\/\//i.exec(location)?.[1]?.toLowerCase();
  if (scheme === "postgres" || scheme === "postgresql") {
    const { openPostgres } = await import("./postgres-driver.js");
    const store = new SqlStore(await openPostgres(location));
    urls.set(store, location);
    return store;
  }
  if (scheme) {
    throw new QuorateError(
      "invalid_store",
      `A store cannot be a ${scheme}:// URL. Give a file's path, "memory" or a postgres:// URL.`,
    );
  }

  const { openSqlite } = await import("./sqlite-driver.js");
  if (location === "memory" || location === ":memory:") return new SqlStore(await openSqlite("memory"));
  const path = resolve(location);
  const isNew = !existsSync(path);
  if (isNew && !create) return new SqlStore(await openSqlite("memory"), path);
  const store = new SqlStore(await openSqlite(path));
  if (isNew && path === resolve(DEFAULT_PATH)) keepOutOfGit(dirname(path));
  return store;
}

function keepOutOfGit(folder: string): void {
  try {
    writeFileSync(join(folder, ".gitignore"), "*\n", { flag: "wx" });
  } catch {
    // The user's own file stays, and the store works without one.
  }
}
