import { getRun } from "../report/inspect.js";
import type { RunResult } from "../report/result.js";
import type { DriveOptions } from "../run/options.js";
import { withStore } from "../store/open-store.js";
import { exitCodeOf, interruptSignal } from "./exit.js";
import type { DriveFlags } from "./flags.js";
import { createProgress } from "./progress.js";
import { summary, withoutText } from "./summary.js";
import { isInteractive, print, printJson, printNote } from "./terminal.js";

/** Runs `work` with progress, prompts and Ctrl-C wired up, then prints its result and sets the exit code. */
export async function drive<Flags extends DriveFlags>(
  { json, strict, ...flags }: Flags,
  work: (options: Omit<Flags, keyof DriveFlags> & DriveOptions) => Promise<RunResult>,
  staged = false,
): Promise<void> {
  const signal = interruptSignal();
  const progress = createProgress(signal, staged);
  const prompts = isInteractive && !flags.unattended && !json;
  const start = (store: DriveOptions["store"]): Promise<RunResult> => {
    const onPause: DriveOptions["onPause"] = async (result) => {
      progress.clear();
      const { review } = await import("./review.js");
      return review(result, { store, signal, force: flags.force });
    };
    const options: DriveOptions = { ...flags, store, signal, onEvent: progress.onEvent, ...(prompts && { onPause }) };
    return work(options as Parameters<typeof work>[0]).finally(progress.clear);
  };
  // A review reads the run that is under way, and a store in memory cannot be opened a second time.
  const inMemory = (flags.store ?? process.env.QUORATE_STORE) === "memory";
  const result = await (inMemory ? withStore("memory", start) : start(flags.store));
  process.exitCode = exitCodeOf(result.status, strict);
  if (json) return printJson(withoutText(result));
  const gone = inMemory || (await getRun(result.runId, flags).catch((error) => error.code)) === "run_not_found";
  printNote("\n");
  print(summary(result, { store: flags.store, gone }));
}
