import { describe, expect, onTestFinished, test, vi } from "vitest";
import { elsewhere, event, opened, PATIENCE, run, SHARED } from "./samples.js";

const CREATE = `const lease = await store.create(${JSON.stringify(run("r"))}, {});`;
const WRITE = `lease.write({ events: [${JSON.stringify(event("late"))}] })`;

for (const { name, skip, place } of SHARED) {
  describe.skipIf(skip)(name, () => {
    test("processes can create one store at the same time", async () => {
      const location = await place();
      const children = ["a", "b", "c"].map((id) =>
        elsewhere(location, `await store.create(${JSON.stringify(run(id))}, {}); await store.close();`),
      );
      for (const child of children) expect(await child.exited).toEqual([0, null]);
      const stores = [await opened(location), await opened(location)];
      expect(await Promise.all(stores.map((store) => store.listCheckpoints("a")))).toEqual([[], []]);
      expect(await stores[0]?.listRuns()).toHaveLength(3);
      expect(await stores[0]?.isHeld("a")).toBe(false);
    });

    test("a killed holder frees the run at once, and what it wrote stays", async () => {
      const location = await place();
      const child = elsewhere(location, `${CREATE} await ${WRITE}; say("held"); freeze();`);
      await child.next();
      const store = await opened(location);
      await expect(store.acquire("r")).rejects.toMatchObject({ code: "run_busy" });
      await child.kill();
      expect((await store.acquire("r")).run.id).toBe("r");
      expect(await store.listEvents("r")).toHaveLength(1);
    });

    test.runIf(process.platform === "linux")("so does one that its parent has not reaped", async () => {
      const location = await place();
      const body = `${CREATE} say(process.pid); process.kill(process.pid, "SIGKILL");`;
      const pid = await elsewhere(location, body, { shell: '"$@" & exec sleep 600' }).next();
      const store = await opened(location);
      await expect.poll(() => store.isHeld("r"), PATIENCE).toBe(false);
      expect(process.kill(pid, 0)).toBe(true);
    });

    test("a holder frozen past its lease writes nothing once another has the run", async () => {
      const location = await place();
      const child = elsewhere(
        location,
        `${CREATE}
        const saver = await lease.checkpointer();
        const put = (id) => saver.put({ configurable: { thread_id: "r" } },
          { v: 4, id, ts: "", channel_values: {}, channel_versions: {}, versions_seen: {} }, {}, {});
        const config = await put("1");
        say("held"); freeze();
        const tries = await Promise.allSettled([${WRITE}, put("2"), saver.putWrites(config, [["n", 1]], "task"),
          saver.deleteThread("r"), lease.dropHistory(), lease.erase()]);
        await lease.release();
        say([...tries, lease.signal].map(({ reason }) => reason?.code));`,
        { leaseMs: 200 },
      );
      await child.next();
      const store = await opened(location);
      const lease = await vi.waitFor(() => store.acquire("r"), PATIENCE);
      child.wake();
      expect(await child.next()).toEqual(Array(7).fill("lease_lost"));
      expect(await store.listEvents("r")).toEqual([]);
      const latest = await (await lease.checkpointer()).getTuple({ configurable: { thread_id: "r" } });
      expect(latest).toMatchObject({ checkpoint: { id: "1" }, pendingWrites: [] });
      await lease.write({ events: [event("mine")] });
    });

    test("an expired lease still works, is renewed, and its heartbeat notices a takeover", async () => {
      const location = await place();
      const child = elsewhere(
        location,
        `${CREATE} say("held"); freeze();
        await ${WRITE}; say("written");
        const alive = setInterval(() => {}, 1000);
        process.once("SIGUSR2", () => { say("frozen"); freeze(); });
        lease.signal.onabort = () => { say(lease.signal.reason.code); clearInterval(alive); };
        say(process.pid);`,
        { leaseMs: 300 },
      );
      await child.next();
      const store = await opened(location);
      await expect.poll(() => store.isHeld("r"), PATIENCE).toBe(false);
      child.wake();
      expect(await child.next()).toBe("written");
      const pid = await child.next();
      await expect.poll(() => store.isHeld("r"), PATIENCE).toBe(true);
      process.kill(pid, "SIGUSR2");
      await child.next();
      await vi.waitFor(() => store.acquire("r"), PATIENCE);
      child.wake();
      expect(await child.next()).toBe("lease_lost");
      expect(await child.exited).toEqual([0, null]);
    });

    test("this process never takes a run from itself, however late its heartbeat", async () => {
      vi.stubEnv("QUORATE_LEASE_MS", "1");
      vi.useFakeTimers({ toFake: ["setInterval", "clearInterval"] });
      onTestFinished(() => void vi.useRealTimers().unstubAllEnvs());
      const location = await place();
      await (await opened(location)).create(run("r"), {});
      await expect((await opened(location)).acquire("r")).rejects.toMatchObject({ code: "run_busy" });
    });
  });
}
