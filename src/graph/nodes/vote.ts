import { bestVersion } from "../../evaluation/best-version.js";
import { findExit } from "../../evaluation/exits.js";
import type { Ballot, Ledger } from "../../ledger/types.js";
import { contenders } from "../../ledger/versions.js";
import { examine, recordFindings } from "../../run/examine.js";
import type { Session } from "../../run/session.js";
import { stageOf } from "../../run/subject.js";
import { askForReview, askOpeningQuestions, conclude, isPausing, returnIfBetter } from "../conclude.js";
import type { NodeOutcome } from "../routes.js";
import { standingOf } from "../standing.js";
import { closeRound, confirmUnreviewed, recordBallots } from "../tally.js";
import { voteBetween } from "../vote-between.js";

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
    ...(await standingOf(session, ledger, examined, round, ballots)),
    convergence: pausing ? undefined : round.convergence?.score,
  });
  const converged = (round.convergence?.score ?? 0) >= (stage.exits.convergence?.threshold ?? 2);
  if (converged) session.emit("convergence:detected", { score: round.convergence?.score ?? 0, iterations: iteration });
  ledger.tried = false;

  if (tried && exit?.action !== "accept") await voteBetween(session, ledger, examined, round);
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
