#!/usr/bin/env node
import { readFileSync } from "node:fs";
import { Command } from "commander";
import { batchCommand } from "./commands/batch.js";
import { cancelCommand } from "./commands/cancel.js";
import { checkpointsCommand } from "./commands/checkpoints.js";
import { diffCommand } from "./commands/diff.js";
import { doctorCommand } from "./commands/doctor.js";
import { exportCommand } from "./commands/export.js";
import { forkCommand } from "./commands/fork.js";
import { graphCommand } from "./commands/graph.js";
import { initCommand } from "./commands/init.js";
import { mcpCommand } from "./commands/mcp.js";
import { pruneCommand } from "./commands/prune.js";
import { reportCommand } from "./commands/report.js";
import { resumeCommand } from "./commands/resume.js";
import { reviewCommand } from "./commands/review.js";
import { runCommand } from "./commands/run.js";
import { runsCommand } from "./commands/runs.js";
import { scoreCommand } from "./commands/score.js";
import { showCommand } from "./commands/show.js";
import { studioCommand } from "./commands/studio.js";
import { voteCommand } from "./commands/vote.js";
import { workerCommand } from "./commands/worker.js";
import { loadEnvFile } from "./env-file.js";
import { fail } from "./exit.js";
import { ignoreClosedPipes, printProblem } from "./terminal.js";

/** Each adds one command. It imports the library inside its action, so that no command pays for another's start. */
const COMMANDS: ((program: Command) => void)[] = [
  runCommand,
  scoreCommand,
  reviewCommand,
  voteCommand,
  resumeCommand,
  cancelCommand,
  runsCommand,
  showCommand,
  reportCommand,
  exportCommand,
  diffCommand,
  graphCommand,
  initCommand,
  doctorCommand,
  checkpointsCommand,
  forkCommand,
  pruneCommand,
  studioCommand,
  batchCommand,
  workerCommand,
  mcpCommand,
];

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
for (const add of COMMANDS) add(program);

ignoreClosedPipes();
process.on("uncaughtException", (error) => {
  fail(error);
  process.exit();
});
await program.parseAsync().catch(fail);
