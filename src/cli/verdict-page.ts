import { plural } from "../report/plural.js";
import type { ReviewFault, ReviewResult } from "../report/result.js";
import { describeCitation } from "../sources/locate.js";
import { block, paragraphs, usageLine, wrap } from "./layout.js";
import { voteMark } from "./progress-lines.js";
import { style } from "./terminal.js";

const TITLES: Record<ReviewFault["kind"], string> = {
  conflict: "Conflicts",
  sum: "Sums that do not add up",
  impossible: "What cannot be true",
  unsupported: "Claims with no support",
};

/** What `quorate review` prints. */
export function verdictPage(result: ReviewResult): string {
  const { file, ready, ballots, faults, scores } = result;
  const at = (line: number): string => style.dim(`line ${line}:`);
  const describe = ({ line, quote, why, against }: ReviewFault): string =>
    `${at(line)} ${why} “${quote}”${against ? ` against ${describeCitation(against)}` : ""}`;
  const votes = `${ballots.filter(({ vote }) => vote === "complete").length} of ${ballots.length} would let it go to its readers`;
  const overall = typeof scores.overall === "number" ? ` Overall ${scores.overall}.` : "";
  return paragraphs(
    wrap(
      `${style.bold(file)} is ${ready ? style.green("ready") : style.red("not ready")}: ${votes}, and it has ${plural(faults.length, "fault")} of fact.${overall}`,
    ),
    ...Object.entries(TITLES).map(([kind, title]) =>
      block(title, faults.filter((each) => each.kind === kind).map(describe)),
    ),
    block(
      "Why it might be turned down",
      result.objections.map((text, index) => `${index + 1}. ${text}`),
    ),
    block("Evidence against it", result.against.map(describeCitation)),
    block(
      "Votes",
      ballots.map(({ reviewer, vote, reason }) => `${reviewer} ${voteMark(vote)}: ${reason}`),
    ),
    block(
      "Questions",
      result.questions.map(({ line, text }) => `${at(line)} ${text}`),
    ),
    block("Sources read", result.sources, 12),
    block(style.yellow("Warnings"), result.warnings),
    style.dim(usageLine(result.usage)),
  );
}
