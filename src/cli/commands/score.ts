import { join } from "node:path";
import type { Command } from "commander";
import { QuorateError } from "../../errors.js";
import type { ScoreResult } from "../../report/result.js";
import { scoreRows } from "../../report/score-rows.js";
import { EXIT, fail, interruptSignal } from "../exit.js";
import { jsonFlag, type MaterialFlags, type ModelFlags, materialFlags, modelFlags, withFlags } from "../flags.js";
import { block, checkLine, oneLine, paragraphs, scoreTable, wrap } from "../layout.js";
import { voteMark } from "../progress-lines.js";
import { print, printable, printJson, style } from "../terminal.js";

type Flags = MaterialFlags & ModelFlags & { crew: string; judge?: boolean; json?: boolean };

export function scoreCommand(program: Command): void {
  const command = program
    .command("score")
    .description("measure documents without changing them")
    .argument("<file...>", "files, or folders for a crew that makes them")
    .option("--crew <crew>", "a built-in crew or a crew file", "pid")
    .option("--judge", "ask the crew's reviewers too; this calls a model");
  withFlags(command, jsonFlag, materialFlags, modelFlags).action(async (files: string[], { json, ...flags }: Flags) => {
    const signal = flags.judge ? interruptSignal() : undefined;
    const [{ loadCrew }, { scoreDocument }] = await Promise.all([
      import("../../crew/load-crew.js"),
      import("../../run/score.js"),
    ]);
    const crew = await loadCrew(flags.crew);
    const stage = Object.values(crew.definition.stages).at(-1);
    for (const [index, file] of files.entries()) {
      try {
        const result = await scoreDocument(file, { ...flags, crew, signal });
        if (json) printJson(result);
        else
          print(
            `${index > 0 ? "\n" : ""}${scoreSheet(printable(result), stage?.artifact === "folder" ? stage.main : undefined)}`,
          );
        if (!result.passed) process.exitCode ??= EXIT.short;
      } catch (error) {
        // One unreadable file does not hide the scores of the others.
        if (!(error instanceof QuorateError && ["invalid_input", "limit_exceeded"].includes(error.code))) throw error;
        fail(error);
      }
    }
  });
}

/** `main` is the main file of a folder. */
function scoreSheet(result: ScoreResult, main: string | undefined): string {
  const { file, passed, judged, checks, findings } = result;
  const verdict = passed ? style.green("passes") : style.red("does not pass");
  const folder = main && file.endsWith(main) ? file.slice(0, -main.length) : file;
  const place = (inner = main): string => (main && inner ? join(folder, inner) : file);
  const lines = findings.map(({ file: inner, line, message }) =>
    wrap(`  ${style.dim(`${place(inner)}:${line}:`)} ${oneLine(message)}`, 4),
  );
  return paragraphs(
    `${style.bold(file)} ${verdict} (${result.crew})`,
    scoreTable(scoreRows(result)),
    block("Gate", checks.filter((check) => !check.passed).map(checkLine)),
    block(
      "Ballots",
      result.ballots.map(({ reviewer, vote, reason }) => `${reviewer} ${voteMark(vote)}: ${reason}`),
    ),
    lines.length > 0 && [style.bold("Findings"), ...lines].join("\n"),
    block(style.yellow("Warnings"), result.warnings),
    !judged && style.dim("Measured by code only. Add --judge to ask the reviewers too."),
  );
}
