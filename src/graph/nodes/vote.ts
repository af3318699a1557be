import { fixableFeedback } from "../../editing/sections/assign.js";
import { bestVersion } from "../../evaluation/best-version.js";
import { checklistOf } from "../../evaluation/checklist.js";
import { convergenceOf } from "../../evaluation/convergence.js";
import { findExit, type Standing } from "../../evaluation/exits.js";
import { computeScores, missedTargets } from "../../evaluation/scores.js";
import { carries } from "../../evaluation/vote.js";
import { applyRulings, confirm, openFeedback, raise } from "../../ledger/feedback.js";
import { ask, openQuestions } from "../../ledger/questions.js";
import { addSources } from "../../ledger/sources.js";
import type { Ballot, Ledger, Round } from "../../ledger/types.js";
import { contenders, lineage } from "../../ledger/versions.js";
import { type Examined, examine, recordFindings } from "../../run/examine.js";
import type { Session } from "../../run/session.js";
import { capOf, stageOf } from "../../run/subject.js";
import { askForReview, askOpeningQuestions, conclude, isPausing, returnIfBetter } from "../conclude.js";
import type { NodeOutcome } from "../routes.js";

/** Tallies the ballots, given by hash, then exits, pauses or starts another iteration. */
export async function voteNode(
  session: Session,
  ledger: Ledger,
  cast: readonly string[],
): Promise<NodeOutcome<"vote">> {
  const stage = stageOf(session, ledger);
  const examined = await examine(session, ledger);
  const { version } = examined;
  const { iteration, tried } = ledger;
  if (cast.length > 0) version.ballots = [...cast];
  const ballots = await Promise.all((version.ballots ?? []).map((hash) => session.get<Ballot>(hash)));
  if (cast.length > 0) recordBallots(session, ledger, examined, ballots);
  else if (ballots.length === 0) confirmUnreviewed(session, ledger, examined);
  await recordFindings(session, ledger, examined);

  const round = closeRound(session, ledger, examined, ballots);
  const pausing = isPausing(session, ledger);
  const exit = findExit({
    ...standingOf(session, ledger, examined, round),
    convergence: pausing ? undefined : round.convergence?.score,
  });
  const converged = (round.convergence?.score ?? 0) >= (stage.exits.convergence?.threshold ?? 2);
  if (converged) session.emit("convergence:detected", { score: round.convergence?.score ?? 0, iterations: iteration });
  ledger.tried = false;

  const waitsAnyway = pausing && iteration > 0 && exit?.reason === "no_improvement" && !stage.exits.no_improvement;
  if (exit && !waitsAnyway) {
    round.exit = exit.reason;
    return conclude(session, ledger, exit);
  }
  await returnIfBetter(session, ledger, bestVersion(contenders(ledger)));
  if (pausing && (tried || iteration > 0)) {
    const advice = converged ? `The work has converged, at ${round.convergence?.score}: approve it.` : undefined;
    return askForReview(session, ledger, advice);
  }
  return iteration === 0 && askOpeningQuestions(session, ledger) ? "escalate" : "iterate";
}

function recordBallots(
  session: Session,
  ledger: Ledger,
  { version, subject, measures }: Examined,
  ballots: Ballot[],
): void {
  const stage = stageOf(session, ledger);
  const { linking, feedbackScores } = session.crew.definition.tracking;
  version.scores = computeScores(stage, measures, { items: checklistOf(stage, subject.required), ballots });
  version.judged = true;
  applyRulings(ledger, ballots, version);
  const changes = lineage(ledger, version.id).flatMap((each) =>
    each.iteration === ledger.iteration ? each.changes : [],
  );
  for (const { feedback, score, section } of linking ? ballots.flatMap((ballot) => ballot.rulings) : []) {
    // Where the writer named no feedback, the reviewer's ruling gives the link.
    const place = section ?? ledger.feedback.find((item) => item.id === feedback)?.section;
    const linked = changes.some((change) => change.feedback.includes(feedback));
    if (score > 0 && !linked) changes.find((change) => change.section === place)?.feedback.push(feedback);
  }
  if (!feedbackScores) for (const item of ledger.feedback) item.score = undefined;
  for (const { reviewer, feedback, sources = [] } of ballots) {
    addSources(ledger, sources);
    for (const { needsAnswer, ...item } of feedback) {
      if (needsAnswer) ask(ledger, { kind: "question", text: item.text, section: item.section, marked: false });
      else raise(ledger, { ...item, source: "agent", from: reviewer });
    }
  }
}

/** With no panel to confirm it, feedback stands addressed once a change has been made for it. */
function confirmUnreviewed(session: Session, ledger: Ledger, { version }: Examined): void {
  const { linking } = session.crew.definition.tracking;
  const versions = lineage(ledger, version.id);
  for (const item of openFeedback(ledger).filter((each) => each.source !== "automated")) {
    // Without links, a change to its section stands for one.
    const worked = versions.some(({ iteration, changes }) =>
      changes.some(({ feedback, section }) =>
        linking
          ? feedback.includes(item.id)
          : section === item.section && item.triedIn.includes(iteration) && !item.declinedBecause,
      ),
    );
    if (worked) confirm(item, version, ledger.iteration);
  }
}

function closeRound(session: Session, ledger: Ledger, { version }: Examined, ballots: Ballot[]): Round {
  const stage = stageOf(session, ledger);
  const { stage: name, iteration } = ledger;
  const made = lineage(ledger, version.id).filter((each) => each.iteration === iteration);
  const changes = new Set(made.flatMap((each) => each.changes.map((change) => change.section))).size;
  const votes = Object.fromEntries(ballots.map((ballot) => [ballot.reviewer, ballot.vote]));
  const scores = version.scores ?? {};
  const round: Round = {
    stage: name,
    iteration,
    version: version.id,
    scores,
    changes,
    votes,
    carried: carries(stage.panel, votes),
  };
  if (iteration > capOf(session, ledger) - ledger.granted) round.granted = true;
  ledger.rounds.push(round);
  if (stage.exits.convergence && iteration > 0) {
    const counts = new Map(
      ledger.rounds
        .filter((each) => each.stage === name && each.iteration > 0)
        .map((each) => [each.iteration, each.changes]),
    );
    const feedback = ledger.feedback.filter((item) => item.stage === name);
    round.convergence = convergenceOf(feedback, [...counts.values()], stage.exits.convergence.signals);
  }
  session.emit("vote", { stage: name, iteration, votes, carried: round.carried, scores });
  if (ledger.tried) session.emit("iteration:complete", { stage: name, iteration, versionId: version.id, changes });
  return round;
}

function standingOf(
  session: Session,
  ledger: Ledger,
  { version, subject, unfilled }: Examined,
  round: Round,
): Standing {
  const stage = stageOf(session, ledger);
  const passing = new Set(contenders(ledger).flatMap((each) => (each.gate?.passed ? each.id : [])));
  const before = ledger.rounds.slice(ledger.since.round, -1);
  const gatePassed = version.gate?.passed === true;
  const reviewed = ledger.rounds.slice(0, -1).some((each) => each.version === version.id);
  const unchanged = ledger.tried && gatePassed && reviewed;
  // The panel is content, and all that blocks is a section that waits for its answer.
  const content =
    (round.carried || missedTargets(stage, round.scores).length === 0) &&
    unfilled.length > 0 &&
    version.blockers?.length === unfilled.length;
  const idle = unchanged || content || fixableFeedback(stage, ledger, subject).length === 0;
  return {
    stage,
    iteration: ledger.iteration,
    cap: capOf(session, ledger),
    scores: round.scores,
    earlier: before.flatMap((each) => (passing.has(each.version) ? (each.scores.overall ?? []) : [])),
    gatePassed,
    blocked: Boolean(version.blockers?.length),
    carried: round.carried,
    unchanged,
    stuck: idle && gatePassed && openQuestions(ledger, subject.sections).length > 0,
  };
}
