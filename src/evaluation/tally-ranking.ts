import type { Stage } from "../crew/schema.js";
import type { RankedBallot, Ranking } from "../ledger/ranking.js";

export interface TallyRules extends Pick<Stage["panel"], "reviewers" | "quorum"> {
  tally: Ranking["tally"];
  tie: "earlier" | "ask";
}

/**
 * Counts ranked ballots. `candidates` are given earliest first. The vetoed are struck from every ballot before the
 * count, so a vote for one passes to that reviewer's next choice.
 */
export function tallyRanking(candidates: readonly string[], ballots: RankedBallot[], rules: TallyRules): Ranking {
  const { reviewers, tally } = rules;
  const vetoersOf = (candidate: string): string[] =>
    ballots.flatMap(({ reviewer, vetoes }) =>
      reviewers[reviewer]?.veto && vetoes.includes(candidate) ? reviewer : [],
    );
  const standing = candidates.filter((candidate) => vetoersOf(candidate).length === 0);
  const pointsFrom = ({ reviewer, ranking }: RankedBallot, candidate: string): number => {
    const place = ranking.filter((each) => standing.includes(each)).indexOf(candidate);
    if (place < 0) return 0;
    return (reviewers[reviewer]?.weight ?? 0) * (tally === "borda" ? standing.length - 1 - place : Number(place === 0));
  };
  const standings = candidates
    .map((candidate) => ({
      candidate,
      // Rounded, so that weights of 0.1 and 0.2 tie with one of 0.3.
      points: Number(ballots.reduce((sum, ballot) => sum + pointsFrom(ballot, candidate), 0).toFixed(9)),
      vetoedBy: vetoersOf(candidate),
    }))
    .sort((a, b) => Math.sign(a.vetoedBy.length) - Math.sign(b.vetoedBy.length) || b.points - a.points);
  const result = (winner: string | null, message: string, tied: string[] = []): Ranking => ({
    tally,
    winner,
    message,
    tied,
    standings,
    ballots,
  });

  const voters = ballots.filter(({ ranking }) => ranking.length > 0).map(({ reviewer }) => reviewer);
  const quorum = Math.max(rules.quorum, 1);
  if (voters.length < quorum) return result(null, `There is no quorum: ${voters.length} voted, and ${quorum} must.`);
  const silent = Object.keys(reviewers).find((name) => reviewers[name]?.veto && !voters.includes(name));
  if (silent) return result(null, `Nothing is chosen, since ${silent} has a veto and did not vote.`);
  const [first, ...rest] = standings.filter(({ vetoedBy }) => vetoedBy.length === 0);
  if (!first) return result(null, "Every candidate was vetoed.");
  const { candidate, points } = first;
  if (rest.length === 0) return result(candidate, `${candidate} is the only candidate left.`);
  const tied = [first, ...rest].filter((each) => each.points === points).map((each) => each.candidate);
  const method = tally === "borda" ? "Borda count" : "plurality";
  if (tied.length === 1) return result(candidate, `${candidate} wins by ${method}, ${points} to ${rest[0]?.points}.`);
  const tie = `${tied.join(" and ")} tie at ${points} by ${method}`;
  return rules.tie === "ask" ? result(null, `${tie}.`, tied) : result(candidate, `${tie}, and the earlier wins.`, tied);
}
