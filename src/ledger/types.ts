import type { Priority, Source } from "../crew/crew.js";
import type { Contest, StageRanking } from "./ranking.js";

export type Status = "queued" | "running" | "waiting" | "accepted" | "stopped" | "rejected" | "failed";

export type ExitReason =
  | "quality_threshold"
  | "consensus"
  | "convergence"
  | "below_minimum"
  | "regression"
  | "needs_input"
  | "no_improvement"
  | "diminishing_returns"
  | "max_iterations"
  | "gate_escalation"
  | "timeout"
  | "budget"
  | "error_threshold"
  | "cancelled"
  | "approved"
  | "rejected"
  | "no_model";

/** By metric, and `overall`. Null when a reviewer failed or nothing applies. */
export type Scores = Record<string, number | null>;

export interface Feedback {
  id: string;
  stage: string;
  source: "user" | "agent" | "automated";
  /** The reviewer or measure, `user`, or the author of a comment in Word. */
  from: string;
  priority: Priority;
  /** A section's id, `new:TITLE` or `file:PATH`; null until the writer places it. */
  section: string | null;
  text: string;
  quote?: string;
  /** The metric that an open `must` keeps below its target. */
  metric?: string;
  /** Only the quote's wording is at fault. */
  wording?: boolean;
  /** Passages whose removal it permits. */
  remove?: string[];
  status: "open" | "addressed" | "declined";
  declinedBecause?: string;
  /** The iteration after which it was raised. */
  raisedIn: number;
  addressedIn?: number;
  /** The version in which it was confirmed. */
  addressedBy?: string;
  /** How well it was addressed: 0, 0.5 or 1. */
  score?: number;
  /** The iterations in which the writer worked on it. */
  triedIn: number[];
}

export interface Change {
  id: string;
  section: string;
  title: string;
  kind: "added" | "modified" | "removed";
  description: string;
  rationale: string;
  feedback: string[];
  /** The section's id before it was retitled. */
  was?: string;
  moved?: boolean;
  /** The author's facts that it removed, with permission. */
  removed?: string[];
  /** Figures and links that no source holds, where the crew lets them in. */
  flagged?: string[];
}

export interface Check {
  name: string;
  /** Such as "≥ 55" or "1 to 2". */
  required: string;
  actual: number | null;
  /** Null is "not checked". */
  passed: boolean | null;
  gap: number;
  advisory: boolean;
}

export interface GateResult {
  passed: boolean;
  checks: Check[];
}

export interface Refusal {
  section: string;
  reason: string;
}

/** One evaluation of a gate. */
export interface Attempt extends GateResult {
  stage: string;
  agent: string;
  iteration: number;
  /** 0 is the first try. */
  attempt: number;
  version: string | null;
  refusals: Refusal[];
  next: "continue" | "retry" | "escalate";
  /** The strategies of the next try. */
  strategies: string[];
}

export interface Answer {
  item: string;
  /** Null when the quote that it needs was not found. */
  yes: boolean | null;
  quote: string;
  /** Its quote stands in a proposal, so it counts only if that is accepted. */
  proposed?: boolean;
  /** The section that it quotes, with a hash of all that it rests on. */
  basis?: { section: string; hash: string };
}

export interface Ballot {
  reviewer: string;
  vote: "complete" | "continue" | "abstain";
  reason: string;
  answers: Answer[];
  /** An item with `needsAnswer` is a question for the author, not work for the writer. */
  feedback: (Pick<Feedback, "priority" | "section" | "text" | "quote" | "remove" | "metric"> & {
    needsAnswer?: boolean;
  })[];
  /** `section` is where the reviewer saw it addressed. */
  rulings: { feedback: string; score: number; section?: string }[];
  objections: string[];
  /** No revision would help until the author has answered. */
  needsAuthor?: boolean;
  /** A small model cast it, so its claims are not to be relied on. */
  small?: boolean;
  /** What the reviewer's tools found. */
  sources?: SourceRef[];
}

export interface Convergence {
  score: number;
  signals: { feedback: number; shrinking: number; blockers: number };
}

export interface Version {
  id: string;
  stage: string;
  iteration: number;
  parent: string | null;
  at: string;
  /** `input`, `user`, `code`, or an agent's name. */
  author: string;
  /** The hash of its artifact. */
  artifact: string;
  changes: Change[];
  gate?: GateResult;
  measures?: Record<string, number | null>;
  scores?: Scores;
  /** Its scores if its proposals are accepted, by which the loop steers. */
  scoresIfAccepted?: Scores;
  /** Whether the panel chose it over the best version before it, where their scores were close. */
  preferred?: boolean;
  /** For a candidate: the hash of the feedback and questions as it left them. */
  notes?: string;
  /** The sums behind its new figures, which code has checked. */
  sums?: Sum[];
  supports?: Support[];
  /** Whether a model's answers are in the scores. */
  judged?: boolean;
  /** What keeps it from being accepted. */
  blockers?: string[];
  /** How many feedback items stood addressed when it was current. */
  addressed?: number;
  /** The hashes of the panel's ballots. */
  ballots?: string[];
  /** The hash of the ballot behind the gate's judged thresholds. */
  selfCheck?: string;
}

/** How one iteration ended. */
export interface Round {
  stage: string;
  iteration: number;
  version: string;
  scores: Scores;
  scoresIfAccepted?: Scores;
  /** The panel's choice between this version and one with a close score. */
  comparison?: { against: string; ballots: { reviewer: string; prefers: string | null; reason: string }[] };
  changes: number;
  votes: Record<string, Ballot["vote"]>;
  carried: boolean;
  convergence?: Convergence;
  rolledBackTo?: string;
  /** A person's decision granted it, past the cap. */
  granted?: boolean;
  exit?: ExitReason;
}

export interface Question {
  id: string;
  stage: string;
  kind: "question" | "proposal";
  text: string;
  section: string | null;
  /** It stands in the document in brackets; otherwise the analyst or a reviewer asked it. */
  marked: boolean;
  answer?: string;
  /** It stood in the author's own text. */
  byAuthor?: boolean;
  /** From 0, the weightiest. One without a rank follows those that have one. */
  rank?: number;
  /** The question that asks the same. */
  mergedInto?: string;
  /** The writer no longer lists it, so only the report does. */
  setAside?: boolean;
  /** The text that a proposal took the place of, which comes back if it is dropped. */
  replaced?: string;
  /** The words around its marker, by which equal markers are told apart. */
  context?: string;
  /** Who put its answer into the text, apart from the writer. Null is nobody; runs stored without it count as `code`. */
  placedBy?: "code" | "author" | null;
}

/** How the analyst reads the document for its decision. */
export interface Reading {
  reader: string;
  decision: string;
  size: string;
  /** What the reader must see to say yes, and does not yet. */
  missing: string[];
  conflicts: Conflict[];
  /** Evidence in the sources against the initiative. */
  against: Citation[];
  sums: string[];
  /** From general knowledge, and unverified. */
  warnings: string[];
}

/** A passage that code has found. `place` is its line, page, row or cell. */
export interface Citation {
  source: string;
  place: string;
  passage: string;
}

/** Two statements that cannot both hold. */
export interface Conflict {
  why: string;
  first: Citation;
  second: Citation;
}

/** A quote from a version, and the passage of a source that the fact check found for it. */
export interface Support {
  claim: string;
  citation: Citation;
}

export interface Sum {
  formula: string;
  /** The formula as the writer gave it, where it counts or sums over a table. */
  over?: string;
  /** As the document writes it. */
  result: string;
}

/** What keeps a draft from becoming a version. `was` quotes the text before it, and `now` the draft. */
export interface Fault {
  kind: "lost" | "changed" | "unsupported" | "remark" | "other";
  message: string;
  was?: string;
  now?: string;
  /** The figure or link in `now` that is at fault, where code found it. */
  figure?: string;
}

/** A revision of the working version that the gate has not let in yet. It is never delivered. */
export interface PendingDraft {
  /** The hashes of its artifact, and of the one that the fact check last read. */
  artifact: string;
  checked?: string;
  /** How often the writer has been sent back to it. */
  retries: number;
  faults: Fault[];
  /** The writer's account, by section id. */
  notes: (Pick<Change, "description" | "rationale" | "feedback"> & { sections: string[] })[];
  sums: Sum[];
  supports?: Support[];
  /** Passages that the writer removed or corrected on request. `confirmed` is the fact check's word. */
  removals: { quote: string; feedback: string; confirmed?: boolean }[];
  /** The open questions, merged and weightiest first. */
  questions: { text: string; ids: string[] }[];
  /** The headings that serve each required section. */
  serves: { required: string; heading: string }[];
}

export interface SourceRef extends Omit<Source, "text"> {
  hash: string;
}

/** What a person decides. `at` binds it to one pause, so that it can never answer a later one. */
export type Decision = { at?: string } & (
  | {
      type: "approve" | "revise" | "answer";
      feedback?: FeedbackInput;
      answers?: Record<string, string>;
      /** By question: the author's own words for the whole sentence that takes the answer. `q1/2` is its second. */
      wording?: Record<string, string>;
      undo?: string[];
      /** The version of the candidate to go on with, where the panel left the choice to a person. */
      choose?: string;
    }
  | { type: "reject"; reason?: string }
  | {
      type: "edit";
      text: string;
      files?: Record<string, string>;
      comments?: { author: string; text: string; quote?: string }[];
    }
  | { type: "restart"; brief: string }
  | { type: "continue" }
);

/** Free text, or items that name their section. */
export type FeedbackInput = string | { text: string; section?: string; priority?: Priority }[];

/** What a person is asked. */
export interface Pause {
  id: string;
  reason: "questions" | "review" | "approval" | ExitReason;
  version: string | null;
  prompt: string;
  recommendation: string;
  /** Only a person can end the stage. */
  required: boolean;
}

export interface Outcome {
  status: "accepted" | "stopped" | "rejected" | "failed";
  reason: ExitReason;
  message: string;
}

export type Step = "analyse" | "produce" | "gate" | "review" | "vote" | "ask" | "finish";

/** All that a run knows at one step. Stored by hash; the graph's state points to it. */
export interface Ledger {
  /** Counts the steps taken; the journal's keys start with it. */
  step: number;
  /** The node that wrote it. */
  node: string | null;
  /** Where the run goes on. Only `graph/routes.ts` sets it. */
  next: Step;
  brief: string;
  stage: string;
  iteration: number;
  attempt: number;
  /** The agent has made a try that no vote has closed yet. */
  tried: boolean;
  /** Iterations that a person's decisions granted past the cap. */
  granted: number;
  /** The stage's working version. */
  current: string | null;
  /** Indexes into `versions` and `rounds` of the first since a person last stepped in. */
  since: { version: number; round: number };
  versions: Version[];
  rounds: Round[];
  attempts: Attempt[];
  draft?: PendingDraft;
  /** The writer is a script without `revise`, behind a server. */
  bySection?: boolean;
  contest?: Contest;
  rankings?: StageRanking[];
  reading?: Reading;
  /** Edits that the guards refused in the last try. */
  refusals: Refusal[];
  feedback: Feedback[];
  questions: Question[];
  sources: SourceRef[];
  /** The hash of the input .docx file, in base64. */
  wordFile?: string;
  /** People's comments from a Word file that came back, which the next one shows. */
  comments?: { author: string; text: string; quote?: string }[];
  /** The analyst's work: section ids by required section, and quotes from the sources. */
  mapping: Record<string, string[]>;
  /** By required section, the input's text that the analyst found to say nothing, such as a template's guidance. */
  unserved?: Record<string, string>;
  evidence: { for: string; quote: string; source: string }[];
  settled: Record<string, "waived" | "unknown">;
  /** The accepted version of each finished stage. */
  accepted: Record<string, string>;
  /** `edit` is the hash of an edit, whose text is not kept here. */
  decisions: {
    pause: string;
    version: string | null;
    iteration: number;
    at: string;
    decision: Decision;
    edit?: string;
  }[];
  /** How many pauses there have been. */
  pauses: number;
  pause?: Pause;
  outcome?: Outcome;
}
