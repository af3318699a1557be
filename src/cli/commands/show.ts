import { type Command, Option } from "commander";
import { type StoreFlags, storeFlags, withFlags } from "../flags.js";
import { summary, withoutText } from "../summary.js";
import { print, printable, printJson } from "../terminal.js";

export function showCommand(program: Command): void {
  withFlags(program.command("show"), storeFlags)
    .description("how a run stands, and what to type next")
    .argument("<run>", "a run's id, or the start of it")
    .addOption(new Option("--text", "print the best version's text instead").conflicts("json"))
    .action(async (id: string, flags: StoreFlags & { text?: boolean }) => {
      const { getRun } = await import("../../report/inspect.js");
      const result = await getRun(id, flags);
      if (flags.json) printJson(withoutText(result));
      else print(flags.text ? printable(result.text) : summary(result, { store: flags.store, whole: true }));
    });
}
