import { type Command, InvalidArgumentError, Option } from "commander";
import { workflowCommand } from "../../ci/github.js";
import { inShards } from "../../ci/in-shards.js";
import { againstEarlier, againstMinimums, type Verdict } from "../../ci/verdict.js";
import { QuorateError } from "../../errors.js";
import { CODE_ONLY } from "../../report/code-only.js";
import type { ScoreResult } from "../../report/result.js";
import { EXIT, fail, interruptSignal } from "../exit.js";
import { jsonFlag, type MaterialFlags, type ModelFlags, materialFlags, modelFlags, withFlags } from "../flags.js";
import { wrap } from "../layout.js";
import { githubSheet, scoreSheet } from "../score-sheet.js";
import { print, printable, printJson, printNote } from "../terminal.js";

interface Flags extends MaterialFlags, ModelFlags {
  crew: string;
  judge?: boolean;
  json?: boolean;
  format: "text" | "json" | "github";
  min?: Record<string, number>;
  baseline?: string;
}

export function scoreCommand(program: Command): void {
  const command = program
    .command("score")
    .description("measure documents without changing them")
    .argument("[file...]", "files, or folders for a crew that makes them; none is no error")
    .option("--crew <crew>", "a built-in crew or a crew file", "pid")
    .option("--judge", "ask the crew's reviewers too; this calls a model")
    .option("--min <[metric=]score>", "pass at this score, in place of the crew's bar (repeatable)", minimums)
    .addOption(new Option("--baseline <git-ref>", "fail only on what got worse since that commit").conflicts("judge"))
    .addOption(
      new Option("--format <format>", "github annotates a pull request")
        .choices(["text", "json", "github"])
        .default("text")
        .conflicts("json"),
    );
  withFlags(command, jsonFlag, materialFlags, modelFlags).action(scoreFiles);
}

async function scoreFiles(
  given: string[],
  { json, format: named, min, baseline: ref, ...flags }: Flags,
): Promise<void> {
  const format = json ? "json" : named;
  const signal = flags.judge ? interruptSignal() : undefined;
  const [{ loadCrew }, { scoreDocument }] = await Promise.all([
    import("../../crew/load-crew.js"),
    import("../../run/score.js"),
  ]);
  const crew = await loadCrew(flags.crew);
  const stage = Object.values(crew.definition.stages).at(-1);
  const main = stage?.artifact === "folder" ? stage.main : undefined;
  checkMinimums(min, Object.keys(stage?.metrics ?? {}));
  const baseline = ref === undefined ? undefined : new (await import("../../ci/baseline.js")).Baseline(ref);
  const score = (file: string): Promise<ScoreResult> => scoreDocument(file, { ...flags, crew, signal });

  async function verdictOn(file: string): Promise<Verdict> {
    const result = await score(file);
    if (!baseline) return againstMinimums(result, min);
    // An earlier version that cannot be scored, such as an empty file, makes this one new.
    const earlier = await baseline.withCopy(file, main, (copy) =>
      score(copy).catch((error: unknown) => (isUnreadable(error) ? undefined : Promise.reject(error))),
    );
    if (earlier) return againstEarlier(result, earlier, baseline.ref);
    return {
      ...againstMinimums(result, min),
      baseline: { ref: baseline.ref, scores: null, newFindings: result.findings },
    };
  }

  // A script's empty list may arrive as one empty argument.
  const files = given.filter(Boolean);
  if (files.length === 0) printNote("No files to score.");
  let scored = 0;
  for (const file of files) {
    try {
      const verdict = await verdictOn(file);
      if (format === "json") printJson(verdict);
      else {
        const placed = printable(main ? { verdict, main } : await inShards(verdict));
        if (format === "github") print(githubSheet(placed.verdict, placed.main));
        else print(`${scored > 0 ? "\n" : ""}${scoreSheet(placed.verdict, placed.main, stage?.bands)}`);
      }
      scored++;
      if (!verdict.passed) process.exitCode ??= EXIT.short;
    } catch (error) {
      // One unreadable file does not hide the scores of the others.
      if (!isUnreadable(error)) throw error;
      if (format === "github")
        print(workflowCommand(printable({ level: "error", file, title: "quorate", message: error.message })));
      fail(error);
    }
  }
  if (scored > 0 && !flags.judge && format !== "json")
    print(`\n${wrap(`${CODE_ONLY} Add --judge to ask the reviewers, or check its facts with: quorate review FILE`)}`);
}

function isUnreadable(error: unknown): error is QuorateError {
  return error instanceof QuorateError && ["invalid_input", "limit_exceeded"].includes(error.code);
}

function minimums(value: string, earlier: Flags["min"]): Flags["min"] {
  const [, name = "overall", score] = /^(?:(.+)=)?(\d+(?:\.\d+)?)$/.exec(value) ?? [];
  if (!(Number(score) <= 100)) throw new InvalidArgumentError("Write it as SCORE or METRIC=SCORE, from 0 to 100.");
  return { ...earlier, [name]: Number(score) };
}

function checkMinimums(min: Flags["min"], metrics: string[]): void {
  const known = metrics.length > 0 ? [...metrics, "overall"] : [];
  const unknown = Object.keys(min ?? {}).find((name) => !known.includes(name));
  if (unknown)
    throw new QuorateError("invalid_option", `The crew has no score ${unknown}. It has ${known.join(", ") || "none"}.`);
}
