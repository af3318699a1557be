import type { Command } from "commander";
import { type StoreFlags, storeFlags, withFlags } from "../flags.js";
import { print, printJson } from "../terminal.js";

export function cancelCommand(program: Command): void {
  withFlags(program.command("cancel"), storeFlags)
    .description("end a queued or running run")
    .argument("<run>", "a run's id, or the start of it")
    .action(async (id: string, flags: StoreFlags) => {
      const { cancelRun } = await import("../../run/cancel.js");
      const result = await cancelRun(id, flags);
      if (flags.json) printJson(result);
      else print(`Cancelled run ${result.runId}. To go on with it: quorate resume ${result.runId}`);
    });
}
