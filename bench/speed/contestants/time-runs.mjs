// Times one JavaScript contestant on each document in turn: node time-runs.mjs NAME JOB
import { readFileSync } from "node:fs";

const job = JSON.parse(readFileSync(process.argv[3], "utf8"));
const { open } = await import(`./${process.argv[2]}.mjs`);
const { run, close } = await open(job);
const [ms, cpuMs] = [[], []];
for (const sections of job.documents) {
  const [start, cpu] = [performance.now(), process.cpuUsage()];
  await run(sections);
  ms.push(performance.now() - start);
  const { user, system } = process.cpuUsage(cpu);
  cpuMs.push((user + system) / 1000);
}
await close();
console.log(JSON.stringify({ ms, cpuMs, version: process.version }));
