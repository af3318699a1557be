import { type TallyRules, tallyRanking } from "../evaluation/tally-ranking.js";
import type { Ranking } from "../ledger/ranking.js";
import { type Candidate, orderFor, rank } from "./ranker.js";
import type { Speaker } from "./speaker.js";

export interface Vote {
  /** Earliest first. */
  candidates: readonly Candidate[];
  speakers: readonly Speaker[];
  /** The brief and the sources, quoted. */
  material: readonly string[];
  rules: TallyRules;
  /** Returns the reason for which the reviewer abstains, or throws. */
  onError(reviewer: string, error: unknown): string;
}

/** The panel ranks the candidates, blind and side by side, and code counts. */
export async function holdVote({ candidates, speakers, material, rules, onError }: Vote): Promise<Ranking> {
  const ballots = speakers.map(async (speaker, seat) => {
    const { name } = speaker;
    try {
      return await rank(speaker, material, orderFor(seat, candidates), rules.reviewers[name]?.veto ?? false);
    } catch (error) {
      return { reviewer: name, ranking: [], vetoes: [], reason: onError(name, error) };
    }
  });
  const names = candidates.map(({ name }) => name);
  return tallyRanking(names, await Promise.all(ballots), rules);
}
