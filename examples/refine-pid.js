// node examples/refine-pid.js [FILE]
import { runCrew } from "quorate";

const input = process.argv[2] ?? "examples/pid/initiative.md";
const result = await runCrew({ crew: "pid", input, unattended: true });

console.log(`${result.status} (${result.exitReason}): ${result.initialScores.overall} → ${result.scores.overall}`);
for (const { id, text } of result.questions) console.log(`${id}: ${text}`);
console.log(`Written to ${result.output}`);
