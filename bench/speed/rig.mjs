// What the parts share: the stand-in model, a scratch folder, and a way to run a contestant in its own process.
import { execFile, fork } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import { pidSections } from "./document.mjs";
import { planOf } from "./plan.mjs";
import { CALLS } from "./workload.mjs";

/** A peer's prompts and replies may differ in size from Quorate's by this share. */
const TOLERANCE = 0.05;

const QUIET = {
  CREWAI_DISABLE_TELEMETRY: "true",
  CREWAI_DISABLE_TRACKING: "true",
  CREWAI_DISABLE_VERSION_CHECK: "true",
  CREWAI_TRACING_ENABLED: "false",
  OTEL_SDK_DISABLED: "true",
  ANONYMIZED_TELEMETRY: "false",
  MASTRA_TELEMETRY_DISABLED: "1",
  MASTRA_OFFLINE: "true",
  MASTRA_AUTO_REFRESH_PROVIDERS: "false",
  LANGSMITH_TRACING: "false",
  LANGCHAIN_TRACING_V2: "false",
};

export const inSpeed = (path) => join(import.meta.dirname, path);

/** `dist` is the build of Quorate to measure. */
export async function openRig(dist) {
  const folder = mkdtempSync(join(tmpdir(), "quorate-bench-"));
  const server = fork(inSpeed("model-process.mjs"), { execArgv: [] });
  const failed = once(server, "exit").then(() => Promise.reject(new Error("The stand-in model has stopped.")));
  const heard = async () => (await Promise.race([once(server, "message"), failed]))[0];
  const url = await heard();
  const inherited = Object.entries(process.env).filter(([name]) => !/^(OPENAI_|QUORATE_(?!MODELS|THREADS))/.test(name));
  const env = { ...Object.fromEntries(inherited), ...QUIET, OPENAI_BASE_URL: url, OPENAI_API_KEY: "none" };
  let recorded;

  /** Changes how the model behaves, and returns its tally since the last change. */
  function model(settings = {}) {
    server.send(settings);
    return heard();
  }

  /** Runs a command that takes a job file, and prints its result as a last line of JSON. */
  async function work([command, ...args], job, more = {}) {
    const cwd = mkdtempSync(join(folder, "job-"));
    writeFileSync(join(cwd, "job.json"), JSON.stringify({ dist, url, ...job }));
    const { stdout } = await promisify(execFile)(command, [...args, "job.json"], { cwd, env: { ...env, ...more } });
    return { ...JSON.parse(stdout.trim().split("\n").at(-1)), cwd };
  }

  /** One run of Quorate as the server saw it. */
  function reference() {
    recorded ??= record();
    return recorded;
  }

  async function record() {
    await model({ record: true });
    await work(contestant("quorate"), { documents: [pidSections(0)] });
    const tally = await model();
    if (tally.calls !== CALLS) throw new Error(`The workload took ${tally.calls} calls, not ${CALLS}.`);
    return tally;
  }

  /** Gives a contestant `runs` documents in turn, and refuses a result unless it did the same work as Quorate. */
  async function race(command, { runs, delayMs = 0, env: more, ...job }) {
    const expected = await reference();
    const documents = Array.from({ length: runs }, (_, seed) => pidSections(seed));
    await model({ delayMs });
    const result = await work(command, { ...job, documents, plan: planOf(expected.transcript) }, more);
    const tally = await model();
    for (const [figure, tolerance] of Object.entries({ calls: 0, sent: TOLERANCE, received: TOLERANCE })) {
      if (Math.abs(tally[figure] / runs / expected[figure] - 1) <= tolerance) continue;
      throw new Error(`${command.at(-1)}: ${figure} is ${tally[figure] / runs} a run, not ${expected[figure]}.`);
    }
    return result;
  }

  function close() {
    server.disconnect();
    rmSync(folder, { recursive: true, force: true });
  }

  return { dist, folder, env, model, work, reference, race, close };
}

export function contestant(name, node = [process.execPath]) {
  return [...node, inSpeed("contestants/time-runs.mjs"), name];
}

export function median(values) {
  const sorted = values.toSorted((a, b) => a - b);
  return (sorted[Math.floor((sorted.length - 1) / 2)] + sorted[Math.floor(sorted.length / 2)]) / 2;
}
