import { spawn } from "node:child_process";
import { once } from "node:events";
import { appendFileSync, chmodSync, mkdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import Database from "better-sqlite3";
import { describe, expect, test } from "vitest";
import { defineCrew, getRun, reportRun, resumeRun, runCrew } from "../../src/index.js";
import { withStore } from "../../src/store/open-store.js";
import { quorate, startQuorate } from "../support/cli.js";
import { httpError, stall } from "../support/model-server.js";
import { CREWS, endOf, filesIn, type Job, jobFor, serve, toTheEnd, undisturbed } from "./jobs.js";
import { steadyReply } from "./steady-model.js";

const recordOf = ({ store }: Job, id: string) => withStore(store, (open) => open.getRun(id));

/** The crew's job, with a person's approval required at its last stage, run to its first pause. */
async function waiting(name: string, handler = steadyReply) {
  const [job, server] = [jobFor(name), await serve(handler)];
  const last = Object.keys(defineCrew({ extends: name }).definition.stages).at(-1);
  const crew = join(job.cwd, "crew.yaml");
  writeFileSync(crew, `extends: ${name}\nstages:\n  ${last}:\n    approval: true\n`);
  const options = { ...server.options, store: job.store };
  const run = await runCrew({ ...job.options, ...options, crew });
  expect(run.status).toBe("waiting");
  const resume = (decision?, more?) => resumeRun(run.runId, { ...options, decision, ...more });
  const command = (...flags) =>
    quorate(["resume", run.runId, "--store", job.store, ...flags], { ...job, env: server.env });
  return { job, server, crew, run, resume, command };
}

describe.each(CREWS)("%s", (name) => {
  test("a decision applies once, to the pause that was shown; a refused one leaves the run unharmed", async () => {
    const { job, crew, run, resume } = await waiting(name);
    writeFileSync(crew, "this is: [no longer a crew");
    const revise = { type: "revise", feedback: "Name the owner." };
    const next = await resume(revise);
    expect(next.status).toBe("waiting");

    const before = await recordOf(job, run.runId);
    for (const [decision, message] of [
      [revise, /already applied/],
      [{ type: "approve", at: run.pending.id }, /is for the pause/],
      [{ type: "approved" }, /malformed/],
      ["approve", /malformed/],
      [{ type: "revise" }, /what to revise/],
      [{ type: "answer", answers: { q999: "Yes." } }, /no open question/],
    ])
      await expect(resume(decision)).rejects.toMatchObject({
        code: "invalid_decision",
        message: expect.stringMatching(message),
      });
    await expect(resumeRun("nosuchrun", { store: job.store })).rejects.toMatchObject({ code: "run_not_found" });
    expect(await recordOf(job, run.runId)).toEqual(before);

    const both = await Promise.allSettled([resume({ type: "approve" }), resume({ type: "approve" })]);
    expect(both.map((each) => each.value?.status ?? each.status).sort()).toEqual(["accepted", "rejected"]);
    await expect(resume()).rejects.toMatchObject({ code: "not_resumable" });
  });

  test("an output that was edited while the run waited is never overwritten silently", async () => {
    const { job, run, resume } = await waiting(name);
    const edited = statSync(run.output).isDirectory() ? join(run.output, "SKILL.md") : run.output;
    appendFileSync(edited, "\nMy own words.\n");
    await expect(resume({ type: "approve" })).rejects.toMatchObject({ code: "output_edited" });
    await resume();
    await resume({ type: "revise", feedback: "Name the owner." }, { force: true });
    await resume({ type: "approve" });
    expect(Object.values(filesIn(join(job.cwd, "out"))).join()).toContain("My own words.");
  });

  test("a missing output folder is found before any call; one that goes later loses nothing", async () => {
    const [job, clean] = [jobFor(name), await undisturbed(name)];
    const folder = join(job.cwd, "out");
    let removals = 1;
    const server = await serve((request) => {
      if (removals-- > 0) rmSync(folder, { recursive: true });
      return steadyReply(request);
    });
    const options = { ...server.options, store: job.store };
    const start = (out) => runCrew({ ...job.options, ...options, out });
    await expect(start(join(job.cwd, "absent/result"))).rejects.toMatchObject({ code: "output_unwritable" });
    expect(server.requests).toEqual([]);

    // A folder is made again as it is written; a file's folder is not.
    const first = await start(job.out).catch(async (error) => {
      expect(error).toMatchObject({ code: "output_unwritable" });
      mkdirSync(folder);
      const [{ id }] = await withStore(job.store, (store) => store.listRuns());
      return resumeRun(id, options);
    });
    const result = await toTheEnd(first, options);
    expect({ ...endOf(result, job), files: [] }).toEqual({ ...clean.end, files: [] });
    expect(filesIn(folder)).toEqual(Object.fromEntries(clean.end.files.filter(([file]) => file !== ".keep")));
    expect(server.requests).toHaveLength(clean.prompts.length);
  });
});

test("of two processes that approve at once, one wins and the other exits with 2", async () => {
  const { command } = await waiting("seo");
  const [winner, loser] = (await Promise.all([command("--approve"), command("--approve")])).sort(
    (a, b) => a.code - b.code,
  );
  expect([winner.code, loser.code]).toEqual([0, 2]);
  expect(loser.stderr).toMatch(/already accepted|in use by process/);
});

test("three pauses, each resumed in a new process, carry over the iteration and the spend", async () => {
  const { server, run, command } = await waiting("plan");
  for (const [index, whom] of ["owner", "sponsor", "reader"].entries()) {
    const result = (await command("--revise", `Name the ${whom}.`, "--json")).json();
    expect(result.iterations).toBeGreaterThan(run.iterations + index);
    expect(result).toMatchObject({ status: "waiting", usage: { calls: server.requests.length } });
  }
}, 600_000);

test("Ctrl-C writes the best version and says how to resume", async () => {
  const job = jobFor("plan");
  const stalling = await serve(() => {
    if (!command.child.killed) command.child.kill("SIGINT");
    return stall();
  });
  const command = startQuorate(job.args, { ...job, env: stalling.env });
  const { code, stdout } = await command.done;
  expect(code).toBe(130);
  expect(readFileSync(job.out, "utf8")).toContain(readFileSync(job.options.input, "utf8"));
  const options = { ...(await serve()).options, store: job.store };
  const result = await toTheEnd(resumeRun(/quorate resume (\w+)/.exec(stdout)[1], options), options);
  expect(endOf(result, job)).toEqual((await undisturbed("plan")).end);
});

test.skipIf(process.getuid?.() === 0)("a read-only output folder is found before any call", async () => {
  const [job, server] = [jobFor("doc"), await serve()];
  mkdirSync(join(job.cwd, "locked"));
  chmodSync(join(job.cwd, "locked"), 0o555);
  const run = runCrew({ ...job.options, ...server.options, out: join(job.cwd, "locked/result.md") });
  await expect(run).rejects.toMatchObject({ code: "output_unwritable" });
  expect(server.requests).toEqual([]);
});

test("when no more can be written, the run fails by name and resumes once there is room", async () => {
  const [job, server] = [jobFor("seo"), await serve()];
  const main = join(process.env.QUORATE_TEST_DIST, "cli/main.js");
  // A limit on the size of files, in blocks of 512 bytes, stands in for a full disk.
  const child = spawn("sh", ["-c", 'ulimit -f 600; exec "$@"', "sh", process.execPath, main, ...job.args], {
    cwd: job.cwd,
    env: { ...process.env, ...server.env },
  });
  const [said, [code]] = await Promise.all([child.stderr.toArray(), once(child, "close"), child.stdout.toArray()]);
  expect([code, said.join("")]).toEqual([4, expect.stringContaining("The disk may be full")]);
  const options = { ...server.options, store: job.store };
  const [{ id }] = await withStore(job.store, (store) => store.listRuns());
  expect(endOf(await toTheEnd(resumeRun(id, options), options), job)).toEqual((await undisturbed("seo")).end);
});

test("a newer store, and a file that is no store, are refused and left unchanged", async () => {
  const { job, run } = await waiting("doc");
  const db = new Database(job.store);
  db.pragma("user_version = 999");
  db.close();
  for (const [store, message] of [
    [job.store, /newer Quorate/],
    [job.options.input, /not a Quorate store/],
  ]) {
    const before = readFileSync(store);
    const { code, stderr } = await quorate(["resume", run.runId, "--approve", "--store", store], job);
    expect([code, stderr]).toEqual([2, expect.stringMatching(message)]);
    expect(readFileSync(store).equals(before)).toBe(true);
  }
});

test("keys stay out of the output, the log, the report and the store, even when the server repeats them", async () => {
  const job = jobFor("pid");
  const server = await serve((request) => {
    const echo = `Denied: ${request.headers.authorization} ${request.path} sesame-in-the-environment sesame-as-password`;
    return server.requests.length === 1 ? steadyReply(request) : httpError(400, echo);
  });
  const url = `${server.url.replace("://", "://me:sesame-as-password@")}?api-key=sesame-in-the-query`;
  const env = { OPENAI_API_KEY: "sesame-in-the-environment" };
  const ran = await quorate([...job.args, "--base-url", url, "--model", "steady", "--json"], { ...job, env });
  expect(ran.json()).toMatchObject({ status: "failed", message: expect.stringContaining("Denied") });
  const { runId } = ran.json();
  const stored = await withStore(job.store, async (store) => [
    await store.getBlob(runId, (await store.getRun(runId)).ledger),
    await store.listCalls(runId, { prompts: true }),
    await store.listEvents(runId),
    await reportRun(runId, { store }),
  ]);
  const basic = Buffer.from("me:sesame-as-password").toString("base64");
  expect(JSON.stringify([ran, stored, filesIn(job.cwd)])).not.toMatch(new RegExp(`sesame|${basic}`));

  // The address was not stored, and the document must not go to another server in its place.
  const again = resumeRun(runId, { store: job.store });
  await expect(again).rejects.toMatchObject({ code: "invalid_option", message: expect.stringContaining("held a key") });
  expect(await getRun(runId, { store: job.store })).toMatchObject({ status: "failed" });
});
