import { writeFileSync } from "node:fs";
import type { Command } from "commander";
import { messageOf, QuorateError } from "../../errors.js";
import { commandLine } from "../next-commands.js";
import { print, printNote } from "../terminal.js";

export function initCommand(program: Command): void {
  program
    .command("init")
    .description("write a commented crew file to start from, and print its path")
    .argument("[crew]", "the built-in crew that it extends", "pid")
    .option("--out <file>", "where to write it, or - to print it (default: my-CREW.yaml)")
    .action(async (crew: string, { out: path = `my-${crew}.yaml` }: { out?: string }) => {
      const { starterCrew } = await import("../../crew/starter.js");
      const text = starterCrew(crew);
      if (path === "-") return print(text);
      try {
        writeFileSync(path, text, { flag: "wx" });
      } catch (cause) {
        const exists = (cause as NodeJS.ErrnoException).code === "EEXIST";
        const why = exists ? "it exists already" : messageOf(cause);
        throw new QuorateError("output_unwritable", `Cannot write ${path}: ${why}. Name another file with --out.`, {
          cause,
        });
      }
      print(path);
      printNote(`Edit it, then: ${commandLine(`run ${path} FILE`)}`);
    });
}
