import { fixableFeedback } from "../editing/sections/assign.js";
import type { Standing } from "../evaluation/exits.js";
import { missedTargets, steeringScores } from "../evaluation/scores.js";
import { isMajority, vetoesOf } from "../evaluation/vote.js";
import { openFeedback } from "../ledger/feedback.js";
import { openQuestions } from "../ledger/questions.js";
import type { Ballot, Ledger, Round } from "../ledger/types.js";
import { unansweredMusts } from "../ledger/unanswered-musts.js";
import { contenders } from "../ledger/versions.js";
import { editsWhole } from "../run/editing-mode.js";
import type { Examined } from "../run/examine.js";
import type { Session } from "../run/session.js";
import { capOf, stageOf } from "../run/subject.js";

/**
 * Whether a reviewer's `must` stands in the way. Only a panel of several can outvote one, and the writer's declining
 * it counts only once the panel has let the result go, and no ballot on this version holds it.
 */
function reviewersObject(ledger: Ledger, { carried }: Round, ballots: readonly Ballot[]): boolean {
  if (carried && ballots.length > 1) return false;
  const standing = ledger.feedback.some(
    ({ stage, source, priority, status }) =>
      stage === ledger.stage &&
      source === "agent" &&
      priority === "must" &&
      (status === "open" || (status === "declined" && !carried)),
  );
  const isHeld = ballots.some(({ feedback }) => feedback.some((item) => item.priority === "must" && !item.needsAnswer));
  return ballots.length > 0 && (standing || isHeld || unansweredMusts(ledger, ballots).length > 0);
}

/** Where the stage stands after a round, for the exits to judge. */
export async function standingOf(
  session: Session,
  ledger: Ledger,
  { version, subject, unfilled }: Examined,
  round: Round,
  ballots: readonly Ballot[],
): Promise<Standing> {
  const stage = stageOf(session, ledger);
  const passing = new Set(contenders(ledger).flatMap((each) => (each.gate?.passed ? each.id : [])));
  const before = ledger.rounds.slice(ledger.since.round, -1);
  const gatePassed = version.gate?.passed === true;
  const reviewed = ledger.rounds.slice(0, -1).some((each) => each.version === version.id);
  const unchanged = ledger.tried && gatePassed && reviewed;
  // The panel is content, and all that blocks is a section that waits for its answer.
  const content =
    (round.carried || missedTargets(stage, steeringScores(round)).length === 0) &&
    unfilled.length > 0 &&
    version.blockers?.length === unfilled.length;
  const awaitsConsent =
    !version.blockers?.length &&
    missedTargets(stage, round.scores).length > 0 &&
    missedTargets(stage, steeringScores(round)).length === 0;
  const whole = await editsWhole(session, ledger);
  const open = openFeedback(ledger).filter((item) => !item.declinedBecause);
  // A whole revision can act on feedback for a section that also holds a question.
  const fixable = whole ? open.filter(({ priority }) => priority !== "could") : fixableFeedback(stage, ledger, subject);
  const idle = unchanged || content || awaitsConsent || fixable.length === 0;
  const forAuthor = ballots.filter((ballot) => ballot.needsAuthor).map((ballot) => ballot.reviewer);
  const isSettling = whole && ledger.iteration > 1 && !open.some(({ priority }) => priority === "must");
  return {
    stage,
    iteration: ledger.iteration,
    cap: capOf(session, ledger),
    scores: round.scores,
    scoresIfAccepted: round.scoresIfAccepted,
    earlier: before.flatMap((each) => (passing.has(each.version) ? (steeringScores(each).overall ?? []) : [])),
    gatePassed,
    blocked:
      Boolean(version.blockers?.length) ||
      // The input came with comments, which the writer has yet to see.
      (ledger.iteration === 0 && open.some(({ source }) => source === "user")) ||
      vetoesOf(stage.panel, round.votes).length > 0 ||
      reviewersObject(ledger, round, ballots),
    carried: round.carried,
    unchanged,
    needsAuthor: ledger.tried && gatePassed && isMajority(stage.panel, forAuthor),
    minGain: isSettling ? stage.minGain : undefined,
    stuck: idle && gatePassed && openQuestions(ledger, subject.sections).length > 0,
  };
}
