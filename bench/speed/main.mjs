// npm run bench -- [PART...] [--model local:NAME] [--short]
// Prints each figure beside its target. docs/benchmarks.md gives the methods.
import { execFileSync } from "node:child_process";
import { availableParallelism, cpus, totalmem } from "node:os";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { inSpeed, openRig } from "./rig.mjs";

/** The last two take longest and time nothing, so they run side by side. */
const TURNS = [
  ["latency"],
  ["overhead"],
  ["score"],
  ["workers"],
  ["writer"],
  ["store"],
  ["cache"],
  ["prefix", "memory"],
];
const PARTS = TURNS.flat();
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

async function rowsOf(part) {
  const start = performance.now();
  try {
    const results = await (await import(`./parts/${part}.mjs`)).measure(rig, values);
    for (const { name, figure } of results) console.error(`${name}: ${figure}`);
    return results.map(({ name, figure, target, met }) => [name, figure, target, met ? "met" : "**missed**"]);
  } catch (error) {
    // One part that cannot run does not cost the figures of the others.
    console.error(error.message);
    process.exitCode = 1;
    return [[part, "The part failed", "", "**not measured**"]];
  } finally {
    console.error(`  ${part} took ${((performance.now() - start) / 1000).toFixed(0)} s`);
  }
}

const rows = [];
for (const turn of TURNS) {
  const wanted = turn.filter((part) => positionals.length === 0 || positionals.includes(part));
  rows.push(...(await Promise.all(wanted.map(rowsOf))).flat());
}
rig.close();

for (const cells of [["On a 20 KB PID", "Figure", "Target", "Result"], Array(4).fill("---"), ...rows]) {
  console.log(`| ${cells.join(" | ")} |`);
}
const hardware = `${availableParallelism()} cores of ${cpus()[0]?.model}, ${(totalmem() / 2 ** 30).toFixed(0)} GiB`;
const command = ["npm run bench", ...(process.argv.length > 2 ? ["--", ...process.argv.slice(2)] : [])].join(" ");
console.log(`\n\`${command}\` on ${hardware}, ${process.platform} ${process.arch}, Node ${process.version}.`);
if (values.short) console.log("A shortened run shows that the parts work. Its figures are not to be compared.");
