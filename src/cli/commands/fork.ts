import { type Command, InvalidArgumentError } from "commander";
import { type DecisionFlags, decisionFlags, takeDecision } from "../decision-flags.js";
import { interruptSignal } from "../exit.js";
import { type DriveFlags, driveFlags, pairs, withFlags } from "../flags.js";

type Thresholds = Record<string, number>;

export function forkCommand(program: Command): void {
  const command = program
    .command("fork")
    .description("start a new run from a checkpoint, leaving the original as it is")
    .argument("<run>", "a run's id, or the start of it")
    .argument("<checkpoint>", "a step number or an id, from `quorate checkpoints`")
    .option("--threshold <name=value>", "a new minimum or target for a threshold or metric (repeatable)", thresholds);
  withFlags(command, decisionFlags, driveFlags).action(
    async (id: string, checkpoint: string, all: DriveFlags & DecisionFlags & { threshold?: Thresholds }) => {
      interruptSignal();
      const [decision, { threshold, ...flags }] = await takeDecision(id, all);
      const [{ drive }, { forkRun }] = await Promise.all([import("../drive.js"), import("../../runner.js")]);
      await drive(flags, (options) => forkRun(id, checkpoint, { ...options, decision, thresholds: threshold }));
    },
  );
}

function thresholds(value: string, earlier: Thresholds = {}): Thresholds {
  const [name = "", text = ""] = Object.entries(pairs(value)).flat();
  if (!text.trim() || !Number.isFinite(Number(text))) throw new InvalidArgumentError("The value must be a number.");
  return { ...earlier, [name]: Number(text) };
}
