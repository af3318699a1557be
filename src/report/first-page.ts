import { describeConflict } from "../sources/conflicts.js";
import { describeRequest } from "./describe-request.js";
import { describeProposal } from "./for-the-author.js";
import { inline, list, section } from "./markdown-blocks.js";
import { plural } from "./plural.js";
import type { EvolutionReport } from "./report.js";
import type { ReportedChange } from "./report-changes.js";
import type { OpenQuestion } from "./result.js";
import { figure } from "./score-rows.js";

const MOST_CHANGES = 8;

/** What the author needs from a run, ranked and cut to a page. The history under it has the rest. */
export function firstPage(report: EvolutionReport): string[] {
  const { status, exitReason, message, reading, questions } = report;
  const ofKind = (kind: OpenQuestion["kind"]): OpenQuestion[] => questions.filter((each) => each.kind === kind);
  return [
    section(
      "Result",
      `**${status}**${exitReason ? ` (\`${exitReason}\`)` : ""}. ${inline(message)} ${overallLine(report)}`.trim(),
      list(reading ? [`Reader: ${reading.reader}`, `Decision: ${reading.decision}`] : []),
    ),
    section("Conflicts", list(report.conflicts.map(describeConflict))),
    section("Why it might be turned down", list(report.objections)),
    section("Reservations", list(report.reservations)),
    section("Open questions", list(ofKind("question").map(({ id, text }) => `${id}: ${text}`))),
    section("Proposals", list(ofKind("proposal").map((each) => `${each.id}: ${describeProposal(each)}`))),
    section("What changed", list(mainChanges(report))),
    section("Your requests", list(report.requests.map(describeRequest))),
  ];
}

function overallLine({ scores, scoresIfAccepted, initialScores }: EvolutionReport): string {
  if (typeof scores.overall !== "number") return "";
  const before = typeof initialScores?.overall === "number" ? `from ${initialScores.overall} to ` : "";
  const accepted =
    scoresIfAccepted.overall === scores.overall
      ? ""
      : `, and ${figure(scoresIfAccepted.overall)} if the proposals are accepted`;
  return `Overall: ${before}${scores.overall}${accepted}.`;
}

/** Each section's first change, the author's requests and new sections before the rest. */
function mainChanges({ changes, requests }: EvolutionReport): string[] {
  const first = new Map(
    changes
      .filter(({ kept }) => kept)
      .toReversed()
      .map((change) => [change.section, change]),
  );
  const weight = ({ feedback, kind }: ReportedChange): number =>
    2 * Number(requests.some(({ id }) => feedback.includes(id))) + Number(kind !== "modified");
  const ranked = changes.filter((change) => first.get(change.section) === change).sort((a, b) => weight(b) - weight(a));
  const rest = ranked.length - MOST_CHANGES;
  return [
    ...ranked.slice(0, MOST_CHANGES).map(({ title, description }) => `${title}: ${description}`),
    ...(rest > 0 ? [`${plural(rest, "more section")}, listed below.`] : []),
  ];
}
