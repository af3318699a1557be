// Runs many documents side by side on one store, and prints the memory used after the first of them and after all.
import { readFileSync } from "node:fs";
import { setImmediate as tick } from "node:timers/promises";
import { pathToFileURL } from "node:url";
import pLimit from "p-limit";
import { pidSections } from "../document.mjs";
import { open } from "./quorate.mjs";

const job = JSON.parse(readFileSync(process.argv[2], "utf8"));
// As `quorate batch` and `quorate worker` do.
(await import(pathToFileURL(`${job.dist}/cli/heap-growth.js`))).limitHeapGrowth();
const { run, close } = await open(job);

async function memoryAfter(from, to) {
  const seeds = Array.from({ length: to - from }, (_, index) => from + index);
  await pLimit(job.width).map(seeds, (seed) => run(pidSections(seed)));
  // Finalizers free more after a collection, on a later turn of the event loop.
  for (let pass = 0; pass < 3; pass++) {
    await tick();
    globalThis.gc();
  }
  const { heapUsed, external } = process.memoryUsage();
  return { peak: process.resourceUsage().maxRSS * 1024, live: heapUsed + external };
}

const early = await memoryAfter(0, job.first);
const late = await memoryAfter(job.first, job.runs);
await close();
console.log(JSON.stringify({ early, late }));
