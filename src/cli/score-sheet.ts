import { join } from "node:path";
import { type Annotation, workflowCommand } from "../ci/github.js";
import type { Verdict } from "../ci/verdict.js";
import type { Stage } from "../crew/schema.js";
import { gradedFigures } from "../report/grades.js";
import { figure, scoreRows } from "../report/score-rows.js";
import { block, checkLine, oneLine, paragraphs, scoreTable, wrap } from "./layout.js";
import { voteMark } from "./progress-lines.js";
import { style } from "./terminal.js";

/** `main` is the main file of a folder. */
export function scoreSheet(result: Verdict, main: string | undefined, bands: Stage["bands"] = {}): string {
  const { file, passed, checks, baseline, failures = [] } = result;
  const lines = findingsOf(result).map(({ file: inner, line, message }) =>
    wrap(`  ${style.dim(`${placeOf(file, main, inner)}:${line}:`)} ${oneLine(message)}`, 4),
  );
  return paragraphs(
    `${style.bold(file)} ${(passed ? style.green : style.red)(outcomeOf(result))} (${result.crew})`,
    scoreTable(scoreRows({ ...result, initialScores: baseline?.scores })),
    block("Figures", gradedFigures(result.measures, bands)),
    block("Why", failures),
    block("Gate", checks.filter((check) => !check.passed).map(checkLine)),
    block(
      "Ballots",
      result.ballots.map(({ reviewer, vote, reason }) => `${reviewer} ${voteMark(vote)}: ${reason}`),
    ),
    lines.length > 0 && [style.bold(baseline?.scores ? "New findings" : "Findings"), ...lines].join("\n"),
    block(style.yellow("Warnings"), result.warnings),
  );
}

/** Only a file that fails has errors. Its verdict comes first, since GitHub shows ten annotations of each level. */
export function githubSheet(result: Verdict, main: string | undefined): string {
  const { file, passed, scores, targets, checks, warnings } = result;
  const reasons = result.failures ?? [
    ...checks.filter((check) => check.passed === false && !check.advisory).map(checkLine),
    ...Object.entries(targets)
      .filter(([name, target]) => (scores[name] ?? target) < target)
      .map(([name, target]) => `${name} is ${figure(scores[name])}, below its target of ${target}.`),
  ];
  const whole = { file: placeOf(file, main), title: `quorate ${result.crew}` };
  const summary = `${file} ${outcomeOf(result)}: overall ${figure(scores.overall)}.`;
  const annotations: Annotation[] = [
    { ...whole, level: passed ? "notice" : "error", message: [summary, ...(passed ? [] : reasons)].join("\n") },
    ...findingsOf(result).map(
      ({ file: inner, line, measure, message, priority }): Annotation => ({
        level: priority === "must" && !passed ? "error" : priority === "could" ? "notice" : "warning",
        file: placeOf(file, main, inner),
        line,
        title: measure,
        message,
      }),
    ),
    ...warnings.map((message): Annotation => ({ ...whole, level: "warning", message })),
  ];
  return annotations.map(workflowCommand).join("\n");
}

function outcomeOf({ passed, baseline }: Verdict): string {
  if (baseline?.scores) return `is ${passed ? "no worse" : "worse"} than at ${baseline.ref}`;
  return `${baseline ? `is new since ${baseline.ref}, and ` : ""}${passed ? "passes" : "does not pass"}`;
}

function findingsOf({ baseline, findings }: Verdict): Verdict["findings"] {
  return baseline?.newFindings ?? findings;
}

function placeOf(file: string, main: string | undefined, inner = main): string {
  return main && inner ? join(file.endsWith(main) ? file.slice(0, -main.length) : file, inner) : file;
}
