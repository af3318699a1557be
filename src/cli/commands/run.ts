import type { Command } from "commander";
import type { Crew } from "../../crew/crew.js";
import type { RunOptions } from "../../run/options.js";
import { interruptSignal } from "../exit.js";
import { type DriveFlags, driveFlags, type MaterialFlags, materialFlags, repeated, withFlags } from "../flags.js";
import { print, printJson } from "../terminal.js";

type Flags = DriveFlags &
  MaterialFlags &
  Pick<RunOptions, "inPlace" | "lock" | "from" | "until"> & { estimate?: boolean };

export function runCommand(program: Command): void {
  withFlags(program.command("run"), materialFlags, scopeFlags, driveFlags)
    .description("refine a document, or draft one from a brief")
    .argument("<crew>", "a built-in crew, such as pid or doc, or a crew file")
    .argument("[input]", "the file or folder to refine")
    .optionsGroup("Limits:")
    .option("--estimate", "print a range of calls, tokens and cost, and call no model")
    .optionsGroup("Output:")
    .option("--in-place", "overwrite the input")
    .action(async (source: string, input: string | undefined, { estimate, ...flags }: Flags) => {
      if (estimate) return printEstimate({ ...flags, crew: source, input });
      interruptSignal();
      const [{ loadCrew }, { drive }] = await Promise.all([import("../../crew/load-crew.js"), import("../drive.js")]);
      const crew = await loadCrew(source);
      const out = flags.out ?? (input === undefined ? await defaultOutput(crew, flags) : undefined);
      const { runCrew } = await import("../../runner.js");
      const staged = Object.keys(crew.definition.stages).length > 1;
      await drive({ ...flags, out }, (options) => runCrew({ ...options, crew, input }), staged);
    });
}

async function printEstimate({ json, ...options }: RunOptions & { json?: boolean }): Promise<void> {
  const estimate = await (await import("../../run/estimate-run.js")).estimateRun(options);
  if (json) printJson(estimate);
  else print((await import("../estimate-page.js")).estimatePage(estimate));
}

export function scopeFlags(command: Command): void {
  command
    .optionsGroup("Scope:")
    .option("--lock <section>", "a section that no edit may touch (repeatable)", repeated)
    .option("--from <stage>", "the first stage to run")
    .option("--until <stage>", "the last stage to run");
}

/** Named after the brief or the first input, and numbered so that it replaces nothing. */
async function defaultOutput({ definition: crew, code }: Crew, { brief, set = {}, until }: Flags): Promise<string> {
  const [{ existsSync }, { slug }] = await Promise.all([import("node:fs"), import("../../document/sections.js")]);
  const words = (brief?.trim() || String(Object.values(set)[0] ?? crew.name)).split(/\s+/, 6).join(" ");
  const name = slug(words).replace(/-$/, "");
  const last = crew.stages[until ?? ""] ?? Object.values(crew.stages).at(-1);
  const isJson = code.records[last?.record ?? ""]?.json;
  const ending = isJson ? `${last?.record}.json` : last?.artifact === "folder" ? "refined" : "refined.md";
  // A folder with a name in its front matter, such as a skill, works only under that name.
  if (last?.artifact === "folder" && "name" in last.frontMatter) return "{name}";
  for (let copy = 1; ; copy++) {
    const path = `${name}${copy > 1 ? `-${copy}` : ""}.${ending}`;
    if (!existsSync(path)) return path;
  }
}
