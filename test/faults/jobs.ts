// One ordinary job for each built-in crew, on the examples, and the means to take it to its end.
import { cpSync, readdirSync, readFileSync } from "node:fs";
import { join, relative } from "node:path";
import { resumeRun, runCrew } from "../../src/index.js";
import { type ModelHandler, startModelServer } from "../support/model-server.js";
import { scratch } from "../support/scratch.js";
import { steadyReply } from "./steady-model.js";

const research = (at) => ({
  keyword: "cold brew coffee",
  serp: at("seo/made-up-search.json"),
  keywords: at("seo/made-up-keywords.csv"),
});

const JOBS = {
  pid: (at) => ({ input: at("pid/initiative.md") }),
  doc: (at) => ({ input: at("plan/requirements.md") }),
  plan: (at) => ({ input: at("plan/plan.md"), context: [at("plan/requirements.md")] }),
  skill: (at) => ({ input: at("skill/release-notes") }),
  seo: (at) => ({
    set: { ...research(at), words: "300", pages: at("seo/made-up-pages.txt") },
    context: [at("seo/notes.md")],
  }),
  "seo-research": (at) => ({ set: research(at) }),
  "seo-optimize": (at) => ({
    input: at("seo/article.md"),
    set: { keyword: "cold brew coffee", pages: at("seo/made-up-pages.txt") },
  }),
};

export const CREWS = Object.keys(JOBS);

/** A folder of its own, and the job as the library's options and as the command's arguments. */
export function jobFor(crew: string) {
  const cwd = scratch({ "out/.keep": "" });
  for (const name of ["pid", "plan", "skill", "seo"]) cpSync(`examples/${name}`, join(cwd, name), { recursive: true });
  const { input, context = [], set = {} } = JOBS[crew]((path) => join(cwd, path));
  const [store, out] = [join(cwd, "store/runs.db"), join(cwd, "out", crew === "skill" ? "release-notes" : "result.md")];
  const args = [
    ...["run", crew, ...(input ? [input] : []), "--out", out, "--store", store],
    ...context.flatMap((path) => ["--context", path]),
    ...Object.entries(set).flatMap(([name, value]) => ["--set", `${name}=${value}`]),
  ];
  return { cwd, store, out, args, options: { crew, input, context, set, out, store } };
}

export type Job = ReturnType<typeof jobFor>;

export async function serve(handler: ModelHandler = steadyReply) {
  const server = await startModelServer(handler);
  const [baseUrl, model] = [server.url, "steady"];
  return { ...server, options: { baseUrl, model }, env: { OPENAI_BASE_URL: baseUrl, QUORATE_MODEL: model } };
}

/** The person asks for one more change at the first review, and approves all else. */
export function decisionOn({ pending, iterations }) {
  const revises = pending.reason === "review" && iterations < 2;
  return revises
    ? { type: "revise", feedback: "Name the owner.", at: pending.id }
    : { type: "approve", at: pending.id };
}

export async function toTheEnd(first, options) {
  let result = await first;
  while (result.status === "waiting")
    result = await resumeRun(result.runId, { ...options, decision: decisionOn(result) });
  return result;
}

export function filesIn(folder: string) {
  const files = readdirSync(folder, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  const paths = files.map((entry) => join(entry.parentPath, entry.name)).sort();
  return Object.fromEntries(paths.map((path) => [relative(folder, path), readFileSync(path, "utf8")]));
}

/** All of a run that no fault may change. */
export function endOf(result, job: Job) {
  const { status, exitReason, iterations, version, text, scores, measures, openFeedback, questions } = result;
  // A kill in the middle of an atomic write leaves its temporary file, whose name ends in digits.
  const files = Object.entries(filesIn(join(job.cwd, "out"))).filter(([name]) => !/\.\d{4,}$/.test(name));
  return { status, exitReason, iterations, version, text, scores, measures, openFeedback, questions, files };
}

const undisturbedRuns = new Map();

/** The job on a server that never fails. */
export async function undisturbed(crew: string) {
  if (!undisturbedRuns.has(crew)) {
    const [job, server] = [jobFor(crew), await serve()];
    const options = { ...server.options, store: job.store };
    const result = await toTheEnd(runCrew({ ...job.options, ...options }), options);
    undisturbedRuns.set(crew, { result, end: endOf(result, job), prompts: server.requests.map(({ user }) => user) });
  }
  return undisturbedRuns.get(crew);
}
