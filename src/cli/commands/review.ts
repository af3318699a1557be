import type { Command } from "commander";
import { EXIT, interruptSignal } from "../exit.js";
import { jsonFlag, type MaterialFlags, type ModelFlags, materialFlags, modelFlags, withFlags } from "../flags.js";
import { print, printable, printJson } from "../terminal.js";

type Flags = MaterialFlags & ModelFlags & { crew: string; json?: boolean };

export function reviewCommand(program: Command): void {
  const command = program
    .command("review")
    .description("check a document's facts and hear the panel's verdict, without rewriting it")
    .argument("<file>", "the document")
    .option("--crew <crew>", "a built-in crew or a crew file", "pid");
  withFlags(command, jsonFlag, materialFlags, modelFlags).action(async (file: string, { json, ...flags }: Flags) => {
    const signal = interruptSignal();
    const [{ reviewDocument }, { verdictPage }] = await Promise.all([
      import("../../run/review-document.js"),
      import("../verdict-page.js"),
    ]);
    const result = await reviewDocument(file, { ...flags, signal });
    if (json) printJson(result);
    else print(verdictPage(printable(result)));
    if (!result.ready) process.exitCode = EXIT.short;
  });
}
