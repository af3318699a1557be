import { CommanderError } from "commander";
import { messageOf, QuorateError } from "../errors.js";
import type { Status } from "../ledger/types.js";
import { printNote, printProblem } from "./terminal.js";

export const EXIT = { ok: 0, short: 1, usage: 2, waiting: 3, failed: 4, interrupted: 130 } as const;

let stop: AbortController | undefined;

/** Aborts on SIGINT or SIGTERM. A second one ends the process at once. */
export function interruptSignal(): AbortSignal {
  if (stop) return stop.signal;
  const controller = new AbortController();
  const interrupt = (): void => {
    if (controller.signal.aborted) process.exit(EXIT.interrupted);
    controller.abort();
    printNote("Stopping. Press Ctrl-C again to quit at once.");
  };
  process.on("SIGINT", interrupt).on("SIGTERM", interrupt);
  stop = controller;
  return controller.signal;
}

export function exitCodeOf(status: Status, strict = false): number {
  if (status === "accepted") return EXIT.ok;
  if (stop?.signal.aborted) return EXIT.interrupted;
  if (status === "stopped") return strict ? EXIT.short : EXIT.ok;
  if (status === "rejected") return EXIT.short;
  return status === "failed" ? EXIT.failed : EXIT.waiting;
}

/** Says what went wrong, without a stack, and sets the exit code. */
export function fail(error: unknown): void {
  if (error instanceof CommanderError) process.exitCode = error.exitCode === 0 ? EXIT.ok : EXIT.usage;
  else if (stop?.signal.aborted && error === stop.signal.reason) process.exitCode = EXIT.interrupted;
  else {
    printProblem(messageOf(error));
    process.exitCode = error instanceof QuorateError && error.code !== "store_failed" ? EXIT.usage : EXIT.failed;
  }
}
