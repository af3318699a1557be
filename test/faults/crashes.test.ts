// `npm run test:crashes` runs this with 200 kills. Where a kill lands may depend on timing; what is asserted does not.
import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { afterAll, expect, test } from "vitest";
import { listRuns, resumeRun, runCrew } from "../../src/index.js";
import { withStore } from "../../src/store/open-store.js";
import { startQuorate } from "../support/cli.js";
import { CREWS, decisionOn, endOf, type Job, jobFor, serve, toTheEnd, undisturbed } from "./jobs.js";
import { seeded } from "./seeded.js";
import { readRequest, steadyReply } from "./steady-model.js";

const WANTED = Number(process.env.QUORATE_TEST_KILLS ?? CREWS.length);
const KILLS_A_RUN = Math.min(4, Math.ceil(WANTED / CREWS.length));
const SEED = Number(process.env.QUORATE_TEST_SEED ?? 1);

/** On a request's arrival, some milliseconds after its reply, or after a write to the store or to a file. */
type Moment = { request: number; delay?: number } | { statement: number } | { file: number };

let kills = 0;
afterAll(() => {
  if (process.env.QUORATE_TEST_KILLS) process.stdout.write(`${kills} processes were killed, with seed ${SEED}.\n`);
});

const runOf = async ({ store }: Job) => (existsSync(store) ? (await listRuns({ store }))[0] : undefined);

/** A server for one process alone, so that a dead one's last request cannot be taken for the next one's. */
async function watchedServer(job: Job, crew: string, onRequest = (_: number) => {}) {
  const run = await runOf(job);
  const journal = run ? await withStore(job.store, (store) => store.listCalls(run.runId, { prompts: true })) : [];
  const owed = [...(await undisturbed(crew)).prompts];
  const take = (prompt: string) => owed.includes(prompt) && owed.splice(owed.indexOf(prompt), 1).length === 1;
  for (const call of journal.filter(({ agent }) => agent)) expect(take(call.prompt.slice(1).join("\n\n"))).toBe(true);
  const server = await serve((request) => {
    onRequest(server.requests.length);
    return steadyReply(request);
  });
  const needless = () => server.requests.filter(({ user }) => !take(user)).map((each) => readRequest(each).tail);
  return { ...server, run, owed: owed.length, needless };
}

function commandFor(job: Job, run) {
  if (!run) return job.args;
  const resume = ["resume", run.runId, "--store", job.store];
  if (run.status !== "waiting") return resume;
  const { type, feedback, at } = decisionOn(run);
  return [...resume, "--at", at, ...(type === "revise" ? ["--revise", feedback] : ["--approve"])];
}

/** Takes the run on in a new process. False when the process ended before its moment came. */
async function killOnce(job: Job, crew: string, choose: (owed: number) => Moment) {
  const kill = () => command.child.kill("SIGKILL");
  const server = await watchedServer(job, crew, (count) => {
    if (!("request" in moment) || count !== moment.request) return;
    if (moment.delay === undefined) kill();
    else setTimeout(kill, moment.delay);
  });
  const moment = choose(server.owed);
  const inside = !("request" in moment) && {
    NODE_OPTIONS: `--require ${JSON.stringify(resolve("test/faults/die-at.cjs"))}`,
    QUORATE_TEST_DIE_AT: Object.entries(moment).flat().join(":"),
  };
  const command = startQuorate(commandFor(job, server.run), { cwd: job.cwd, env: { ...server.env, ...inside } });
  const { code, stderr } = await command.done;
  expect([null, 0, 1, 3], stderr).toContain(code);
  expect(server.needless()).toEqual([]);
  return code === null;
}

async function expectUnharmed(job: Job, crew: string) {
  const server = await watchedServer(job, crew);
  const options = { ...server.options, store: job.store };
  const { run } = server;
  const next = !run
    ? runCrew({ ...job.options, ...options })
    : run.status === "running"
      ? resumeRun(run.runId, options)
      : run;
  const [result, clean] = [await toTheEnd(next, options), await undisturbed(crew)];
  expect(server.needless()).toEqual([]);
  expect(endOf(result, job)).toEqual(clean.end);
  expect(result.usage).toEqual(clean.result.usage);
}

const trials = Array.from({ length: Math.ceil(WANTED / KILLS_A_RUN) }, (_, index) => [
  CREWS[index % CREWS.length],
  index,
]);

test.each(trials)(
  "a killed %s run ends as an undisturbed one does (trial %i)",
  async (crew, index) => {
    const random = seeded(SEED * 100_000 + index);
    const choose = (owed: number): Moment => {
      const request = 1 + random.below(Math.max(owed, 1));
      const later = [{ request, delay: random.below(60) }, { statement: 1 + random.below(8 + 12 * owed) }];
      return random.pick([{ request }, ...later, ...later, { file: 1 }]);
    };
    let job = jobFor(crew);
    for (let killed = 0; killed < KILLS_A_RUN; ) {
      if (await killOnce(job, crew, choose)) [killed, kills] = [killed + 1, kills + 1];
      if (["running", "waiting", undefined].includes((await runOf(job))?.status)) continue;
      await expectUnharmed(job, crew);
      job = jobFor(crew);
    }
    if (existsSync(job.store)) await expectUnharmed(job, crew);
  },
  600_000,
);

test("a kill between writing the output and noting it is not taken for a person's edit", async () => {
  const job = jobFor("doc");
  expect(await killOnce(job, "doc", () => ({ request: 99 }))).toBe(false);
  expect(await killOnce(job, "doc", () => ({ file: 1 }))).toBe(true);
  await expectUnharmed(job, "doc");
}, 600_000);
