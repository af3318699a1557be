import type { Subject } from "../crew/crew.js";
import type { Stage } from "../crew/schema.js";
import { mainText } from "../document/artifact.js";
import { countWords } from "../document/plain-text.js";
import type { LocatedFinding } from "../evaluation/assess.js";

/** The measure behind the finding that a document is longer than the user asked. */
export const LENGTH_MEASURE = "--words";

/** The most words that a whole revision may have, if anything says. */
export function wordLimit({ maxWords }: Stage, { original }: Subject, asked: number | undefined): number | undefined {
  if (asked || !maxWords) return asked;
  return (
    Math.round(Math.max(maxWords.atLeast, maxWords.times * countWords(original ? mainText(original) : ""))) || undefined
  );
}

export function lengthFindings({ text }: Subject, asked: number | undefined): LocatedFinding[] {
  const words = asked ? countWords(text) : 0;
  if (!asked || words <= asked) return [];
  const message = `The author asks for at most ${asked} words, and it has ${words}. Shorten it.`;
  return [{ measure: LENGTH_MEASURE, line: 1, priority: "must", idle: false, section: null, message }];
}
