import { once } from "node:events";
import type { Command } from "commander";
import type { WorkerOptions } from "../../queue/index.js";
import { interruptSignal } from "../exit.js";
import { type StoreFlags, storeFlags, wholeNumber, withFlags } from "../flags.js";
import { oneLine } from "../layout.js";
import { print, printable, printJson, printNote, printProblem } from "../terminal.js";

/** An outage is told this often, however many operations it fails. */
const QUIET_MS = 10_000;

export function workerCommand(program: Command): void {
  withFlags(program.command("worker"), storeFlags)
    .description("work on the runs of `batch --queue` until stopped")
    .option("--concurrency <n>", "runs at a time (default: 4)", wholeNumber)
    .option("--max-calls <n>", "model calls at a time, over all this worker's runs", wholeNumber)
    .option("--model <name>", "for runs that name no model")
    .option("--base-url <url>", "for runs that name no server; its key is OPENAI_API_KEY")
    .action(async ({ json, ...flags }: StoreFlags & Omit<WorkerOptions, "store">) => {
      const signal = interruptSignal();
      (await import("../heap-growth.js")).limitHeapGrowth();
      const { startWorker } = await import("../../queue/worker.js");
      let toldAt = 0;
      const worker = await startWorker({
        ...flags,
        onRun(report) {
          const time = new Date().toISOString();
          const { runId, status, title, message } = printable(report);
          if (json) printJson({ time, ...report });
          else print(oneLine(`${time} ${runId} ${status} ${title}${message && `: ${message}`}`));
        },
        onError(error) {
          if (Date.now() - toldAt < QUIET_MS) return;
          toldAt = Date.now();
          printProblem(`${error.message} The worker keeps trying.`);
        },
      });
      printNote("Waiting for runs. Ctrl-C or SIGTERM hands them back and stops.");
      if (!signal.aborted) await once(signal, "abort");
      await worker.close();
    });
}
