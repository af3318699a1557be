import { diffRun } from "../report/inspect.js";
import { plural } from "../report/plural.js";
import type { Pending, RunResult } from "../report/result.js";
import { figure } from "../report/score-rows.js";
import type { StoreOption } from "../run/options.js";
import { block, checkLine, colourDiff, paragraphs, wrap } from "./layout.js";
import { voteMark } from "./progress-lines.js";
import { questionBlocks, requestsBlock, scoresBlock } from "./summary.js";
import { printable, style } from "./terminal.js";

const PREVIEW_LINES = 30;

/** What changed since the person last looked, in colour. Empty for a first draft. */
export async function changedLines(
  { runId }: RunResult,
  pending: Pending,
  store: StoreOption["store"],
): Promise<string> {
  if (!pending.base || !pending.version) return "";
  const { text } = await diffRun(runId, { store, from: pending.base, to: pending.version, kind: "line" });
  return colourDiff(printable(text));
}

/** All that a person reads before deciding. The long parts come first, so that the rest stays on the screen. */
export function reviewSheet(result: RunResult, pending: Pending, diff: string): string {
  const questions = questionBlocks(pending.questions, 12);
  if (pending.reason === "questions") return paragraphs(banner("Before the writing"), wrap(pending.prompt), questions);
  const { convergence } = pending;
  const failures = pending.attempts.filter((attempt) => !attempt.passed);
  return paragraphs(
    banner(`Review of iteration ${result.iterations}`),
    diff ? preview("Diff", diff) : preview("Draft", result.text),
    block(
      "Changes",
      pending.changes.map(
        ({ title, description, rationale }) =>
          `${title}: ${description} ${style.dim(rationale && `Why: ${rationale}`)}`,
      ),
      12,
    ),
    scoresBlock(result),
    block(
      "Ballots",
      pending.ballots.map(({ reviewer, vote, reason }) => `${reviewer} ${voteMark(vote)}: ${reason}`),
    ),
    block("Missed thresholds", pending.missed.map(checkLine)),
    failures.length > 1 &&
      block(
        "Attempts at the gate",
        failures.map(
          ({ attempt, checks }) =>
            `${attempt + 1}. ${checks
              .filter((check) => check.passed === false)
              .map(checkLine)
              .join("; ")}`,
        ),
      ),
    block(
      "Open feedback",
      result.openFeedback.map(
        ({ priority, text, declinedBecause }) =>
          `${style.dim(priority)} ${text}${declinedBecause ? ` (The writer declined: ${declinedBecause})` : ""}`,
      ),
      6,
    ),
    questions,
    requestsBlock(result),
    [
      result.output && `The draft is in ${style.cyan(result.output)}.`,
      convergence && result.iterations > 1 && `Convergence is ${figure(convergence.score)} of 1.`,
      pending.reason !== "review" && wrap(result.message),
      pending.recommendation && wrap(`${style.bold("Recommended:")} ${pending.recommendation}`),
    ]
      .filter(Boolean)
      .join("\n"),
  );
}

function banner(title: string): string {
  return style.inverse(style.bold(` ${title} `));
}

function preview(title: string, text: string): string {
  if (!text) return "";
  const lines = text.trimEnd().split(/\r?\n/);
  const rest =
    lines.length > PREVIEW_LINES ? [style.dim(`… ${plural(lines.length - PREVIEW_LINES, "more line")}`)] : [];
  return [
    style.bold(title),
    ...[...lines.slice(0, PREVIEW_LINES), ...rest].map((line) => `${style.dim("│")} ${line}`),
  ].join("\n");
}
