import { randomBytes } from "node:crypto";
import { copyFileSync, existsSync, readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import Database from "better-sqlite3";
import { expect, onTestFinished, test } from "vitest";
import { openStore, storeUrl, withStore } from "../../src/store/open-store.js";
import { scratch } from "../support/scratch.js";
import { call, elsewhere, opened, run } from "./samples.js";

test("the default store is kept out of git, and is not created just to be read", async () => {
  const [folder, before] = [scratch(), process.cwd()];
  process.chdir(folder);
  onTestFinished(() => process.chdir(before));
  const read = await withStore(undefined, async (store) => [store.location, await store.listRuns()], { create: false });
  expect(read).toEqual([join(folder, ".quorate/runs.db"), []]);
  expect(readdirSync(folder)).toEqual([]);
  await withStore(undefined, (store) => store.create(run("r"), {}));
  expect(readdirSync(".quorate").sort()).toEqual([".gitignore", "runs.db"]);
  await withStore("other/deep/runs.db", (store) => store.listRuns());
  expect(readdirSync("other/deep")).toEqual(["runs.db"]);
});

test("withStore closes only what it opened", async () => {
  const mine = await opened("memory");
  await withStore(mine, (store) => store.create(run("r"), {}));
  expect(await mine.isHeld("r")).toBe(true);
  expect(storeUrl(mine)).toBeUndefined();
  const closed = await withStore("memory", async (store) => store);
  await expect(closed.listRuns()).rejects.toMatchObject({ code: "store_failed" });
});

test("what is no store, or a newer one, is refused and left unchanged", async () => {
  const folder = scratch({ "text.md": "# A plan\n".repeat(200), byte: "x" });
  const path = (name: string) => join(folder, name);
  await (await openStore(path("newer.db"))).close();
  new Database(path("newer.db")).exec("PRAGMA user_version = 2").close();
  new Database(path("other.db")).exec("CREATE TABLE runs (id)").close();
  const live = new Database(path("live.db")).exec("PRAGMA journal_mode = WAL; CREATE TABLE notes (text)");
  for (const end of ["", "-wal"]) copyFileSync(path(`live.db${end}`), path(`crashed.db${end}`));
  live.close();
  for (const name of ["text.md", "byte", "other.db", "crashed.db", "newer.db"]) {
    const bytes = readFileSync(path(name));
    await expect(openStore(path(name))).rejects.toMatchObject({
      code: "invalid_store",
      message: expect.stringContaining(name === "newer.db" ? "newer Quorate" : "not a Quorate store"),
    });
    expect(readFileSync(path(name)).equals(bytes), name).toBe(true);
  }
  expect(existsSync(path("newer.db-wal"))).toBe(false);
});

test("a place that cannot hold a store is refused", async () => {
  const folder = scratch({ file: "text" });
  for (const place of [folder, join(folder, "file/runs.db"), join(folder, "file/a/runs.db"), "mysql://u:hush@/d"]) {
    await expect(openStore(place)).rejects.toMatchObject({
      code: "invalid_store",
      message: expect.not.stringContaining("hush"),
    });
  }
});

test("when no more fits on the disk, the write fails clearly and nothing stored is lost", async () => {
  const path = join(scratch(), "runs.db");
  const child = elsewhere(
    path,
    `const lease = await store.create(${JSON.stringify(run("r"))}, {});
    const text = (await import("node:crypto")).randomBytes(1e6).toString("hex");
    await lease.write({ blobs: new Map([["h", text]]), run: { ...lease.run, message: "changed" } })
      .catch(({ code, message }) => say({ code, message }));`,
    { shell: 'ulimit -f 300; exec "$@"' },
  );
  expect(await child.next()).toEqual({ code: "store_failed", message: expect.stringContaining("disk may be full") });
  await child.exited;
  expect((await (await opened(path)).acquire("r")).run).toEqual(run("r"));
});

test("a prompt's parts are stored once, compressed, and their space can be had back", async () => {
  const path = join(scratch(), "runs.db");
  const part = randomBytes(200_000).toString("hex");
  await withStore(path, async (store) => {
    const lease = await store.create(run("r"), {});
    for (let n = 0; n < 20; n++) await lease.write({ calls: [call(`c${n}`, { prompt: [part, `task ${n}`] })] });
  });
  expect(statSync(path).size).toBeLessThan(part.length * 0.75);
  const store = await opened(path);
  await (await store.acquire("r")).dropHistory();
  await store.compact();
  expect(statSync(path).size + statSync(`${path}-wal`).size).toBeLessThan(40_000);
});

test("runs can be read without loading LangGraph", async () => {
  const hook = `export function resolve(name, context, next) {
    if (name.startsWith("@langchain/")) throw new Error("loaded LangGraph");
    return next(name, context);
  }`;
  const folder = scratch({
    "hook.mjs": hook,
    "register.mjs": 'import { register } from "node:module"; register("./hook.mjs", import.meta.url);',
  });
  const child = elsewhere(
    "memory",
    `say(await store.listRuns()); await store.listCheckpoints("r").catch((error) => say(error.message));`,
    { shell: `NODE_OPTIONS="--import=${join(folder, "register.mjs")}" exec "$@"` },
  );
  expect([await child.next(), await child.next()]).toEqual([[], "loaded LangGraph"]);
});
