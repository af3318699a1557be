import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { getRun, listRuns } from "../../src/index.js";
import { quorate, startQuorate } from "../support/cli.js";
import { freshDatabase, hasPostgres } from "../support/postgres.js";
import { CREW, notes, PATIENCE, refined, until } from "./notes.js";

const FRAGILE = {
  "crew.yaml": CREW.replace("stages:", "measures: { fragile: ./fragile.js }\nstages:").replace(
    "    panel:",
    "    gate: { thresholds: { fragile: { min: 1 } } }\n    panel:",
  ),
  "fragile.js": `export default ({ text }) => {
    if (text.includes("poison") && process.env.FRAGILE) process.kill(process.pid, "SIGKILL");
    return { value: 1 };
  };`,
};
const BATCH = ["batch", "crew.yaml", "in", "--out", "out", "--queue", "--json"];

/** The lease is long, so that nothing here waits for one to lapse. */
async function queued(words, files?) {
  const [folder, store] = [await notes(words, files), await freshDatabase()];
  const options = { cwd: folder.cwd, env: { ...folder.env, QUORATE_STORE: store, QUORATE_LEASE_MS: "600000" } };
  const items = (await quorate([...BATCH, "--no-wait"], options)).json();
  return { ...folder, ...options, store, items };
}

describe.skipIf(!hasPostgres)("on workers", PATIENCE, () => {
  it("a run that kills them fails by name, and the runs taken with it finish", async () => {
    const words = ["alpha", "beta", "gamma", "poison", "zeta"];
    const folder = await queued(words, FRAGILE);
    const settled = async () =>
      (await listRuns({ store: folder.store })).every(({ status }) => !["queued", "running"].includes(status));
    // Until the second death no call is answered, so that healthy runs go down too.
    let deaths = 0;
    folder.model.holds = () => deaths < 2;
    const supervise = () => {
      const worker = startQuorate(["worker"], { ...folder, env: { ...folder.env, FRAGILE: "1" } });
      worker.child.on("exit", () => !worker.child.killed && ++deaths && supervise());
    };
    supervise();
    await until(async () => expect(await settled()).toBe(true));

    const runs = await Promise.all(folder.items.map(({ runId }) => getRun(runId, { store: folder.store })));
    expect(runs.map(({ status }) => status)).toEqual(["accepted", "accepted", "accepted", "failed", "accepted"]);
    expect(runs[0].text).toBe(refined("alpha"));
    expect(runs[3].message).toContain(`Run ${runs[3].runId} (poison.md) crashed its worker`);
    expect(deaths).toBe(4);
  });

  it("cancel ends a queued run and a running one, and the batch can take them up again", async () => {
    const folder = await queued(["alpha", "beta"]);
    const [first, second] = folder.items.map(({ runId }) => runId);
    const cancelled = { status: "failed", exitReason: "cancelled" };
    expect((await quorate(["cancel", first, "--json"], folder)).json()).toMatchObject(cancelled);
    folder.holdMidway();
    const worker = startQuorate(["worker"], folder);
    await until(() => expect(folder.model.held).toHaveLength(1));
    expect((await quorate(["cancel", second], folder)).code).toBe(0);
    folder.release();
    await worker.waitFor(`${second} dropped`);
    expect(await listRuns({ store: folder.store })).toMatchObject([cancelled, cancelled]);
    expect(folder.server.calls.filter(({ prompt }) => prompt.includes("alpha"))).toEqual([]);

    expect((await quorate(BATCH, folder)).code).toBe(0);
    expect(folder.read("out/beta.refined.md")).toBe(refined("beta"));
  });
});

it("cancel ends a run in another process, and refuses one that has ended", PATIENCE, async () => {
  const folder = await notes(["alpha"]);
  folder.holdMidway();
  const running = startQuorate(["run", "crew.yaml", "in/alpha.md"], folder);
  await until(() => expect(folder.model.held).toHaveLength(1));
  const [{ runId }] = await listRuns({ store: join(folder.cwd, ".quorate/runs.db") });
  expect((await quorate(["cancel", runId], folder)).stdout).toContain(`Cancelled run ${runId}`);
  folder.release();
  expect((await running.done).stderr).toContain("cancelled");
  expect((await quorate(["resume", runId], folder)).code).toBe(0);
  expect(folder.read("in/alpha.refined.md")).toBe(refined("alpha"));
  expect(await quorate(["cancel", runId], folder)).toMatchObject({ code: 2, stderr: expect.stringContaining("ended") });
});
