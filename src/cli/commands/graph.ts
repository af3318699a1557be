import type { Command } from "commander";
import { jsonFlag, withFlags } from "../flags.js";
import { print, printable, printJson } from "../terminal.js";

export function graphCommand(program: Command): void {
  withFlags(program.command("graph"), jsonFlag)
    .description("print a crew's graph as Mermaid")
    .argument("<crew>", "a built-in crew or a crew file")
    .action(async (source: string, flags: { json?: boolean }) => {
      const [{ loadCrew }, { mermaid, topology }] = await Promise.all([
        import("../../crew/load-crew.js"),
        import("../../graph/topology.js"),
      ]);
      const { definition } = await loadCrew(source);
      if (flags.json) printJson(topology(definition));
      else print(printable(mermaid(definition)));
    });
}
