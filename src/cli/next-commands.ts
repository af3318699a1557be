import { redact } from "../models/redact.js";
import type { RunResult } from "../report/result.js";
import { isInteractive, style } from "./terminal.js";

type Suggestion = [command: string, flags: string, purpose: string];

/** A command line that can be pasted, with the store if a flag chose it. */
export function commandLine(words: string, store?: string): string {
  const quoted = (text: string): string =>
    /^[\w@%+=:,./-]+$/.test(text) ? text : `'${text.replaceAll("'", "'\\''")}'`;
  // Started by npm or npx, the command is most likely not on the PATH.
  return `${process.env.npm_command ? "npx " : ""}quorate ${words}${store ? ` --store ${quoted(redact(store))}` : ""}`;
}

/** What to type next, most useful first. */
export function nextCommands(result: RunResult, store?: string): string {
  const lines = suggestions(result).map(
    ([command, flags, purpose]) =>
      `  ${style.cyan(commandLine(`${command} ${result.runId} ${flags}`.trim(), store))}  ${style.dim(`# ${purpose}`)}`,
  );
  return [style.bold("Next"), ...lines].join("\n");
}

function suggestions(result: RunResult): Suggestion[] {
  const { status, exitReason, pending, usage } = result;
  const look: Suggestion[] = result.iterations > 0 ? [["report", "", "every change, and why"]] : [];
  if (status === "accepted") return look.length > 0 ? look : [["report", "", "the scores and votes"]];
  if (status === "rejected") return [["resume", '--restart "NEW BRIEF"', "start again"], ...look];
  if (status === "failed") return [["resume", "", "go on where it left off"]];
  if (status === "queued" || status === "running") return [["show", "", "look again"]];

  const more: Partial<Record<string, Suggestion>> = {
    max_iterations: ["resume", `--max-iterations ${result.iterations + 2}`, "allow more iterations"],
    timeout: ["resume", `--timeout ${Math.ceil(result.elapsedMs / 60_000) + 30}m`, "allow more time"],
    budget: ["resume", usage.cost === null ? "--max-tokens N" : "--max-tokens N --max-cost N", "allow a larger budget"],
    no_model: ["resume", "--model NAME", "go on with a model"],
  };
  const raise = more[exitReason ?? ""];
  const at = pending ? ` --at ${pending.id}` : "";
  const question = (pending?.questions ?? result.questions)[0];
  const answer: Suggestion[] = question
    ? [["resume", `--answer ${question.id}="ANSWER"${at}`, "or unknown, or n/a"]]
    : [];
  const decide: Suggestion[] =
    pending?.reason === "questions"
      ? [["resume", `--continue${at}`, "skip the questions"]]
      : [
          ["resume", `--revise "FEEDBACK"${at}`, "ask for changes"],
          ["resume", `--approve${at}`, "accept it as it is"],
        ];
  if (exitReason === "no_model" && raise) return [raise];
  const prompt: Suggestion[] = isInteractive ? [["resume", "", "read it and decide here"]] : [];
  return [...prompt, ...(raise ? [raise] : []), ...answer, ...decide, ...look];
}
