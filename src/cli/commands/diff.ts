import { type Command, Option } from "commander";
import type { DiffKind } from "../../report/diff.js";
import { type ModelFlags, modelFlags, type StoreFlags, storeFlags, withFlags } from "../flags.js";
import { colourDiff } from "../layout.js";
import { print, printable, printJson, printNote } from "../terminal.js";

type Flags = StoreFlags & ModelFlags & { kind?: DiffKind };

export function diffCommand(program: Command): void {
  const kind = new Option("--kind <kind>", "a unified diff, counts, or words (default: the crew's)");
  withFlags(program.command("diff").addOption(kind.choices(["line", "summary", "semantic"])), storeFlags, modelFlags)
    .description("what changed between two versions of a run")
    .argument("<run>", "a run's id, or the start of it")
    .argument("[a]", "a version's id, first or best", "first")
    .argument("[b]", "likewise", "best")
    .action(async (id: string, from: string, to: string, flags: Flags) => {
      const { diffRun } = await import("../../report/inspect.js");
      const diff = await diffRun(id, { ...flags, from, to });
      if (flags.json) return printJson(diff);
      const { text, note } = printable(diff);
      printNote(text ? `From ${diff.from} to ${diff.to}:` : `No changes from ${diff.from} to ${diff.to}.`);
      print(diff.kind === "line" ? colourDiff(text) : text);
      printNote(note ?? "");
    });
}
