import type { Command } from "commander";
import { type DecisionFlags, decisionFlags, takeDecision } from "../decision-flags.js";
import { interruptSignal } from "../exit.js";
import { type DriveFlags, driveFlags, repeated, withFlags } from "../flags.js";

export function resumeCommand(program: Command): void {
  withFlags(program.command("resume"), decisionFlags, driveFlags)
    .description("decide on a waiting run, or go on with one that stopped")
    .argument("<run>", "a run's id, or the start of it")
    .option("--context <path>", "one more file or folder that counts as a source (repeatable)", repeated)
    .action(async (id: string, all: DriveFlags & DecisionFlags & { context?: string[] }) => {
      interruptSignal();
      const [given, flags] = await takeDecision(id, all);
      const [{ drive }, { getRun }] = await Promise.all([import("../drive.js"), import("../../report/inspect.js")]);
      const { maxIterations, timeout, maxTokens, maxCost, model, baseUrl } = flags;
      const retuned = [maxIterations, timeout, maxTokens, maxCost, model, baseUrl].some((value) => value !== undefined);
      await drive(flags, async (options) => {
        let decision = given;
        if (!decision && !all.context && options.onPause) {
          const run = await getRun(id, options);
          if (
            run.pending &&
            (run.status === "waiting" || (run.status === "stopped" && !retuned && run.exitReason !== "no_model"))
          ) {
            decision = await options.onPause(run);
            if (!decision) return run;
          }
        }
        const { resumeRun } = await import("../../runner.js");
        return resumeRun(id, { ...options, decision });
      });
    });
}
