import { type Command, Option } from "commander";
import type { BatchItem, BatchOptions } from "../../queue/index.js";
import { EXIT, exitCodeOf, interruptSignal } from "../exit.js";
import { limitFlags, materialFlags, modelFlags, storeFlags, wholeNumber, withFlags } from "../flags.js";
import { print, printJson, printNote } from "../terminal.js";
import { scopeFlags } from "./run.js";

type Flags = Omit<BatchOptions, "crew" | "inputs" | "store"> & { store?: string; json?: boolean; strict?: boolean };

export function batchCommand(program: Command): void {
  withFlags(program.command("batch"), batchFlags, materialFlags, scopeFlags, modelFlags, limitFlags, storeFlags)
    .description("refine many documents; run it again to continue")
    .argument("<crew>", "a built-in crew, such as pid or doc, or a crew file")
    .argument("<input...>", "files, or folders of documents")
    .action(async (crew: string, inputs: string[], { json, strict, ...flags }: Flags) => {
      const signal = interruptSignal();
      (await import("../heap-growth.js")).limitHeapGrowth();
      const [{ runBatch }, display] = await Promise.all([
        import("../../queue/batch.js"),
        import("../batch-display.js"),
      ]);
      const { clear, ...listeners } = display.batchProgress(flags.queue === true);
      const items = await runBatch({ ...flags, ...listeners, crew, inputs, signal }).finally(clear);
      const codeOf = ({ status }: BatchItem): number => {
        if (status === "refused" || status === "skipped") return signal.aborted ? EXIT.interrupted : EXIT.usage;
        const isHandedOver = flags.queue && !flags.wait && (status === "queued" || status === "running");
        return isHandedOver ? EXIT.ok : exitCodeOf(status, strict);
      };
      process.exitCode = items.reduce<number>((worst, item) => Math.max(worst, codeOf(item)), EXIT.ok);
      if (json) return printJson(items);
      printNote("\n");
      print(display.batchSummary(items, flags.store));
    });
}

function batchFlags(command: Command): void {
  const maxCalls = "model calls at a time, over all runs (default: the crew's limits.concurrency)";
  command
    .optionsGroup("Batch:")
    .option("--out <folder>", "where the results go (default: beside each input)")
    .option("--concurrency <n>", "runs at a time (default: 4)", wholeNumber)
    .addOption(new Option("--max-calls <n>", maxCalls).argParser(wholeNumber).conflicts("queue"))
    .option("--queue", "hand the runs to `quorate worker`, through a PostgreSQL store")
    .option("--no-wait", "with --queue, return once the runs are handed over")
    .option("--force", "go on with a run whose output was edited; a copy is kept")
    .optionsGroup("Review:")
    .option("--pause", "pause before the writing and after every iteration")
    .option("--no-pause", "turn the crew's pauses off")
    .option("--unattended", "stop where a person would be asked; a required approval still waits")
    .option("--strict", "exit with 1 when a run stops short of the bar");
}
