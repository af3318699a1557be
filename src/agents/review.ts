import type { Subject } from "../crew/crew.js";
import type { Item } from "../evaluation/checklist.js";
import type { Answer, Feedback } from "../ledger/types.js";

/** All that a reviewer sees: no other ballot, no score and no writer's notes. */
export interface Review {
  subject: Subject;
  /** The whole panel's checklist, so that all its members share one schema. */
  items: readonly Item[];
  /** The open feedback to rule on. */
  feedback: readonly Feedback[];
  /** Feedback that nothing has been written for yet, and what was declined. It is shown so that it is not repeated. */
  raised?: readonly Feedback[];
  /** The reading and the questions, quoted. */
  briefing?: readonly string[];
  /** The text is a whole revision that has passed the fact check. */
  checked?: boolean;
  /** The reviewer's last answers. A small model is not asked again for those that still hold. */
  earlier: readonly Answer[];
  objections: number;
  /** What the reviewer's own tools found, quoted. */
  found?: readonly string[];
}
