import { type Command, Option } from "commander";
import type { ExportOptions } from "../../export/export-run.js";
import { type StoreFlags, storeFlags, withFlags } from "../flags.js";
import { print, printable, printJson, printNote } from "../terminal.js";

export function exportCommand(program: Command): void {
  withFlags(program.command("export"), storeFlags)
    .description("write a run's best version as a Word file, a page or clean Markdown")
    .argument("<run>", "a run's id, or the start of it")
    .addOption(
      new Option("--format <format>", "(default: by the name in --out, or docx)").choices(["docx", "html", "md"]),
    )
    .option("--out <path>", "where it goes, or - for standard output (default: NAME.refined.docx, and so on)")
    .option("--clean", "for a Word input: accept the changes, instead of tracking them")
    .action(async (id: string, { out, ...flags }: StoreFlags & ExportOptions & { out?: string }) => {
      const { exportRun, saveExport } = await import("../../export/export-run.js");
      if (out === "-") {
        const { bytes, warnings } = await exportRun(id, flags);
        for (const warning of warnings) printNote(`warning: ${printable(warning)}`);
        process.stdout.write(process.stdout.isTTY ? printable(bytes.toString()) : bytes);
        return;
      }
      const saved = await saveExport(id, out, flags);
      if (flags.json) return printJson(saved);
      for (const warning of saved.warnings) printNote(`warning: ${printable(warning)}`);
      print(printable(saved.output));
    });
}
