// What a result puts before the author: their requests, the crew's questions and the panel's objections.

import { findMarkers } from "../document/markers.js";
import { passagesOf } from "../document/passages.js";
import { plainText, similarity, wordsOf } from "../document/plain-text.js";
import type { Section } from "../document/sections.js";
import { deliverable } from "../evaluation/best-version.js";
import { matchPlaces, placesOf } from "../ledger/marker-places.js";
import type { Ballot, Feedback, Ledger, Question } from "../ledger/types.js";
import { lineage } from "../ledger/versions.js";
import { hasChange, isPlaced } from "../ledger/worked-in.js";
import type { AuthorRequest, OpenQuestion } from "./result.js";

/** Two objections with this share of their words in common are one. */
const SAME_OBJECTION = 0.35;

export function shownQuestions(questions: readonly Question[], sections: readonly Section[]): OpenQuestion[] {
  const places = new Map([...matchPlaces(placesOf(sections), questions)].map(([place, { id }]) => [id, place]));
  return questions.map(({ id, kind, text, section }) => {
    const place = places.get(id);
    const passage = kind === "proposal" || place?.isPerRow ? place?.passage : undefined;
    return { id, kind, text, section, ...(passage && { passage }) };
  });
}

/** The writer is told to work an answer in. A person is shown the question and the answer. */
export function shownText(
  { questions }: Ledger,
  { source, from, text }: Pick<Feedback, "source" | "from" | "text">,
): string {
  const question = source === "user" ? questions.find(({ id }) => id === from) : undefined;
  if (question?.answer === undefined) return text;
  const asked = question.kind === "proposal" ? `Proposed: ${question.text}` : question.text;
  return `${asked} — ${question.answer}`;
}

/** `document` is the text of the version that is delivered. */
export function requestsOf(ledger: Ledger, document: string): AuthorRequest[] {
  const line = lineage(ledger, deliverable(ledger)?.id ?? null);
  const changes = line.flatMap((version) => version.changes);
  return ledger.feedback
    .filter(({ source }) => source === "user")
    .map((item): AuthorRequest => {
      const { id, status, declinedBecause, score } = item;
      const text = shownText(ledger, item);
      const [made, ...more] = changes.filter(({ feedback }) => feedback.includes(id));
      const titles = new Set([made, ...more].map((change) => `“${change?.title}”`));
      const account = titles.size > 1 ? `Changed ${[...titles].join(", ")}.` : (made?.description ?? "");
      const question = ledger.questions.find((each) => each.id === item.from);
      const isIn = question !== undefined && isPlaced(question, document);
      if (status === "addressed" && question?.stage === ledger.stage && !isIn && !hasChange(item, line))
        return { id, text, outcome: "not_met", reason: "The writer has not put it into the text." };
      if (status === "addressed" || (isIn && !declinedBecause))
        return { id, text, outcome: "done", reason: account || (question ? "It is in the text." : "") };
      if (declinedBecause) return { id, text, outcome: "declined", reason: declinedBecause };
      const reviewed =
        score === undefined
          ? "No reviewer has confirmed the change."
          : `The reviewers find it ${score > 0 ? "only partly" : "not"} done.`;
      return { id, text, outcome: "not_met", reason: made ? reviewed : whyUnmet(ledger, item) };
    });
}

function whyUnmet({ versions, attempts, rounds, outcome }: Ledger, { id, stage, section, triedIn }: Feedback): string {
  const discarded = versions.findLast(({ changes }) => changes.some(({ feedback }) => feedback.includes(id)));
  if (discarded) {
    const ballots = rounds.findLast(({ version }) => version === discarded.id)?.comparison?.ballots;
    const why = ballots ? "the reviewers preferred the version before" : "that version scored lower than this one";
    return `The writer's change for it was taken back, because ${why}.`;
  }
  const refusal = attempts
    .filter((each) => each.stage === stage && triedIn.includes(each.iteration))
    .flatMap(({ refusals }) => refusals)
    .findLast((each) => section === null || [section, "document"].includes(each.section));
  if (refusal) return `The writer's edit was refused. ${refusal.reason}`;
  if (triedIn.length > 0) return "No change for it is in this version.";
  return outcome ? "The run ended before the writer worked on it." : "The writer has not worked on it.";
}

/** Each reviewer's first, then each one's second, without repeats. What code found comes before a small model's word. */
export function objectionsOf(ballots: readonly Ballot[], open: readonly Feedback[]): string[] {
  const lists = ballots.map(({ objections, small }) =>
    objections.map((text) => (small ? `A small model's view, unchecked: ${text}` : text)),
  );
  const longest = Math.max(0, ...lists.map((list) => list.length));
  const inTurn = Array.from({ length: longest }, (_, index) => lists.flatMap((list) => list[index] ?? [])).flat();
  const measured = ballots.some(({ small }) => small)
    ? open.filter(({ source }) => source === "automated").map(({ text }) => text)
    : [];
  const repeats = (text: string, index: number): boolean =>
    inTurn
      .slice(0, index)
      .some((earlier) => earlier === text || (wordsOf(text).length > 8 && similarity(earlier, text) >= SAME_OBJECTION));
  return [...new Set(measured), ...inTurn.filter((text, index) => !repeats(text, index))];
}

/** A proposal on one line: its sentence, or its name and the start of its block. */
export function describeProposal({ text, passage = text }: OpenQuestion): string {
  if (passage === text || findMarkers(passage).some((each) => each.text === text)) return passage.replace(/\s+/g, " ");
  const words = passagesOf(passage)
    .filter(({ kind, header }) => kind !== "row" || header)
    .map((each) =>
      plainText(each.text)
        .replace(/^\| ?| ?\|$/g, "")
        .replaceAll(" | ", ", "),
    )
    .join(" ");
  return `${text}: ${words.length > 110 ? `${words.slice(0, 110).replace(/\s\S*$/, "")}…` : words}`;
}
