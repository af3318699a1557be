import { describeCheck, missedChecks } from "../evaluation/gate.js";
import type { Reading } from "../ledger/types.js";
import { describeCitation } from "../sources/locate.js";
import { describeOrigin } from "./claims.js";
import { firstPage } from "./first-page.js";
import { fenced, inline, list, section, table } from "./markdown-blocks.js";
import type { EvolutionReport, ReportedFeedback, ReportedRound } from "./report.js";
import type { ReportedChange } from "./report-changes.js";
import { figure, scoreRows } from "./score-rows.js";

/** The report in Markdown: one page for the author, then the history. */
export function reportMarkdown(report: EvolutionReport): string {
  const { gates, usage } = report;
  const located = ({ section, text }: EvolutionReport["removals"][number]): string => `${section}: ${text}`;
  const blocks = [
    `# Evolution report: ${inline(report.title)}`,
    ...firstPage(report),
    "---",
    section(
      "The run",
      list([
        `Run ${report.runId}, crew ${report.crew}, version ${report.version ?? "none"}`,
        ...(report.forkedFrom ? [`A fork of run ${report.forkedFrom.runId}`] : []),
        ...(report.models.length > 0 ? [`Model: ${report.models.join(", ")}`] : []),
        `Iterations: ${report.iterations}; model calls: ${usage.calls}; tokens: ${usage.inputTokens + usage.outputTokens}`,
        ...(gates.share === null
          ? []
          : [
              `Gates passed without a person: ${gates.passedWithoutPerson} of ${gates.total} (${Math.round(gates.share * 100)}%)`,
            ]),
        ...report.warnings,
      ]),
    ),
    section(report.judged ? "Scores" : "Scores (measured only)", scores(report)),
    section("The analyst's reading", list(readingLines(report.reading))),
    section("Other questions", list(report.otherQuestions.map(({ id, text }) => `${id}: ${text}`))),
    section("Sources read", list(report.sources)),
    section(
      "Claims",
      table(
        ["Line", "Claim", "Figure", "From"],
        report.claims.map((claim) => [String(claim.line), claim.text, claim.figure ?? "", describeOrigin(claim)]),
      ),
    ),
    section(
      "Sums checked by code",
      list(report.sums.map(({ formula, over = formula, result }) => `${over} = ${result}`)),
    ),
    section("Waived sections", list(report.waived)),
    section("Permitted removals", list(report.removals.map(located))),
    section("Facts found in no source", list(report.flagged.map(located))),
    section("Iteration history", ...history(report.history)),
    section(
      "Failed gates",
      list(
        report.failedGates.map((each) => {
          const faults = [...missedChecks(each).map(describeCheck), ...each.refusals.map(({ reason }) => reason)];
          return `Iteration ${each.iteration} of ${each.stage}, try ${each.attempt + 1}: ${faults.join("; ")}`;
        }),
      ),
    ),
    ...feedbackAndChanges(report),
    section(
      "Decisions",
      table(
        ["Iteration", "By", "Decision", "Reason"],
        report.decisions.map(({ iteration, by, decision, reason }) => [String(iteration), by, decision, reason]),
      ),
    ),
    section("Final text", report.text && fenced(report.text, "markdown")),
    section(
      "Versions",
      ...report.versions.flatMap(({ id, iteration, author, files }) =>
        Object.entries(files).map(
          ([path, text]) => `### ${inline(`${id}: ${path}, iteration ${iteration}, by ${author}`)}\n\n${fenced(text)}`,
        ),
      ),
    ),
  ];
  return `${blocks.filter(Boolean).join("\n\n")}\n`;
}

function scores(report: EvolutionReport): string {
  const rows = scoreRows(report);
  const proposes = rows.some(({ ifAccepted }) => ifAccepted !== undefined);
  return table(
    ["Metric", "Before", "After", ...(proposes ? ["If accepted"] : []), "Target"],
    rows.map(({ name, before, after, ifAccepted, target }) => [
      name,
      ...[before, after, ...(proposes ? [ifAccepted] : []), target].map(figure),
    ]),
  );
}

function readingLines(reading: Reading | null): string[] {
  if (!reading) return [];
  return [
    `Size: ${reading.size}`,
    ...reading.missing.map((text) => `Missing from the input: ${text}`),
    ...reading.against.map((each) => `Evidence against: ${describeCitation(each)}`),
    ...reading.warnings.map((text) => `From general knowledge, unverified: ${text}`),
  ];
}

function history(rounds: ReportedRound[]): string[] {
  const staged = new Set(rounds.map((round) => round.stage)).size > 1;
  const label = (round: ReportedRound): string => `${staged ? `${round.stage} ` : ""}${round.iteration}`;
  const rows = rounds.map((round) => {
    const votes = Object.values(round.votes);
    const outcome = [
      round.granted && "granted past the cap",
      round.rolledBackTo && `rolled back to ${round.rolledBackTo}`,
      round.exit,
    ];
    return [
      label(round),
      round.version,
      figure(round.scores.overall),
      String(round.changes),
      votes.length > 0 ? `${votes.filter((vote) => vote === "complete").length} of ${votes.length}` : "-",
      figure(round.convergence?.score),
      outcome.filter(Boolean).join(", "),
    ];
  });
  return [
    table(["Iteration", "Version", "Overall", "Changes", "Voted complete", "Convergence", "Outcome"], rows),
    table(
      ["Iteration", "Reviewer", "Vote", "Reason"],
      rounds.flatMap((round) =>
        round.ballots.map(({ reviewer, vote, reason }) => [label(round), reviewer, vote, reason]),
      ),
    ),
  ];
}

function feedbackAndChanges({ feedback, changes, level }: EvolutionReport): string[] {
  if (level !== "detailed") {
    const rows = feedback.map((item) => [
      item.id,
      item.from,
      item.priority,
      item.text,
      fate(item),
      item.changes.join(", "),
    ]);
    return [
      section("Feedback", table(["Id", "From", "Priority", "Feedback", "Status", "Changes"], rows)),
      section("Changes", list(changes.map(changeLine))),
    ];
  }
  const byId = new Map(changes.map((change) => [change.id, change]));
  const shownUnder = new Map<string, string>();
  const items = feedback.flatMap((item) => [
    `### ${inline(`${item.id}: ${item.text}`)}`,
    inline(`From ${item.from}, priority ${item.priority}, after iteration ${item.raisedIn}. ${fate(item)}.`),
    ...item.changes.flatMap((id) => {
      const [change, earlier] = [byId.get(id), shownUnder.get(id)];
      if (earlier) return [inline(`Change ${id} is shown under ${earlier}.`)];
      shownUnder.set(id, item.id);
      return change ? changeBlocks(change) : [];
    }),
  ]);
  const rest = changes.filter((change) => !shownUnder.has(change.id));
  return [
    section("Feedback", ...items),
    section(shownUnder.size > 0 ? "Other changes" : "Changes", ...rest.flatMap(changeBlocks)),
  ];
}

function fate({ status, addressedIn, refinedIn, declinedBecause, score }: ReportedFeedback): string {
  const parts = [
    status === "addressed" && `Addressed${addressedIn === undefined ? "" : ` in iteration ${addressedIn}`}`,
    status === "declined" && `Declined${declinedBecause ? `: ${declinedBecause}` : ""}`,
    status === "open" && "Open",
    refinedIn.length > 0 && `${status === "addressed" ? "refined" : "worked on"} in iteration ${refinedIn.join(", ")}`,
    score !== undefined && `scored ${score} of 1`,
  ];
  return parts.filter(Boolean).join("; ");
}

function changeLine({ id, iteration, kind, title, description, rationale, kept, rejected }: ReportedChange): string {
  const why = rationale ? ` Why: ${rationale}` : "";
  return `Change ${id}, iteration ${iteration}${kept ? "" : rejected ? " (rejected by a person)" : " (discarded)"}, ${kind} ${title}: ${description}${why}`;
}

function changeBlocks(change: ReportedChange): string[] {
  return [inline(changeLine(change)), change.diff ? fenced(change.diff, "diff") : ""];
}
