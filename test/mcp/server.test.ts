import { readdirSync, readFileSync, symlinkSync } from "node:fs";
import { join, resolve } from "node:path";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { expect, onTestFinished, test } from "vitest";
import { prefers } from "../consensus/prefers.js";
import { DRAFTING } from "../doc/drafting.js";
import { notes, until } from "../queue/notes.js";
import { quorate } from "../support/cli.js";
import { crewServer } from "../support/crew-server.js";
import { FULL_PID, PID_WITHOUT_MARKET } from "../support/documents.js";
import { scratch } from "../support/scratch.js";

async function connect({ cwd, env }, ...flags) {
  const client = new Client({ name: "test", version: "1" });
  const args = [join(process.env.QUORATE_TEST_DIST, "cli/main.js"), "mcp", ...flags];
  await client.connect(
    new StdioClientTransport({ command: process.execPath, args, cwd, env: { ...process.env, ...env } }),
  );
  onTestFinished(() => client.close());
  const call = async (name, given, options?) => {
    const { content, structuredContent, isError } = await client.callTool(
      { name, arguments: given },
      undefined,
      options,
    );
    return isError ? { error: content[0].text } : (structuredContent ?? content[0].text);
  };
  return { client, call };
}

test("an agent scores, reviews, runs, answers a pause and reads the report", async () => {
  const { env } = await crewServer({ ...DRAFTING, analyse: {}, audit: {}, review: { vote: "complete" } });
  const cwd = scratch({ "pid.md": FULL_PID });
  const { client, call } = await connect({ cwd, env });
  expect(client.getInstructions()).toMatch(/^- pid: \w/m);
  expect((await client.listTools()).tools.map(({ name }) => name)).toContain("resume");
  expect(await call("score", { file: "pid.md" })).toMatchObject({
    passed: true,
    note: expect.stringContaining("cannot see"),
  });
  expect(await call("score", { text: PID_WITHOUT_MARKET })).toMatchObject({ passed: false });
  expect((await call("review", { file: "pid.md" })).ballots).toHaveLength(3);

  const told = [];
  const onprogress = ({ message }) => told.push(message);
  const { runId, status, pending } = await call(
    "run",
    { crew: "doc", brief: "A table.", out: "table.md" },
    { onprogress },
  );
  expect(status).toBe("waiting");
  expect(told.join("\n")).toMatch(/iteration 1 of.*votes/s);
  expect((await call("resume", { runId, decision: { type: "approve", at: "p9" } })).error).toContain("p9");
  expect(await call("resume", { runId, decision: { type: "approve", at: pending.id } })).toMatchObject({
    status: "accepted",
  });
  expect(readFileSync(join(cwd, "table.md"), "utf8")).toContain("first text about props");
  expect((await call("show", { runId })).text).toContain("first text about props");
  expect(await call("report", { runId })).toMatch(/^# .*approve/is);
  expect((await call("runs", {})).runs).toMatchObject([{ runId, status: "accepted" }]);
  expect((await call("score", { path: "pid.md" })).error).toContain("path");
});

test("an agent settles a tie", async () => {
  const { env } = await crewServer({
    record: ["One", "Two", "Three"].map((tagline) => ({ tagline })),
    rank: prefers(["Three", "Two", "One"]),
    "customer.rank": prefers(["Two", "Three", "One"]),
  });
  const { call } = await connect({ cwd: scratch(), env }, "--crew", resolve("examples/taglines/crew.yaml"));
  const { runId, pending } = await call("run", { crew: "taglines", brief: "An app." });
  const chosen = await call("resume", { runId, decision: { type: "approve", at: pending.id, choose: "v3" } });
  expect(chosen).toMatchObject({ status: "accepted", data: { tagline: "Three" } });
});

test("no tool reads or writes outside its folder", async () => {
  const { env, calls } = await crewServer(DRAFTING);
  const skill = readFileSync("examples/skill/release-notes/SKILL.md");
  const top = scratch({ "work/pid.md": FULL_PID, "work/SKILL.md": skill, "work-other/private.md": FULL_PID });
  const [cwd, outside] = [join(top, "work"), join(top, "work-other/private.md")];
  symlinkSync(outside, join(cwd, "link.md"));
  symlinkSync(join(top, "work-other"), join(cwd, "linked"));
  symlinkSync(join(top, "work-other/new.md"), join(cwd, "pid.refined.draft.md"));
  const started = await quorate(["run", "doc", "--brief", "A table.", "--out", "../theirs.md", "--json"], { cwd, env });
  const [{ runId, pending }, before, listed] = [started.json(), calls.length, readdirSync(top)];
  const { call } = await connect({ cwd, env });
  for (const [name, given] of [
    ["score", { file: "../work-other/private.md" }],
    ["score", { file: outside }],
    ["score", { file: "link.md" }],
    ["score", { file: "pid.md", template: "linked/private.md" }],
    ["review", { file: "pid.md", context: [".."] }],
    ["run", { crew: "seo", set: { keywords: ` ${outside}` } }],
    ["run", { file: "pid.md", out: "linked/new/out.md" }],
    ["run", { file: "pid.md" }],
    ["run", { crew: "skill", file: "." }],
    ["resume", { runId, decision: { type: "approve", at: pending.id } }],
  ]) {
    expect((await call(name, given)).error, JSON.stringify(given)).toContain("leads outside");
  }
  expect((await call("score", { file: "pid.md", crew: "../crew.yaml" })).error).toContain("There is no crew");
  expect([calls.length, readdirSync(top), readdirSync(join(top, "work-other"))]).toEqual([
    before,
    listed,
    ["private.md"],
  ]);
});

test("a cancelled call stops its run, which can be resumed", async () => {
  const folder = await notes(["alpha"]);
  const { call } = await connect(folder, "--crew", "crew.yaml");
  folder.holdMidway();
  const stop = new AbortController();
  const running = call("run", { crew: "notes", file: "in/alpha.md" }, { signal: stop.signal }).catch(() => "cancelled");
  await until(() => expect(folder.model.held).toHaveLength(1));
  stop.abort();
  expect(await running).toBe("cancelled");
  await until(async () => expect((await call("runs", {})).runs[0].message).toBe("The run was cancelled."));
  folder.release();
  const [{ runId }] = (await call("runs", {})).runs;
  await until(async () => expect(await call("resume", { runId })).toMatchObject({ status: "accepted" }));
});

test("when its client goes, it stops the run under way and leaves it resumable", async () => {
  const folder = await notes(["alpha"]);
  const { client, call } = await connect(folder, "--crew", "crew.yaml");
  folder.holdMidway();
  const running = call("run", { crew: "notes", file: "in/alpha.md" }).catch(() => "closed");
  await until(() => expect(folder.model.held).toHaveLength(1));
  await Promise.all([client.close(), running]);
  expect((await quorate(["runs", "--json"], folder)).json()).toMatchObject([{ exitReason: "cancelled" }]);
});
