import { type Command, Option } from "commander";
import type { ReportOptions } from "../../report/report.js";
import { type StoreFlags, storeFlags, withFlags } from "../flags.js";
import { print, printable, printJson } from "../terminal.js";

type Flags = StoreFlags & ReportOptions & { format: "md" | "json" | "html" };

export function reportCommand(program: Command): void {
  withFlags(program.command("report"), storeFlags)
    .description("how the document came to be: feedback, changes, votes and decisions")
    .argument("<run>", "a run's id, or the start of it")
    .addOption(
      new Option("--format <format>", "html is one page to send on")
        .choices(["md", "json", "html"])
        .default("md")
        .conflicts("json"),
    )
    .addOption(
      new Option("--level <level>", "how much to tell (default: the crew's)").choices([
        "detailed",
        "summary",
        "minimal",
      ]),
    )
    .option("--versions", "add every version in full")
    .action(async (id: string, flags: Flags) => {
      if (flags.format === "html") {
        const { reportHtml } = await import("../../studio/report-html.js");
        return print(printable(await reportHtml(id, { store: flags.store })));
      }
      const { reportMarkdown, reportRun } = await import("../../report/inspect.js");
      const report = await reportRun(id, flags);
      if (flags.json || flags.format === "json") printJson(report);
      else print(reportMarkdown(printable(report)));
    });
}
