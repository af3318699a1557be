import type { Status } from "../ledger/types.js";
import { describeAttempt } from "../report/describe-attempt.js";
import { describeRequest } from "../report/describe-request.js";
import { describeProposal } from "../report/for-the-author.js";
import { plural } from "../report/plural.js";
import type { OpenQuestion, RunResult } from "../report/result.js";
import { scoreRows } from "../report/score-rows.js";
import { describeConflict } from "../sources/conflicts.js";
import { block, checkLine, duration, paragraphs, scoreTable, usageLine, wrap } from "./layout.js";
import { commandLine, nextCommands } from "./next-commands.js";
import { printable, style } from "./terminal.js";

const QUESTIONS_SHOWN = 12;

/** What `--json` prints: the text is in the output file, or from `show --text`. */
export function withoutText({ text: _, ...rest }: RunResult): Omit<RunResult, "text"> {
  return rest;
}

export function statusMark(status: Status, text: string = status): string {
  if (status === "accepted") return style.green(text);
  return status === "failed" || status === "rejected" ? style.red(text) : style.yellow(text);
}

export function questionLine(question: OpenQuestion): string {
  return `${style.cyan(question.id)} ${question.kind === "proposal" ? describeProposal(question) : question.text}`;
}

export function questionBlocks(questions: readonly OpenQuestion[], most?: number): string {
  const lines = (kind: OpenQuestion["kind"]): string[] =>
    questions.filter((each) => each.kind === kind).map(questionLine);
  return paragraphs(block("Open questions", lines("question"), most), block("Proposals", lines("proposal"), most));
}

export function requestsBlock({ requests }: RunResult): string {
  return block("Your requests", requests.map(describeRequest));
}

export function scoresBlock(result: RunResult): string {
  const rows = scoreTable(scoreRows(result));
  return rows && `${style.bold(result.judged ? "Scores" : "Scores, measured by code only")}\n${rows}`;
}

/** How a run stands. `gone` is for one that is no longer stored; `whole` cuts no list short. */
export function summary(raw: RunResult, options: { store?: string; gone?: boolean; whole?: boolean } = {}): string {
  const result = printable(raw);
  const { status, exitReason, pending } = result;
  const title = statusMark(status, status.charAt(0).toUpperCase() + status.slice(1));
  const spend = [plural(result.iterations, "iteration"), usageLine(result.usage), duration(result.elapsedMs)];
  const changes = (pending?.changes ?? []).map(
    ({ id, title, description }) => `${style.cyan(id)} ${title}: ${description}`,
  );
  const most = options.whole ? undefined : QUESTIONS_SHOWN;
  return paragraphs(
    [
      wrap(`${style.bold(title)}${exitReason ? ` (${exitReason})` : ""}. ${result.message}`),
      wrap(style.dim(`Run ${result.runId} of ${result.crew} on ${result.title}: ${spend.join(", ")}`)),
    ].join("\n"),
    block(style.red("Conflicts"), result.conflicts.map(describeConflict)),
    scoresBlock(result),
    block("Missed thresholds", (pending?.missed ?? []).map(checkLine)),
    pending?.reason === "gate_escalation" &&
      block(
        "Attempts at the gate",
        pending.attempts.map(describeAttempt).filter((text) => !changes.some((change) => change.endsWith(text))),
      ),
    (options.whole || status === "waiting") && block("Changes to review", changes, most),
    block(
      "Why it might be turned down",
      result.objections.map((text, index) => `${index + 1}. ${text}`),
    ),
    block("Reservations", result.reservations),
    block("Waived sections", result.waived),
    questionBlocks(result.questions, most),
    requestsBlock(result),
    block(style.yellow("Warnings"), result.warnings),
    block("Sources read", result.sources, most),
    block("Files", result.files, most),
    most !== undefined &&
      ["question", "proposal"].some((kind) => result.questions.filter((each) => each.kind === kind).length > most) &&
      style.dim(`All the questions: ${commandLine(`show ${result.runId}`, options.store)}`),
    pending?.recommendation && wrap(`${style.bold("Recommended:")} ${pending.recommendation}`),
    status === "waiting" &&
      pending?.reason === "needs_input" &&
      wrap(style.dim("To get the top questions before any writing, start a run with --pause.")),
    options.gone
      ? style.dim("This run was not kept, so it cannot be resumed or inspected.")
      : nextCommands(result, options.store),
  );
}
