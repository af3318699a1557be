import { plural } from "../report/plural.js";
import { figure } from "../report/score-rows.js";
import type { RunEvent } from "../run/events.js";
import { block, checkLine, oneLine, scoreLine, wrap } from "./layout.js";
import { style } from "./terminal.js";

const FINDINGS_SHOWN = 8;

export function voteMark(vote: string): string {
  return (vote === "complete" ? style.green : vote === "continue" ? style.yellow : style.red)(vote);
}

/** What an event leaves on the screen or in a log; nothing for one that only moves the live display. */
export function progressLines(event: RunEvent, staged: boolean): string {
  const step = (...lines: string[]): string => lines.flatMap((line) => (line ? [wrap(`  ${line}`, 4)] : [])).join("\n");
  switch (event.type) {
    case "run:start":
      return style.dim(`${event.resumed ? "Resuming" : "Run"} ${event.runId}, crew ${event.crew}`);
    case "findings": {
      const found = event.findings.map(
        ({ file, line, message }) => `${file ? `${file}:` : "line "}${line}: ${message}`,
      );
      const scores = scoreLine(event.scores);
      return [scores && wrap(`Measured ${scores}`, 2), block("Findings", found, FINDINGS_SHOWN)]
        .filter(Boolean)
        .join("\n");
    }
    case "model:ready":
      return wrap(`Model ${event.model}${event.estimate ? `: ${event.estimate}` : ""}`, 2);
    case "model:notice":
      return event.progress ? "" : wrap(style.yellow(event.message), 2);
    case "model:error":
      return step(`${style.red(`${event.agent} failed`)}: ${oneLine(event.message)}`);
    case "iteration:start":
      return style.bold(
        `${staged ? `Stage ${event.stage}, iteration` : "Iteration"} ${event.iteration} of ${event.cap}`,
      );
    case "edit:plan": {
      const target = event.target === null ? "" : `, target ${figure(event.target)}`;
      const score = event.score === null ? "" : ` (last score ${figure(event.score)}${target})`;
      const kept = event.kept > 0 ? `; keeping ${plural(event.kept, "section")}` : "";
      return event.redo.length > 0 ? step(`redoing ${oneLine(event.redo.join(", "), 300)}${kept}${score}`) : "";
    }
    case "tool:call":
      return step(`${event.agent} used ${event.tool}${event.error ? `: ${style.red(oneLine(event.error))}` : ""}`);
    case "gate": {
      const refusals = event.refusals.map(
        ({ section, reason }) => `${style.yellow("edit refused")} in ${section}: ${oneLine(reason, 200)}`,
      );
      const missed = event.checks
        .filter((check) => check.passed === false)
        .map(checkLine)
        .join("; ");
      const gate = event.version ? "gate" : `${event.agent}'s gate`;
      const verdict = event.passed ? style.green(`${gate} passed`) : style.yellow(`${gate} failed`);
      const retry =
        event.next === "retry" ? `retry ${event.attempt + 1}: ${event.strategies.join(", ") || "same task"}` : "";
      return step(...refusals, event.checks.length > 0 ? `${verdict}${missed && `: ${missed}`}` : "", retry);
    }
    case "ballot":
      return step(
        `${event.reviewer} votes ${voteMark(event.vote)}${event.reason && `: ${style.dim(oneLine(event.reason, 200))}`}`,
      );
    case "vote": {
      const votes = Object.values(event.votes);
      const tally = `${votes.filter((vote) => vote === "complete").length} of ${votes.length} vote complete`;
      return step(
        votes.length > 1 ? `${tally}: ${event.carried ? "carried" : "not carried"}` : "",
        scoreLine(event.scores),
      );
    }
    case "ranking":
      return step(`candidates: ${event.message}`);
    case "rollback":
      return step(`${style.yellow("rolled back")} from ${event.from} to ${event.to}: ${event.reason}`);
    case "convergence:detected":
      return step(`converged at ${figure(event.score)} after ${plural(event.iterations, "iteration")}`);
    case "exit":
      return step(`${event.reason}: ${oneLine(event.message, 160)}`);
    default:
      return "";
  }
}
