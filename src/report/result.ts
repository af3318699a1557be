import type { Priority } from "../crew/crew.js";
import type { StageRanking } from "../ledger/ranking.js";
import type {
  Attempt,
  Ballot,
  Change,
  Check,
  Citation,
  Conflict,
  Convergence,
  ExitReason,
  Pause,
  Scores,
  Status,
} from "../ledger/types.js";
import type { Usage } from "../models/types.js";

export interface OpenQuestion {
  id: string;
  kind: "question" | "proposal";
  text: string;
  section: string | null;
  /** For a proposal: the sentence that holds it, or the block that it covers. For a question that several rows ask: its row. */
  passage?: string;
}

/** Something that a person asked for, and what became of it. */
export interface AuthorRequest {
  id: string;
  text: string;
  outcome: "done" | "declined" | "not_met";
  reason: string;
}

/** A figure or statement in the result, and where it came from. */
export interface Claim {
  line: number;
  /** Its sentence or row. */
  text: string;
  /** Null for a statement as a whole. */
  figure: string | null;
  origin: "author" | "source" | "answer" | "computed" | "proposed" | "unsourced";
  citation?: Citation;
  formula?: string;
}

/** All that a person needs in order to decide. */
export interface Pending extends Pause {
  questions: OpenQuestion[];
  /** The version that a person last saw, or else the input. `changes` lead from it to this one. */
  base: string | null;
  changes: Change[];
  ballots: Pick<Ballot, "reviewer" | "vote" | "reason">[];
  missed: Check[];
  /** The gate's attempts in the last iteration. */
  attempts: Attempt[];
  convergence?: Convergence;
}

export interface RunResult<Data = unknown> {
  runId: string;
  crew: string;
  title: string;
  status: Status;
  exitReason: ExitReason | null;
  /** Why it ended or waits, in a sentence. */
  message: string;
  stage: string;
  iterations: number;
  /** The best version, and its text. */
  version: string | null;
  text: string;
  /** The data of that version if it is a record, or else of the last record that was accepted. */
  data: Data | null;
  /** The votes between candidates. */
  rankings: StageRanking[];
  /** As it is written, and if its proposals are accepted. */
  scores: Scores;
  scoresIfAccepted: Scores;
  /** Whether a model's answers are in the scores. */
  judged: boolean;
  /** The scores of the input, if there was one. */
  initialScores: Scores | null;
  targets: Record<string, number>;
  measures: Record<string, number | null>;
  initialMeasures: Record<string, number | null> | null;
  output: string | null;
  /** Every file written, the output included. */
  files: string[];
  /** The decision that is open, when the run waits or has stopped. */
  pending: Pending | null;
  questions: OpenQuestion[];
  requests: AuthorRequest[];
  /** The names of the context files that were read. Those that were not are in `warnings`. */
  sources: string[];
  /** Statements of the document that conflict with each other, or with a source. */
  conflicts: Conflict[];
  claims: Claim[];
  /** `declinedBecause` is the writer's reason for not doing a `must` that still stands. */
  openFeedback: { id: string; priority: Priority; section: string | null; text: string; declinedBecause?: string }[];
  /** Targets missed and reviewers' `must` items left open in an accepted version. */
  reservations: string[];
  /** The likeliest reasons that the work would be turned down. */
  objections: string[];
  waived: string[];
  warnings: string[];
  usage: Usage;
  elapsedMs: number;
  createdAt: string;
  updatedAt: string;
}

export interface ScoreResult {
  file: string;
  crew: string;
  passed: boolean;
  judged: boolean;
  scores: Scores;
  targets: Record<string, number>;
  measures: Record<string, number | null>;
  checks: Check[];
  /** The votes, when it was judged. */
  ballots: Pick<Ballot, "reviewer" | "vote" | "reason">[];
  warnings: string[];
  findings: { line: number; message: string; file?: string; measure: string; priority: Priority }[];
}

export interface ReviewFault {
  kind: "conflict" | "sum" | "impossible" | "unsupported";
  line: number;
  quote: string;
  why: string;
  /** For a conflict: the other passage, in the document or a source. */
  against?: Citation;
}

export interface ReviewResult
  extends Pick<ScoreResult, "file" | "crew" | "ballots" | "scores" | "targets" | "warnings"> {
  /** The gate passes, the vote carries, and no fault was found. */
  ready: boolean;
  /** The likeliest reasons that it would be turned down. */
  objections: string[];
  faults: ReviewFault[];
  /** Evidence in the sources against it. */
  against: Citation[];
  questions: { line: number; text: string }[];
  sources: string[];
  usage: Usage;
}
