import { execFileSync } from "node:child_process";
import { existsSync, statSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { saveExport } from "../../src/export/export-run.js";
import { getRun, resumeRun, runCrew } from "../../src/index.js";
import { quorate } from "../support/cli.js";
import { crewServer } from "../support/crew-server.js";
import { NOTE } from "../support/documents.js";
import { panelCrew } from "../support/runs.js";
import { scratch } from "../support/scratch.js";

async function project() {
  const folder = scratch();
  const server = await crewServer({ review: {} });
  const options = {
    ...server.options,
    crew: panelCrew({ metrics: {}, approval: true }),
    store: join(folder, "runs.db"),
  };
  execFileSync("mkfifo", [join(folder, "pipe")]);
  symlinkSync(join(folder, "pipe"), join(folder, "link"));
  const start = (more = {}) => runCrew({ ...options, input: { text: NOTE }, ...more });
  return { folder, server, options, start };
}

const REFUSED = [
  ["runs.db", "store"],
  ["runs.db-wal", "store"],
  ["pipe", "a device or a pipe"],
  ["link", "a device or a pipe"],
  ["newdir/", "names a folder"],
  ["plan.pdf", "cannot be written"],
  ["-", "--out -"],
];

test.each(REFUSED)("--out %s is refused before any call", async (name, why) => {
  const { folder, server, start } = await project();
  await expect(start({ out: name === "-" ? name : join(folder, name) })).rejects.toThrow(why);
  expect(server.calls).toEqual([]);
  expect(existsSync(join(folder, "newdir"))).toBe(false);
  expect(statSync(join(folder, "pipe")).isFIFO()).toBe(true);
});

test("a resume, an export and a run on another store refuse them too, and the store stays", async () => {
  const { folder, options, start } = await project();
  const { runId } = await start();
  for (const [name, why] of REFUSED.slice(0, -1)) {
    const out = join(folder, name);
    await expect(resumeRun(runId, { ...options, out, decision: { type: "approve" } })).rejects.toThrow(why);
    await expect(saveExport(runId, out, options)).rejects.toThrow(why);
  }
  await expect(start({ store: "memory", out: options.store })).rejects.toThrow("is a database");
  expect((await getRun(runId, options)).status).toBe("waiting");
});

test("--out - prints a starter crew, and is refused for a batch", async () => {
  const { env, calls } = await crewServer({});
  const cwd = scratch({ "a.md": NOTE });
  expect((await quorate(["init", "--out", "-"], { cwd })).stdout).toContain("extends: pid");
  expect(await quorate(["batch", "doc", "a.md", "--out", "-"], { cwd, env })).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("--out -"),
  });
  expect([calls, existsSync(join(cwd, "-"))]).toEqual([[], false]);
});
