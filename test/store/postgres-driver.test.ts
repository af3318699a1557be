import { inspect } from "node:util";
import { describe, expect, test, vi } from "vitest";
import { openStore, storeUrl } from "../../src/store/open-store.js";
import { postgresAddress } from "../../src/store/postgres-address.js";
import { freshDatabase, hasPostgres, privateCluster, sql } from "../support/postgres.js";
import { elsewhere, event, opened, PATIENCE, putCheckpoint, run } from "./samples.js";

test("an address shows no password, wherever the URL has it", () => {
  for (const url of ["postgres://u:hush%21@127.0.0.1:1/d", "postgres://127.0.0.1:1/d?password=hush!"]) {
    const address = postgresAddress(url);
    expect(address.location).toBe("postgres://127.0.0.1:1/d");
    expect(inspect(address.failure(new Error(`bad hush! in ${url}`)))).not.toContain("hush");
  }
  for (const mark of "/?#") {
    expect(() => postgresAddress(`postgres://u:12${mark}hush@127.0.0.1:1/d`)).toThrow("percent-encode");
  }
});

describe.skipIf(!hasPostgres)("PostgreSQL (needs QUORATE_TEST_POSTGRES)", () => {
  test("only storeUrl gives the password", async () => {
    const url = new URL(await freshDatabase());
    url.password ||= "hush-hush";
    const store = await opened(url.href);
    expect(storeUrl(store)).toBe(url.href);
    expect(inspect(store, { depth: 9 }) + JSON.stringify(store)).not.toContain(`:${url.password}`);
    const error = await openStore(`${url.href}_missing`).catch((caught) => caught);
    expect(error.code).toBe("invalid_store");
    expect(inspect(error)).not.toContain(`:${url.password}`);
  });

  test("refuses another program's database until it is given a schema, and refuses a newer store", async () => {
    const url = await freshDatabase();
    await sql(url, "CREATE TABLE notes (text TEXT)");
    await expect(openStore(url)).rejects.toMatchObject({ code: "invalid_store" });
    await sql(url, "CREATE SCHEMA quorate");
    await Promise.all([opened(url), opened(url), opened(url)]);
    expect(await sql(url, "UPDATE quorate.store_format SET version = version + 1 RETURNING *")).toEqual([
      { version: 2 },
    ]);
    await expect(openStore(url)).rejects.toThrow("newer Quorate");
    expect(await sql(url, "SELECT * FROM quorate.store_format")).toEqual([{ version: 2 }]);
  });

  test("a holder frozen inside a transaction does not block the next, and its write is lost", async () => {
    const url = await freshDatabase();
    const child = elsewhere(
      url,
      `const lease = await store.create(${JSON.stringify(run("r"))}, {});
      const { prototype } = (await import("pg")).default.Client;
      const query = prototype.query;
      prototype.query = function (...args) {
        if (args[0] === "COMMIT") { say("frozen"); freeze(); }
        return query.apply(this, args);
      };
      await lease.write({ events: [${JSON.stringify(event("late"))}] }).catch((error) => say(error.code));`,
      { leaseMs: 200 },
    );
    await child.next();
    const store = await opened(url);
    await vi.waitFor(() => store.acquire("r"), PATIENCE);
    child.wake();
    expect(await child.next()).toBe("store_failed");
    expect(await store.listEvents("r")).toEqual([]);
  });

  test("fails cleanly while the server is down, and goes on under the same lease when it is back", async () => {
    const cluster = await privateCluster();
    const store = await opened(cluster.url);
    const lease = await store.create(run("r"), { events: [event("before")] });
    const saver = await lease.checkpointer();
    await cluster.stop();
    for (const attempt of [
      () => lease.write({ events: [event("during")] }),
      () => putCheckpoint(saver, "r"),
      () => store.listRuns(),
      () => openStore(cluster.url),
    ]) {
      await expect(attempt()).rejects.toMatchObject({ code: "store_failed" });
    }
    await cluster.start();
    await lease.write({ events: [event("after")] });
    await putCheckpoint(saver, "r");
    expect(await store.listEvents("r")).toMatchObject([{ event: { model: "before" } }, { event: { model: "after" } }]);
    expect(await store.listCheckpoints("r")).toHaveLength(1);
  });
});
