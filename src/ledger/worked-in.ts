import { comparable } from "../document/plain-text.js";
import type { Change, Feedback, Question, Version } from "./types.js";

/** Whether a text has an answer's words. A short answer may be there by chance, so this alone proves nothing. */
export function hasWords(text: string, answer = ""): boolean {
  const words = comparable(answer);
  return words === "" || ` ${comparable(text)} `.includes(` ${words} `);
}

/** Whether code put an answer into a text that still has it, or the author did. */
export function isPlaced({ placedBy = "code", answer = "" }: Question, text: string): boolean {
  return placedBy === "author" || (placedBy === "code" && comparable(text).includes(comparable(answer)));
}

/** Whether a change in `line` that still stands was made for the item. A reviewer's word alone is not enough. */
export function hasChange(item: Feedback, line: readonly Version[], undone: readonly Change[] = []): boolean {
  return line.some(({ author, iteration, changes }) => {
    // Where a crew keeps no links, a confirmed change to the item's section stands for one.
    const wasTried = author !== "user" && item.status === "addressed" && item.triedIn.includes(iteration);
    const isFor = ({ feedback, section }: Change): boolean =>
      feedback.includes(item.id) || (wasTried && section === item.section);
    return changes.some((change) => isFor(change) && !undone.includes(change));
  });
}
