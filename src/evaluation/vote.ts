import type { Stage } from "../crew/schema.js";
import type { Ballot } from "../ledger/types.js";

/** Whether the motion "it is complete" carries. Shares are of the whole panel, so an abstention never helps it. */
export function carries(panel: Stage["panel"], votes: Record<string, Ballot["vote"]>): boolean {
  const seats = Object.entries(panel.reviewers).map(([name, seat]) => ({ ...seat, vote: votes[name] ?? "abstain" }));
  const weigh = (some: typeof seats): number => some.reduce((sum, seat) => sum + seat.weight, 0);
  const ayes = seats.filter((seat) => seat.vote === "complete");
  if (weigh(ayes) === 0) return false;
  if (seats.filter((seat) => seat.vote !== "abstain").length < panel.quorum) return false;
  if (seats.some((seat) => seat.veto && seat.vote !== "complete")) return false;
  if (panel.rule === "unanimous") return ayes.length === seats.length;
  const share = weigh(ayes) / weigh(seats);
  return panel.rule === "majority" ? share > 0.5 + 1e-9 : share >= panel.rule - 1e-9;
}
