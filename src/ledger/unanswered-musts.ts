import { similarity } from "../document/plain-text.js";
import type { Ballot, Feedback, Ledger } from "./types.js";

/** The reviewers' `must` items that only the author can settle, and has not. The ledger holds them as questions. */
export function unansweredMusts(
  { questions }: Ledger,
  ballots: readonly Ballot[],
): Pick<Feedback, "id" | "from" | "priority" | "section" | "text">[] {
  return ballots.flatMap(({ reviewer, feedback }) =>
    feedback
      .filter(({ needsAnswer, priority }) => needsAnswer && priority === "must")
      .flatMap(({ text, section, priority }) => {
        const [asked] = questions.toSorted((a, b) => similarity(b.text, text) - similarity(a.text, text));
        return asked && asked.answer === undefined ? { id: asked.id, from: reviewer, priority, section, text } : [];
      }),
  );
}
