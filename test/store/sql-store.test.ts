import { Annotation, Command, interrupt, StateGraph } from "@langchain/langgraph";
import { describe, expect, test } from "vitest";
import { hash } from "../../src/store/hash.js";
import { blobs, call, event, opened, putCheckpoint, run, SHARED } from "./samples.js";

for (const { name, skip, place } of [{ name: "memory", skip: false, place: async () => "memory" }, ...SHARED]) {
  describe.skipIf(skip)(name, () => {
    const fresh = async () => opened(await place());

    test("finds runs by id or unique prefix, and lists the newest first", async () => {
      const store = await fresh();
      await store.create(run("ab", { createdAt: "2026-01-02" }), {});
      await store.create(run("abcd", { createdAt: "2026-01-01" }), {});
      const lease = await store.create(run("x", { createdAt: "2026-01-03" }), {});
      await lease.write({ run: { ...lease.run, status: "waiting" } });
      expect((await store.getRun("ab")).id).toBe("ab");
      expect((await store.getRun("abc")).id).toBe("abcd");
      for (const id of ["a", "", "%", "_", "X", "\0"]) {
        await expect(store.getRun(id)).rejects.toMatchObject({ code: "run_not_found" });
      }
      expect((await store.listRuns()).map(({ id }) => id)).toEqual(["x", "ab", "abcd"]);
      expect(await store.listRuns({ status: "running", limit: 1 })).toMatchObject([{ id: "ab" }]);
      expect(await store.listRuns({ status: "waiting" })).toMatchObject([{ id: "x" }]);
    });

    test("gives back any text exactly", async () => {
      const store = await fresh();
      const odd = "a\0b\ud800 😀";
      const texts = ["", "\ufeffmark", odd, odd.repeat(500), "é😀\0".repeat(500)];
      const recorded = call(odd, { prompt: [...texts, "x\ud800", "x\ud801", "x\ufffd", odd], reply: odd });
      await store.create(run("r", { title: odd }), { blobs: blobs(...texts), calls: [recorded], events: [event(odd)] });
      for (const text of texts) expect(await store.getBlob("r", hash(text))).toBe(text);
      expect((await store.getRun("r")).title).toBe(odd);
      expect(await store.listCalls("r", { prompts: true })).toEqual([recorded]);
      expect(await store.findCall("r", odd)).toEqual({ ...recorded, prompt: [] });
      expect(await store.listEvents("r")).toMatchObject([{ event: { model: odd } }]);
      await expect(store.getBlob("other", hash(odd))).rejects.toMatchObject({ code: "store_failed" });
    });

    test("keeps the order of writes across holders, and the first of each key", async () => {
      const store = await fresh();
      const first = await store.create(run("r"), { events: [event("z")] });
      const writes = ["y", "x"].map((key) =>
        first.write({ events: [event(key)], calls: [call(key)], run: run("r", { message: key }) }),
      );
      await Promise.all([first.release(), ...writes]);
      const second = await store.acquire("r");
      expect(second.run.message).toBe("x");
      await second.write({
        events: [event("z", "again"), event("a")],
        calls: [call("y", { reply: "again" }), call("a", { step: 2 })],
      });
      const events = await store.listEvents("r");
      expect(events).toMatchObject(["z", "y", "x", "a"].map((model) => ({ event: { model } })));
      expect(await store.listEvents("r", events[1]?.seq)).toEqual(events.slice(2));
      expect(await store.listCalls("r")).toMatchObject(
        ["y", "x", "a"].map((key) => ({ key, reply: "ok", prompt: [] })),
      );
      expect(await store.listCalls("r", { step: 2 })).toMatchObject([{ key: "a" }]);
      expect(await store.findCall("r", "none")).toBeUndefined();
    });

    test("a batch that fails leaves nothing, and its texts can be written later", async () => {
      const store = await fresh();
      const lease = await store.create(run("r"), {});
      const batch = { blobs: blobs("text"), calls: [call("good"), call("bad", { step: Number.NaN })] };
      await expect(lease.write(batch)).rejects.toMatchObject({ code: "store_failed" });
      expect(await store.listCalls("r")).toEqual([]);
      await expect(store.getBlob("r", hash("text"))).rejects.toThrow("lacks");
      await lease.write({ ...batch, calls: [call("good")] });
      expect(await store.getBlob("r", hash("text"))).toBe("text");
      expect(await store.listCalls("r", { prompts: true })).toEqual([call("good")]);
    });

    test("gives back texts that resemble each other, after a failed write and under another holder", async () => {
      const store = await fresh();
      const body = Array.from({ length: 300 }, (_, line) => `${hash(String(line))} é\n`).join("");
      const [lost, a, b, c, d] = ["lost", "a", "b", "c\ud800", "d"].map((end) => body + end);
      const first = await store.create(run("r"), {});
      await expect(first.write({ blobs: blobs(lost), calls: [call("bad", { step: Number.NaN })] })).rejects.toThrow();
      const recorded = call("good", { prompt: [`<document>${b}`] });
      await first.write({ blobs: blobs(a, b, c), calls: [recorded] });
      await first.release();
      await (await store.acquire("r")).write({ blobs: blobs(b, a, d) });
      for (const text of [a, b, c, d]) expect(await store.getBlob("r", hash(text))).toBe(text);
      expect(await store.listCalls("r", { prompts: true })).toEqual([recorded]);
    });

    test("has one holder at a time, and a released one writes nothing", async () => {
      const store = await fresh();
      const lease = await store.create(run("r"), {});
      const saver = await lease.checkpointer();
      await expect(store.create(run("r"), {})).rejects.toMatchObject({ code: "run_busy" });
      await expect(store.acquire("r")).rejects.toMatchObject({ code: "run_busy" });
      await expect(store.acquire("none")).rejects.toMatchObject({ code: "run_not_found" });
      expect(await store.isHeld("r")).toBe(true);
      await lease.release();
      expect(await store.isHeld("r")).toBe(false);
      const rivals = await Promise.allSettled([1, 2, 3, 4].map(() => store.acquire("r")));
      expect(rivals.filter(({ status }) => status === "fulfilled")).toHaveLength(1);
      await expect(lease.write({})).rejects.toMatchObject({ code: "lease_lost" });
      await expect(putCheckpoint(saver, "r")).rejects.toMatchObject({ code: "lease_lost" });
      await lease.release();
      expect(lease.signal.aborted).toBe(false);
      expect(await store.isHeld("r")).toBe(true);
    });

    test("a graph pauses under one lease and resumes under the next", async () => {
      const store = await fresh();
      const graph = new StateGraph(Annotation.Root({ answer: Annotation<string> }))
        .addNode("ask", () => ({ answer: interrupt("?") }))
        .addEdge("__start__", "ask");
      const config = { configurable: { thread_id: "r" }, durability: "sync" as const };
      const first = await store.create(run("r"), {});
      expect(await store.listCheckpoints("r")).toEqual([]);
      await graph.compile({ checkpointer: await first.checkpointer() }).invoke({ answer: "none" }, config);
      await first.release();
      const checkpointer = await (await store.acquire("r")).checkpointer();
      await graph.compile({ checkpointer }).invoke(new Command({ resume: "a\0\ud800" }), config);
      const checkpoints = await store.listCheckpoints("r");
      expect(checkpoints.map(({ values }) => values.answer)).toEqual([undefined, "none", "a\0\ud800"]);
    });

    test("drops a run's history, or all of it, and leaves other runs alone", async () => {
      const store = await fresh();
      const batch = { blobs: blobs("role"), calls: [call("c")], events: [event("e")] };
      await (await store.create(run("unstarted"), batch)).erase();
      const [lease, other] = [await store.create(run("r"), batch), await store.create(run("other"), batch)];
      for (const held of [lease, other]) await putCheckpoint(await held.checkpointer(), held.run.id);
      const counts = async (id: string) =>
        [await store.listCalls(id), await store.listEvents(id), await store.listCheckpoints(id)].map((l) => l.length);
      await lease.dropHistory();
      expect(await counts("r")).toEqual([0, 0, 0]);
      expect(await store.getBlob("r", hash("role"))).toBe("role");
      await lease.write(batch);
      expect(await store.listCalls("r", { prompts: true })).toEqual(batch.calls);
      await lease.erase();
      await store.compact();
      expect(await store.listRuns()).toMatchObject([{ id: "other" }]);
      await expect(store.getBlob("r", hash("role"))).rejects.toThrow("lacks");
      expect(await counts("r")).toEqual([0, 0, 0]);
      expect(await counts("other")).toEqual([1, 1, 1]);
    });
  });
}
