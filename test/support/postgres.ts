import { execFile } from "node:child_process";
import { randomBytes } from "node:crypto";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import pg from "pg";
import { onTestFinished } from "vitest";

const admin = process.env.QUORATE_TEST_POSTGRES ?? "";
const script = fileURLToPath(new URL("../../scripts/postgres-cluster.sh", import.meta.url));

/** For `describe.skipIf(!hasPostgres)`. scripts/with-postgres.sh makes it true. */
export const hasPostgres = admin !== "";

/** Runs SQL on a connection of its own, and gives the rows. */
export async function sql(url: string, text: string) {
  const client = new pg.Client(url);
  await client.connect();
  try {
    return (await client.query(text)).rows;
  } finally {
    await client.end();
  }
}

/** The URL of an empty database, dropped when the test ends. */
export async function freshDatabase() {
  const name = `quorate_${randomBytes(8).toString("hex")}`;
  await sql(admin, `CREATE DATABASE ${name}`);
  onTestFinished(async () => void (await sql(admin, `DROP DATABASE ${name} WITH (FORCE)`)));
  const url = new URL(admin);
  url.pathname = name;
  return url.href;
}

/** A server for one test alone, which may crash and restart it. Removed when the test ends. */
export async function privateCluster() {
  const run = async (...args: string[]) => (await promisify(execFile)(script, args)).stdout.trim();
  const folder = await run("create");
  onTestFinished(async () => void (await run("remove", folder)));
  return {
    url: readFileSync(join(folder, "url"), "utf8").trim(),
    stop: () => run("stop", folder),
    start: () => run("start", folder),
    restart: () => run("restart", folder),
  };
}
