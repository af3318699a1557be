import type { Requirement, Subject } from "../crew/crew.js";
import type { Target } from "../document/target.js";
import type { Feedback } from "../ledger/types.js";

/** One section for the writer. */
export interface Assignment {
  target: Target;
  title: string;
  /** The title and headings that a model chose, which the guards judge with the text. */
  headings?: string;
  /** 0 when it has no heading. */
  level: number;
  current: string;
  feedback: Feedback[];
  /** The required section that it serves, and whether that holds nothing of the author's yet. */
  requirement?: Requirement;
  isEmpty: boolean;
  /** From a first draft's outline. */
  notes?: string;
  words?: number;
  refusal?: string;
}

/** What all of a try's assignments share. */
export interface WritingContext {
  subject: Subject;
  /** The thresholds, scores and strategies, in words. */
  goal: string;
  /** The ladder's instructions alone. */
  instructions: string;
  evidence: readonly { for: string; quote: string; source: string }[];
  /** The reading and the questions, quoted. */
  briefing: readonly string[];
  /** The crew refuses invented facts. */
  strict: boolean;
  isKnown(key: string): boolean;
}

export interface Draft {
  text: string;
  description: string;
  rationale: string;
  addresses: string[];
  declined: { feedback: string; reason: string }[];
}
