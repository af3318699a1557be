// Prints the runs a minute of one `quorate worker`, and of four, on the cluster in QUORATE_TEST_POSTGRES.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";
import { createInterface } from "node:readline";
import { pathToFileURL } from "node:url";
import { pidSections, pidText } from "../document.mjs";
import { ITERATIONS } from "../workload.mjs";

const { dist, url, concurrency, waves } = JSON.parse(readFileSync(process.argv[2], "utf8"));
const { runBatch } = await import(pathToFileURL(`${dist}/queue/index.js`));
const store = process.env.QUORATE_TEST_POSTGRES;
const workers = [];
let seed = 0;
let lastReport = 0;

async function addWorker() {
  const flags = ["--store", store, "--concurrency", String(concurrency), "--json"];
  const child = spawn(process.execPath, [`${dist}/cli/main.js`, "worker", ...flags]);
  const closed = once(child, "close");
  workers.push({ child, closed });
  createInterface(child.stdout).on("line", () => {
    lastReport = performance.now();
  });
  const [said] = await Promise.race([once(child.stderr, "data"), closed]);
  if (!String(said).includes("Waiting for runs")) throw new Error(`A worker did not start: ${said}`);
  child.stderr.pipe(process.stderr, { end: false });
}

/** The clock runs from before the first run is queued until a worker reports the last. */
async function runsAMinute(perPlace) {
  const inputs = Array.from({ length: workers.length * concurrency * perPlace }, () => {
    writeFileSync(`${++seed}.md`, pidText(pidSections(seed)));
    return `${seed}.md`;
  });
  const start = performance.now();
  const items = await runBatch({ crew: "pid", inputs, store, queue: true, baseUrl: url, model: "stand-in" });
  const short = items.find((item) => item.iterations !== ITERATIONS);
  if (short) throw new Error(`A run ended after ${short.iterations} iterations: ${short.message}`);
  return (60_000 * inputs.length) / (lastReport - start);
}

async function rateWith(count) {
  while (workers.length < count) await addWorker();
  await runsAMinute(1);
  return runsAMinute(waves);
}

try {
  console.log(JSON.stringify({ one: await rateWith(1), four: await rateWith(4) }));
} finally {
  for (const { child } of workers) child.kill();
  await Promise.all(workers.map(({ closed }) => closed));
}
