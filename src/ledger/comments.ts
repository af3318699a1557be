import type { Source } from "../crew/crew.js";
import type { Artifact } from "../document/artifact.js";
import { comparable } from "../document/plain-text.js";
import { sectionsOf } from "../document/sections.js";
import { raise } from "./feedback.js";
import type { Feedback, Ledger } from "./types.js";

/** A person's comment in a Word file. */
export interface Comment {
  author: string;
  text: string;
  /** The passage that it is attached to. */
  quote?: string;
}

/** Raises each comment that the run has not seen yet as a person's feedback. `source` lets their figures be used. */
export function raiseComments(
  ledger: Ledger,
  comments: readonly Comment[],
  artifact: Artifact,
): { raised: Feedback[]; source?: Source } {
  if (comments.length === 0) return { raised: [] };
  const sections = sectionsOf(artifact).map(({ id, title, body }) => ({ id, text: comparable(`${title} ${body}`) }));
  const raised: Feedback[] = [];
  for (const { author, text: said, quote } of comments) {
    // With its passage, the same remark in two places is two items.
    const text = quote ? `${author}, on “${quote}”: ${said}` : `${author}: ${said}`;
    const isKnown = (item: Feedback): boolean =>
      !raised.includes(item) && item.source === "user" && item.from === author && item.text.endsWith(`: ${said}`);
    if (ledger.feedback.some(isKnown)) continue;
    const section = quote ? sections.find((each) => each.text.includes(comparable(quote.slice(0, 60))))?.id : undefined;
    raised.push(
      raise(ledger, { source: "user", from: author, priority: "should", section: section ?? null, text, quote }),
    );
  }
  const text = raised.map((item) => item.text).join("\n");
  return {
    raised,
    source: text ? { name: `Comments in Word ${ledger.decisions.length + 1}`, kind: "answer", text } : undefined,
  };
}
