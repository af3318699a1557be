import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { forkRun, getCheckpoint, listCheckpoints, listRuns, reportRun, resumeRun } from "../../src/index.js";
import { FORMAT } from "../../src/store/migrations.js";
import { crewServer } from "../support/crew-server.js";
import { scratch } from "../support/scratch.js";

// Each was written by a release, with scripts/write-sample-store.mjs. They are never written again.
const STORES = join(import.meta.dirname, "stores");

test("there is a sample of the current format", () => {
  expect(readdirSync(STORES)).toContain(`format-${FORMAT}.db`);
});

test.each(readdirSync(STORES))("%s opens whole, and its runs go on", async (name) => {
  const store = join(scratch({ "runs.db": readFileSync(join(STORES, name)) }), "runs.db");
  const [waiting, finished] = await listRuns({ store });
  expect(finished).toMatchObject({ status: "accepted", exitReason: "consensus", iterations: 1, usage: { calls: 8 } });
  expect(waiting).toMatchObject({
    status: "waiting",
    pending: { questions: [{ id: "q1", text: "Who asked for it?" }] },
  });
  expect(JSON.stringify(await reportRun(finished.runId, { store }))).toContain("Twelve clinics asked for it");
  const steps = await listCheckpoints(finished.runId, { store });
  const written = steps.find((step) => step.node === "writer");
  expect(JSON.stringify(await getCheckpoint(finished.runId, written.id, { store }))).toContain("Task: write");

  const answer = "Nine clinics asked for it in interviews last spring.";
  const server = await crewServer({ review: { vote: "complete" }, write: answer });
  const decision = { type: "answer", answers: { q1: answer } };
  const resumed = await resumeRun(waiting.runId, { ...server.options, store, decision });
  expect(resumed).toMatchObject({ status: "accepted", iterations: 2, text: expect.stringContaining(answer) });
  expect(await forkRun(finished.runId, written.id, { ...server.options, store })).toMatchObject({
    text: finished.text,
  });
});
