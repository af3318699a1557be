import type { Command } from "commander";
import { EXIT, interruptSignal } from "../exit.js";
import { jsonFlag, type ModelFlags, modelFlags, withFlags } from "../flags.js";
import { print, printJson } from "../terminal.js";

export function doctorCommand(program: Command): void {
  withFlags(program.command("doctor"), jsonFlag, modelFlags)
    .description("say which models a run would use, and try each with one small call")
    .argument("[crew]", "a built-in crew or a crew file", "pid")
    .action(async (crew: string, { json, ...flags }: ModelFlags & { json?: boolean }) => {
      const signal = interruptSignal();
      const { checkModels } = await import("../../run/check-models.js");
      const models = await checkModels(crew, { ...flags, signal });
      const ok = models.every(({ problem }) => !problem);
      if (!ok) process.exitCode = EXIT.short;
      if (json) printJson({ ok, models });
      else print((await import("../doctor-page.js")).doctorPage(models));
    });
}
