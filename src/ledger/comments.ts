import type { Source } from "../crew/crew.js";
import type { Artifact } from "../document/artifact.js";
import { comparable, coverage, wordsOf } from "../document/plain-text.js";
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
  const sectionOf = ({ quote }: Comment): string | null =>
    (quote && sections.find((each) => each.text.includes(comparable(quote.slice(0, 60))))?.id) || null;
  const fresh = unseen(comments, ledger.feedback, sectionOf);
  const raised = fresh.map((comment) => {
    const { author, text: said, quote } = comment;
    // With its passage, the same remark in two places is two items.
    const text = quote ? `${author}, on “${quote}”: ${said}` : `${author}: ${said}`;
    return raise(ledger, {
      source: "user",
      from: author,
      priority: "should",
      section: sectionOf(comment),
      text,
      quote,
    });
  });
  // Before any decision they are the input's own, which stay in its file.
  if (ledger.decisions.length > 0) {
    const isLeft = (old: Comment): boolean =>
      comments.some((each) => !fresh.includes(each) && each.author === old.author && each.text === old.text);
    ledger.comments = [...(ledger.comments ?? []).filter(isLeft), ...fresh];
  }
  const text = raised.map((item) => item.text).join("\n");
  return {
    raised,
    source: text ? { name: `Comments in Word ${ledger.decisions.length + 1}`, kind: "answer", text } : undefined,
  };
}

/** Each known item accounts for one comment: at the same passage if there is one, or else where that may have been edited. */
function unseen(
  comments: readonly Comment[],
  feedback: readonly Feedback[],
  sectionOf: (comment: Comment) => string | null,
): Comment[] {
  const known = new Set(feedback.filter(({ source }) => source === "user"));
  const claim = (comment: Comment, isThere: (item: Feedback) => boolean): boolean => {
    const item = [...known].find(
      (each) => each.from === comment.author && each.text.endsWith(`: ${comment.text}`) && isThere(each),
    );
    return item !== undefined && known.delete(item);
  };
  const isNear = (comment: Comment, { quote, section }: Feedback): boolean =>
    !comment.quote || section === sectionOf(comment) || coverage(quote ?? "", new Set(wordsOf(comment.quote))) >= 0.5;
  return comments
    .filter((comment) => !claim(comment, (item) => item.quote === comment.quote))
    .filter((comment) => !claim(comment, (item) => isNear(comment, item)));
}
