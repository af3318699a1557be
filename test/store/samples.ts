import { spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { pathToFileURL } from "node:url";
import { type BaseCheckpointSaver, emptyCheckpoint } from "@langchain/langgraph-checkpoint";
import { onTestFinished } from "vitest";
import type { CallRecord } from "../../src/models/types.js";
import type { RunEvent } from "../../src/run/events.js";
import { hash } from "../../src/store/hash.js";
import { openStore } from "../../src/store/open-store.js";
import type { RunRecord } from "../../src/store/store.js";
import { freshDatabase, hasPostgres } from "../support/postgres.js";
import { scratch } from "../support/scratch.js";

/** The stores that several processes can share. */
export const SHARED = [
  { name: "SQLite", skip: false, place: async () => join(scratch(), "runs.db") },
  { name: "PostgreSQL (needs QUORATE_TEST_POSTGRES)", skip: !hasPostgres, place: freshDatabase },
];

export const PATIENCE = { timeout: 60_000, interval: 20 };

export async function opened(location?: string) {
  const store = await openStore(location);
  onTestFinished(() => store.close());
  return store;
}

const usage = { calls: 1, inputTokens: 2, outputTokens: 3, cachedTokens: 0, estimated: false, cost: null };
const time = "2026-01-01T00:00:00.000Z";

export function run(id: string, rest: Partial<RunRecord> = {}): RunRecord {
  return {
    ...{ id, crew: "pid", title: "plan.md", status: "running", exitReason: null, message: "" },
    ...{ createdAt: time, updatedAt: time, definition: "d", ledger: "l", settings: { inputs: {} }, next: [] },
    ...{ iterations: 0, scores: {}, usage, elapsedMs: 0, written: {}, output: null, warnings: [] },
    ...rest,
  };
}

export function call(key: string, rest: Partial<CallRecord> = {}): CallRecord {
  return { key, step: 1, agent: "a", task: "t", model: "m", prompt: ["role"], reply: "ok", usage, ms: 1, ...rest };
}

export function event(key: string, model = key): { key: string; event: RunEvent } {
  return { key, event: { type: "model:ready", runId: "r", time, model } };
}

export const blobs = (...texts: string[]) => new Map(texts.map((text) => [hash(text), text]));

export function putCheckpoint(saver: BaseCheckpointSaver, thread: string) {
  const checkpoint = { ...emptyCheckpoint(), channel_values: { n: 1 }, channel_versions: { n: 1 } };
  const config = { configurable: { thread_id: thread, checkpoint_ns: "" } };
  return saver.put(config, checkpoint, { source: "loop", step: 0, parents: {} }, { n: 1 });
}

/**
 * Runs `body` in another process, with `store` open, `say(value)` to report and `freeze()` to block until `wake()`.
 * `shell` is the line that starts it, where "$@" is the command.
 */
export function elsewhere(location: string, body: string, { leaseMs = 3_600_000, shell = 'exec "$@"' } = {}) {
  const code = `
    import { readSync, writeSync } from "node:fs";
    import { openStore } from "${pathToFileURL(`${process.env.QUORATE_TEST_DIST}/store/open-store.js`)}";
    const say = (value) => writeSync(1, JSON.stringify(value) + "\\n");
    const freeze = () => readSync(0, Buffer.alloc(1));
    const store = await openStore();
    ${body}`;
  const child = spawn("bash", ["-c", shell, "bash", process.execPath, "--input-type=module", "-e", code], {
    env: { ...process.env, QUORATE_STORE: location, QUORATE_LEASE_MS: String(leaseMs) },
    stdio: ["pipe", "pipe", "inherit"],
  });
  const exited = once(child, "exit");
  const kill = async () => {
    child.kill("SIGKILL");
    await exited;
  };
  onTestFinished(kill);
  const lines = createInterface({ input: child.stdout })[Symbol.asyncIterator]();
  return { exited, kill, wake: () => child.stdin.write("x"), next: async () => JSON.parse((await lines.next()).value) };
}
