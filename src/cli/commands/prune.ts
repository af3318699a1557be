import type { Command } from "commander";
import { plural } from "../../report/plural.js";
import { type StoreFlags, storeFlags, withFlags } from "../flags.js";
import { localTime, oneLine, table } from "../layout.js";
import { print, printable, printJson } from "../terminal.js";

export function pruneCommand(program: Command): void {
  withFlags(program.command("prune"), storeFlags)
    .description("erase ended runs by age; a waiting run and output files stay")
    .option("--older-than <age>", "time since a run last changed, such as 12h", "30d")
    .option("--dry-run", "only list what would be erased")
    .action(async (flags: StoreFlags & { olderThan: string; dryRun?: boolean }) => {
      const { pruneRuns } = await import("../../report/inspect.js");
      const runs = await pruneRuns(flags);
      if (flags.json) return printJson(runs);
      const rows = printable(runs).map((run) => [
        run.runId,
        run.crew,
        run.status,
        localTime(run.updatedAt),
        oneLine(run.title, 40),
      ]);
      print(table(["run", "crew", "status", "updated", "title"], rows));
      print(`${flags.dryRun ? "Would erase" : "Erased"} ${plural(runs.length, "run")} older than ${flags.olderThan}.`);
    });
}
