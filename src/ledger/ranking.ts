/** One reviewer's order of the candidates. */
export interface RankedBallot {
  reviewer: string;
  /** Best first. Empty when the reviewer failed, and so abstained. */
  ranking: string[];
  vetoes: string[];
  reason: string;
}

/** A vote between candidates. */
export interface Ranking {
  tally: "borda" | "plurality";
  /** Null when a person must choose. */
  winner: string | null;
  /** How it was decided, or why it was not. */
  message: string;
  /** Those that share the most points, if several do. */
  tied: string[];
  /** Best first, and the vetoed last. */
  standings: { candidate: string; points: number; vetoedBy: string[] }[];
  ballots: RankedBallot[];
}

/** A vote in a run. Its candidates go by the ids of their versions. */
export interface StageRanking extends Ranking {
  stage: string;
  candidates: { version: string; author: string; text: string }[];
}

/** A stage's candidates while they are made, one after another. */
export interface Contest {
  /** Who makes each one that is still to come, the one under way first: an agent, or one of the crew's inputs. */
  queue: { agent?: string; input?: string }[];
  /** The version that each starts from, and the hash of the feedback and questions as they stood then. */
  base: string | null;
  notes: string;
  /** The index of the first version that any candidate made. */
  since: number;
  /** The candidates that have passed the gate. */
  passed: { version: string; author: string }[];
}
