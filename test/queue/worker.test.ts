import { existsSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it, onTestFinished, vi } from "vitest";
import { getRun, resumeRun } from "../../src/index.js";
import { runBatch, startWorker } from "../../src/queue/index.js";
import { withStore } from "../../src/store/open-store.js";
import { quorate, startQuorate } from "../support/cli.js";
import { freshDatabase, hasPostgres, privateCluster, sql } from "../support/postgres.js";
import { scratch } from "../support/scratch.js";
import { CREW, notes, PATIENCE, refined, until } from "./notes.js";

/** A lease that no load can make lapse, and one for the process that is meant to lose it. */
const LONG = { QUORATE_LEASE_MS: "600000" };
const SHORT = { QUORATE_LEASE_MS: "2000" };
const WORDS = ["alpha", "beta"];

async function queued(words, store, files?) {
  const folder = await notes(words, files);
  const env = { ...folder.env, QUORATE_STORE: store, ...LONG };
  const at = (path) => join(folder.cwd, path);
  const batch = (options = {}) =>
    runBatch({
      crew: at("crew.yaml"),
      inputs: [at("in")],
      out: at("out"),
      store,
      queue: true,
      editing: "sections",
      ...options,
    });

  async function worker(more = {}, detached = false) {
    const started = startQuorate(["worker"], { cwd: scratch(), env: { ...env, ...more }, detached });
    await started.waitFor("Waiting for runs");
    return started;
  }

  async function workerHere() {
    const { close } = await startWorker({ store, ...folder.server.options });
    onTestFinished(close);
    return close;
  }

  /** A worker that has every run, each standing still at a request that is kept back. */
  async function workerMidway(more?, detached?) {
    folder.holdMidway();
    const started = await worker(more, detached);
    await until(() => expect(folder.model.held.length).toBeGreaterThanOrEqual(words.length));
    folder.model.holds = () => false;
    return started;
  }

  /** What holds however often a run changed hands: one end, each call stored once, and the undisturbed text. */
  async function expectFinishedOnce(items) {
    expect(items.map((item) => item.status)).toEqual(words.map(() => "accepted"));
    for (const [index, { runId }] of items.entries()) {
      expect(folder.read(`out/${words[index]}.refined.md`)).toBe(refined(words[index]));
      const [events, calls] = await withStore(store, (open) =>
        Promise.all([open.listEvents(runId), open.listCalls(runId)]),
      );
      expect(events.filter(({ event }) => event.type === "refinement:complete")).toHaveLength(1);
      const made = calls.map(({ step, agent, task }) => `${step} ${agent} ${task}`);
      expect(made.filter((call) => call.endsWith("write"))).toHaveLength(2);
      expect(made).toEqual([...new Set(made)]);
    }
  }
  return { ...folder, env, at, store, batch, workerHere, workerMidway, expectFinishedOnce };
}

describe.skipIf(!hasPostgres)("workers", PATIENCE, () => {
  it("finish the runs of a worker that was killed", async () => {
    const { batch, workerHere, workerMidway, expectFinishedOnce } = await queued(WORDS, await freshDatabase());
    await batch({ wait: false });
    const first = await workerMidway();
    first.child.kill("SIGKILL");
    await first.done;
    await workerHere();
    await expectFinishedOnce(await batch());
  });

  it("take over from a frozen worker, which changes nothing when it wakes", async () => {
    const { batch, workerHere, workerMidway, release, store, expectFinishedOnce } = await queued(
      WORDS,
      await freshDatabase(),
    );
    await batch({ wait: false });
    const frozen = await workerMidway(SHORT, true);
    frozen.child.kill("SIGSTOP");
    const closeSecond = await workerHere();
    await expectFinishedOnce(await batch());
    await closeSecond();
    const tables = ["runs", "blobs", "prompts", "calls", "events", "checkpoints", "checkpoint_writes"];
    const contents = () =>
      Promise.all(tables.map((table) => sql(store, `SELECT t::text AS row FROM quorate.${table} t ORDER BY 1`)));
    const before = await contents();

    release();
    frozen.child.kill("SIGCONT");
    for (const _ of WORDS) await frozen.waitFor(" dropped ");
    frozen.child.kill("SIGTERM");
    expect((await frozen.done).code).toBe(0);
    expect(await contents()).toEqual(before);
  });

  it("outlast a restart of the database, as does the batch that waits for them", async () => {
    const cluster = await privateCluster();
    const { batch, workerMidway, release, expectFinishedOnce } = await queued(WORDS, cluster.url);
    let seen = 0;
    const onProgress = (items) => {
      seen = items.filter((item) => item.status === "running").length;
    };
    const waiting = batch({ onProgress });
    await until(() => expect(sql(cluster.url, "SELECT FROM quorate.runs")).resolves.toHaveLength(WORDS.length));
    const only = await workerMidway(SHORT);
    await until(() => expect(seen).toBe(WORDS.length));
    await cluster.stop();
    release();
    for (const _ of WORDS) await only.waitFor(" dropped ");
    await cluster.start();
    await expectFinishedOnce(await waiting);
  });

  it("hand their runs back on SIGTERM", async () => {
    const { batch, workerHere, workerMidway, expectFinishedOnce } = await queued(WORDS, await freshDatabase());
    await batch({ wait: false });
    const first = await workerMidway();
    first.child.kill("SIGTERM");
    expect((await first.done).code).toBe(0);
    expect((await batch({ wait: false })).map((item) => item.status)).toEqual(["queued", "queued"]);
    await workerHere();
    await expectFinishedOnce(await batch());
  });

  it("find a run whose job was never added, and leave the writing of files to the batch", async () => {
    const { batch, workerHere, store, at, expectFinishedOnce } = await queued(["alpha"], await freshDatabase());
    const [{ runId }] = await batch({ wait: false });
    await sql(store, "DROP SCHEMA quorate_queue CASCADE");
    rmSync(at("out"), { recursive: true });
    await workerHere();
    await until(async () => expect((await getRun(runId, { store })).status).toBe("accepted"));
    expect(existsSync(at("out"))).toBe(false);
    await expectFinishedOnce(await batch());
  });

  it("are not held by a waiting run, which a decision puts back on the queue", async () => {
    const folder = await queued(["stubborn", "tidy"], await freshDatabase());
    const { store, at, read } = folder;
    const worker = await startWorker({ store, concurrency: 1, ...folder.server.options });
    onTestFinished(worker.close);
    const args = ["batch", "crew.yaml", "in", "--out", "out", "--queue", "--json"];
    const first = await quorate(args, folder);
    const [{ runId, status }, other] = first.json();
    expect([first.code, status, other.status], first.stdout).toEqual([3, "waiting", "accepted"]);
    await worker.close();

    const decide = (decision) => resumeRun(runId, { store, decision });
    await expect(decide({ type: "approve", at: "p9" })).rejects.toMatchObject({ code: "invalid_decision" });
    expect((await decide(undefined)).status).toBe("waiting");
    const text = `${read("out/stubborn.refined.md")}\nEdited by hand.\n`;
    writeFileSync(at("out/stubborn.refined.md"), text);
    await folder.batch();
    expect(read("out/stubborn.refined.md")).toBe(text);

    const decided = await quorate(["resume", runId, "--approve", "--force", "--json"], folder);
    expect(decided.json()).toMatchObject({ status: "queued", warnings: [] });
    await expect(decide({ type: "reject" })).rejects.toMatchObject({ code: "not_resumable" });
    await folder.workerHere();
    expect((await folder.batch())[0]).toMatchObject({ runId, status: "accepted", exitReason: "approved" });
    expect(read("out/stubborn.refined.md.bak")).toBe(text);
  });

  it("fail a run that they are not equipped for, which the batch then queues again", async () => {
    const crew = CREW.replace("writer: {", "writer: { apiKeyEnv: NOTES_TEST_KEY,");
    const folder = await queued(["alpha"], await freshDatabase(), { "crew.yaml": crew });
    await folder.workerHere();
    const [item] = await folder.batch();
    expect(item).toMatchObject({ status: "failed", message: expect.stringContaining("set NOTES_TEST_KEY") });
    vi.stubEnv("NOTES_TEST_KEY", "made-up");
    onTestFinished(() => void vi.unstubAllEnvs());
    await folder.expectFinishedOnce(await folder.batch());
  });
});
