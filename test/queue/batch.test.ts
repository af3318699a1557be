import { existsSync, rmSync, writeFileSync } from "node:fs";
import { join, relative } from "node:path";
import { describe, expect, it } from "vitest";
import { loadCrew } from "../../src/crew/load-crew.js";
import { runBatch, startWorker } from "../../src/queue/index.js";
import { listInputs } from "../../src/queue/list-inputs.js";
import { listRuns } from "../../src/report/inspect.js";
import { quorate, startQuorate } from "../support/cli.js";
import { scratch } from "../support/scratch.js";
import { note, notes, PATIENCE, refined, until } from "./notes.js";

/** The flags that make the command's batch the same as that of `batchOf`. */
const SAME = ["--model", "scripted", "--store", "runs.db"];

const statuses = (items) => items.map((item) => item.status);

async function batchOf(words, files?) {
  const folder = await notes(words, files);
  const at = (path) => join(folder.cwd, path);
  const common = { ...folder.server.options, crew: at("crew.yaml"), inputs: [at("in")], store: at("runs.db") };
  return { ...folder, at, batch: (options = {}) => runBatch({ ...common, ...options }) };
}

describe("a batch", PATIENCE, () => {
  it("goes on past a bad, a failing and a waiting input, and continues when it is run again", async () => {
    const folder = await batchOf(["broken", "plain", "stubborn"], { "in/empty.md": "" });
    const args = ["batch", "crew.yaml", "in", "missing.md", "--out", "out", "--concurrency", "1", ...SAME];
    const first = await quorate(args, folder);
    expect(first.code).toBe(4);
    expect(first.stdout).toMatch(/in\/plain\.md +\w{16} +accepted +consensus .*out\/plain\.refined\.md/);
    expect(first.stdout).toContain("1 failed, 2 refused, 1 accepted, 1 waiting");
    expect(first.stdout).toMatch(/Problems\n {2}in\/broken\.md: .*\n {2}in\/empty\.md: .*\n {2}missing\.md: /);
    expect(first.stderr).toContain("[5/5]");
    expect(folder.read("out/plain.refined.md")).toBe(refined("plain"));

    folder.model.mended = true;
    const before = folder.server.calls.length;
    const second = await folder.batch({ inputs: ["in", "missing.md"].map(folder.at), out: folder.at("out") });
    expect(statuses(second)).toEqual(["accepted", "refused", "accepted", "waiting", "refused"]);
    expect(folder.read("out/broken.refined.md")).toBe(refined("broken"));
    expect(folder.server.calls.slice(before).filter((call) => /The (plain|stubborn)/.test(call.prompt))).toEqual([]);
  });

  it.each(["SIGKILL", "SIGINT"] as const)("is continued after %s", async (signal) => {
    const folder = await batchOf(["alpha", "beta"]);
    const args = ["batch", "crew.yaml", "in", "--concurrency", "1", "--json", ...SAME];
    folder.holdMidway();
    const { child, done } = startQuorate(args, folder);
    await until(() => expect(folder.model.held).toHaveLength(1));
    child.kill(signal);
    const cut = await done;
    if (signal === "SIGINT") expect([cut.code, ...statuses(cut.json())]).toEqual([130, "failed", "skipped"]);
    folder.release();

    const again = await folder.batch();
    expect(statuses(again)).toEqual(["accepted", "accepted"]);
    expect(await listRuns({ store: folder.at("runs.db") })).toHaveLength(2);
    expect(again[0].usage.calls).toBe(again[1].usage.calls);
    expect(folder.read("in/alpha.refined.md")).toBe(refined("alpha"));
  });

  it("starts a new run only for other content or settings, and never takes an output for an input", async () => {
    const { batch, at, read } = await batchOf(["alpha", "beta"]);
    const first = await batch();
    writeFileSync(at("in/alpha.refined.md"), "Edited by hand.");
    writeFileSync(at("in/beta.md"), note("gamma"));
    const second = await batch();
    expect(second.map((item, index) => item.runId === first[index]?.runId)).toEqual([true, false]);
    expect(read("in/alpha.refined.md")).toBe("Edited by hand.");
    expect(read("in/beta.refined.md")).toBe(refined("gamma"));

    rmSync(at("in/alpha.refined.md"));
    await batch();
    expect(read("in/alpha.refined.md")).toBe(refined("alpha"));
    expect((await batch({ maxIterations: 5 }))[0].runId).not.toBe(first[0].runId);
  });

  it("shares one cap on calls between its runs", async () => {
    const { batch, model } = await batchOf(["alpha", "beta", "gamma"]);
    const reviewing = new Set();
    const onEvent = (event) => event.type === "node:start" && event.node === "critic" && reviewing.add(event.runId);
    let most = 0;
    model.holds = () => {
      most = Math.max(most, model.held.length + 1);
      return true;
    };
    const done = batch({ maxCalls: 2, onEvent });
    // Six reviews are wanted at once. From then on, each reply makes room for one more request.
    await until(() => expect([reviewing.size, model.held.length >= 2]).toEqual([3, true]));
    const answering = setInterval(() => model.held.shift()?.(), 20);
    const items = await done.finally(() => clearInterval(answering));
    expect(statuses(items)).toEqual(["accepted", "accepted", "accepted"]);
    expect(most).toBe(2);
  });

  it("refuses a queue or a worker without PostgreSQL", async () => {
    const { batch } = await batchOf(["alpha"]);
    await expect(batch({ queue: true })).rejects.toThrow("Workers need a PostgreSQL store");
    const cwd = scratch();
    await expect(startWorker({ store: join(cwd, "runs.db") })).rejects.toThrow("Workers need a PostgreSQL store");
    expect(existsSync(join(cwd, "runs.db"))).toBe(false);
  });
});

describe("the inputs of a batch", () => {
  async function listed(crew, files, paths, out?) {
    const cwd = scratch(Object.fromEntries(files.map((file) => [file, "Text"])));
    const [stage] = Object.values((await loadCrew(crew)).definition.stages);
    const inputs = paths.map((path) => join(cwd, path));
    return listInputs(inputs, stage, stage, out && join(cwd, out)).map((each) =>
      each.problem ? each.problem.replace(`${cwd}/`, "") : `${relative(cwd, each.input)} > ${relative(cwd, each.out)}`,
    );
  }

  it("are each document once, with an output of its own", async () => {
    const files = ["a/x.docx", "a/x.md", "a/sub/x.md", "a/x.refined.md", "a/.draft.md", "b/x.md", "c/logo.png"];
    expect(await listed("pid", files, ["a", "b/x.md", "a/x.md", "c"], "out")).toEqual([
      "a/sub/x.md > out/sub/x.refined.md",
      "a/x.docx > out/x.refined.md",
      "a/x.md > out/x-2.refined.md",
      "b/x.md > out/x-3.refined.md",
      "c holds no Markdown, text, HTML or .docx file.",
    ]);
  });

  it("are folders, for a crew that refines folders", async () => {
    const files = ["all/one/SKILL.md", "all/one/docs/a.md", "all/one.refined/SKILL.md", "all/a.md", "two/SKILL.md"];
    expect(await listed("skill", files, ["all", "two/SKILL.md"])).toEqual([
      "all/one > all/one.refined",
      "two/SKILL.md > two.refined",
    ]);
  });
});
