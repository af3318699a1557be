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
  /** The reviewer's last answers. They are never shown; those that still hold are not asked again. */
  earlier: readonly Answer[];
  objections: number;
  /** What the reviewer's own tools found, quoted. */
  found?: readonly string[];
}
