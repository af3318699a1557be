import { type Command, Option } from "commander";
import type { Status } from "../../ledger/types.js";
import { figure } from "../../report/score-rows.js";
import { type StoreFlags, storeFlags, wholeNumber, withFlags } from "../flags.js";
import { localTime, oneLine, table } from "../layout.js";
import { statusMark, withoutText } from "../summary.js";
import { print, printable, printJson, printNote } from "../terminal.js";

const STATUSES: Status[] = ["queued", "running", "waiting", "accepted", "stopped", "rejected", "failed"];

export function runsCommand(program: Command): void {
  withFlags(program.command("runs"), storeFlags)
    .description("list runs, newest first")
    .addOption(new Option("--status <status>", "only runs with this status").choices(STATUSES))
    .option("--limit <n>", "runs at most", wholeNumber)
    .action(async (flags: StoreFlags & { status?: Status; limit?: number }) => {
      const { listRuns } = await import("../../report/inspect.js");
      const runs = (await listRuns(flags)).map(withoutText);
      if (flags.json) return printJson(runs);
      if (runs.length === 0)
        return printNote(
          flags.status ? `No run is ${flags.status}.` : "No runs yet. Start one with: quorate run pid FILE",
        );
      const rows = printable(runs).map((run) => [
        run.runId,
        run.crew,
        statusMark(run.status),
        run.exitReason ?? run.pending?.reason ?? "",
        String(run.iterations),
        figure(run.scores.overall),
        localTime(run.updatedAt),
        oneLine(run.title, 40),
      ]);
      print(table(["run", "crew", "status", "reason", "iter", "score", "updated", "title"], rows));
    });
}
