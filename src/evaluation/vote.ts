import type { Stage } from "../crew/schema.js";
import type { Ballot } from "../ledger/types.js";

/** Whether the motion "it is complete" carries. Shares are of the whole panel, so an abstention never helps it. */
export function carries(panel: Stage["panel"], votes: Record<string, Ballot["vote"]>): boolean {
  const seats = Object.entries(panel.reviewers).map(([name, seat]) => ({ ...seat, vote: votes[name] ?? "abstain" }));
  const weigh = (some: typeof seats): number => some.reduce((sum, seat) => sum + seat.weight, 0);
  const ayes = seats.filter((seat) => seat.vote === "complete");
  if (weigh(ayes) === 0) return false;
  if (seats.filter((seat) => seat.vote !== "abstain").length < panel.quorum) return false;
  if (vetoesOf(panel, votes).length > 0) return false;
  if (panel.rule === "unanimous") return ayes.length === seats.length;
  const share = weigh(ayes) / weigh(seats);
  return panel.rule === "majority" ? share > 0.5 + 1e-9 : share >= panel.rule - 1e-9;
}

/** The reviewers whose veto stands: each that has one, and did not vote `complete`. */
export function vetoesOf(panel: Stage["panel"], votes: Record<string, Ballot["vote"]>): string[] {
  return Object.keys(panel.reviewers).filter((name) => panel.reviewers[name]?.veto && votes[name] !== "complete");
}

/** Whether these reviewers hold more than half of the whole panel's weight. */
export function isMajority({ reviewers }: Stage["panel"], names: readonly string[]): boolean {
  const weigh = (some: readonly string[]): number =>
    some.reduce((sum, name) => sum + (reviewers[name]?.weight ?? 0), 0);
  return weigh(names) * 2 > weigh(Object.keys(reviewers)) + 1e-9;
}
