#!/usr/bin/env node
import { readFileSync } from "node:fs";
import { Command } from "commander";
import { loadEnvFile } from "./env-file.js";
import { fail } from "./exit.js";
import { ignoreClosedPipes, printProblem } from "./terminal.js";

/** Each adds one command, and imports the library only inside its action. */
const COMMANDS: Record<string, () => Promise<(program: Command) => void>> = {
  run: async () => (await import("./commands/run.js")).runCommand,
  score: async () => (await import("./commands/score.js")).scoreCommand,
  review: async () => (await import("./commands/review.js")).reviewCommand,
  vote: async () => (await import("./commands/vote.js")).voteCommand,
  resume: async () => (await import("./commands/resume.js")).resumeCommand,
  cancel: async () => (await import("./commands/cancel.js")).cancelCommand,
  runs: async () => (await import("./commands/runs.js")).runsCommand,
  show: async () => (await import("./commands/show.js")).showCommand,
  report: async () => (await import("./commands/report.js")).reportCommand,
  export: async () => (await import("./commands/export.js")).exportCommand,
  diff: async () => (await import("./commands/diff.js")).diffCommand,
  graph: async () => (await import("./commands/graph.js")).graphCommand,
  init: async () => (await import("./commands/init.js")).initCommand,
  doctor: async () => (await import("./commands/doctor.js")).doctorCommand,
  checkpoints: async () => (await import("./commands/checkpoints.js")).checkpointsCommand,
  fork: async () => (await import("./commands/fork.js")).forkCommand,
  prune: async () => (await import("./commands/prune.js")).pruneCommand,
  studio: async () => (await import("./commands/studio.js")).studioCommand,
  batch: async () => (await import("./commands/batch.js")).batchCommand,
  worker: async () => (await import("./commands/worker.js")).workerCommand,
  mcp: async () => (await import("./commands/mcp.js")).mcpCommand,
};

const EXAMPLES = `
Examples:
  quorate score initiative.md              what code can measure, with no model
  quorate review initiative.md             conflicts, wrong sums and the panel's verdict
  quorate run pid initiative.md            writes initiative.refined.md
  quorate run doc --brief "A table spec"   drafts, and pauses for your review

Settings come from flags, then the environment and .env: OPENAI_API_KEY, OPENAI_BASE_URL,
QUORATE_MODEL, QUORATE_STORE. With none of them, the built-in model runs on this machine.
For another provider: --model anthropic:NAME, or google:, azure:, openrouter: or ollama:.`;

const { version, description } = JSON.parse(readFileSync(new URL("../../package.json", import.meta.url), "utf8"));
const program = new Command("quorate")
  .description(description)
  .version(version)
  .exitOverride()
  .configureOutput({ outputError: (text) => printProblem(text.replace(/^error: /, "")) })
  .showHelpAfterError("Add --help to see how the command is used.")
  .addHelpText("after", EXAMPLES)
  .hook("preAction", loadEnvFile);
// No command pays for another's start. Help and a mistyped name need them all.
const named = Object.entries(COMMANDS).filter(([name]) => name === process.argv[2]);
for (const [, load] of named.length > 0 ? named : Object.entries(COMMANDS)) (await load())(program);

ignoreClosedPipes();
process.on("uncaughtException", (error) => {
  fail(error);
  process.exit();
});
await program.parseAsync().catch(fail);
