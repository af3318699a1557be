import { checklistOf } from "../evaluation/checklist.js";
import { convergenceOf } from "../evaluation/convergence.js";
import { carries } from "../evaluation/vote.js";
import { applyRulings, confirm, openFeedback, raise } from "../ledger/feedback.js";
import { ask } from "../ledger/questions.js";
import { addSources } from "../ledger/sources.js";
import type { Ballot, Ledger, Round } from "../ledger/types.js";
import { lineage } from "../ledger/versions.js";
import type { Examined } from "../run/examine.js";
import { recordScores } from "../run/examine.js";
import type { Session } from "../run/session.js";
import { capOf, stageOf } from "../run/subject.js";

/** Enters the panel's rulings, feedback and questions, and scores the version. */
export function recordBallots(session: Session, ledger: Ledger, examined: Examined, ballots: Ballot[]): void {
  const { version, subject } = examined;
  const stage = stageOf(session, ledger);
  const { linking, feedbackScores } = session.crew.definition.tracking;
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
  const faulted = openFeedback(ledger).flatMap(({ priority, metric }) =>
    priority === "must" && metric ? [metric] : [],
  );
  recordScores(stage, examined, { items: checklistOf(stage, subject.required), ballots, faulted });
}

/** With no panel to confirm it, feedback stands addressed once a change has been made for it. */
export function confirmUnreviewed(session: Session, ledger: Ledger, { version }: Examined): void {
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

export function closeRound(session: Session, ledger: Ledger, { version }: Examined, ballots: Ballot[]): Round {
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
    scoresIfAccepted: version.scoresIfAccepted,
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
