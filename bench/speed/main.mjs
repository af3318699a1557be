// npm run bench -- [PART...] [--model local:NAME] [--short]
// Prints each figure beside its target. docs/benchmarks.md gives the methods.
import { execFileSync } from "node:child_process";
import { availableParallelism, cpus, totalmem } from "node:os";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { inSpeed, openRig } from "./rig.mjs";

const PARTS = ["latency", "overhead", "writer", "prefix", "score", "store", "memory", "workers"];
const BUILD = ".dist-bench";

const { positionals, values } = parseArgs({
  allowPositionals: true,
  options: { model: { type: "string", default: "local" }, short: { type: "boolean" } },
});
if (positionals.some((part) => !PARTS.includes(part)) || !/^local(:|$)/.test(values.model)) {
  console.error(`Usage: npm run bench -- [${PARTS.join("|")}]... [--model local:NAME] [--short]`);
  process.exit(2);
}

const root = inSpeed("../..");
execFileSync(process.execPath, ["scripts/build.mjs", BUILD], { cwd: root, stdio: ["ignore", 2, 2] });
const rig = await openRig(join(root, BUILD));
const rows = [];
for (const part of positionals.length > 0 ? positionals : PARTS) {
  const start = performance.now();
  try {
    const { measure } = await import(`./parts/${part}.mjs`);
    for (const { name, figure, target, met } of await measure(rig, values)) {
      rows.push([name, figure, target, met ? "met" : "**missed**"]);
      console.error(`${name}: ${figure}`);
    }
  } catch (error) {
    // One part that cannot run does not cost the figures of the others.
    console.error(error.message);
    rows.push([part, "The part failed", "", "**not measured**"]);
    process.exitCode = 1;
  }
  console.error(`  ${part} took ${((performance.now() - start) / 1000).toFixed(0)} s`);
}
rig.close();

for (const cells of [["On a 20 KB PID", "Figure", "Target", "Result"], Array(4).fill("---"), ...rows]) {
  console.log(`| ${cells.join(" | ")} |`);
}
const hardware = `${availableParallelism()} cores of ${cpus()[0]?.model}, ${(totalmem() / 2 ** 30).toFixed(0)} GiB`;
const command = ["npm run bench", ...(process.argv.length > 2 ? ["--", ...process.argv.slice(2)] : [])].join(" ");
console.log(`\n\`${command}\` on ${hardware}, ${process.platform} ${process.arch}, Node ${process.version}.`);
if (values.short) console.log("A shortened run shows that the parts work. Its figures are not to be compared.");
