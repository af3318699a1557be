import { similarity } from "../document/plain-text.js";
import type { Section } from "../document/sections.js";
import { matchPlaces, placesOf, questionKey } from "./marker-places.js";
import type { Ledger, PendingDraft, Question } from "./types.js";

export { questionKey };

type Asked = Omit<Question, "id" | "stage">;

/** The crew puts this many questions and proposals to the author at most. Its other questions are in the report. */
export const MOST_QUESTIONS = 5;
export const MOST_PROPOSALS = 12;
/** Two questions with this share of their words in common are one. */
const REWORDED = 0.7;

/** Adds questions unless they were asked before. A question keeps its id for the whole run. */
export function ask(ledger: Ledger, asked: Asked | Asked[]): void {
  // Of two with the same words, the one that was not merged away is found.
  const byStanding = ledger.questions.toSorted((a, b) => Number(!a.mergedInto) - Number(!b.mergedInto));
  const known = new Map(byStanding.map((old) => [questionKey(old), old]));
  for (const question of [asked].flat()) {
    const twin = known.get(questionKey(question)) ?? (question.marked ? undefined : reworded(ledger, question));
    if (twin && question.marked) {
      twin.marked = true;
      twin.section = question.section;
      twin.stage = ledger.stage;
    }
    if (twin) continue;
    const added = { ...question, id: `q${ledger.questions.length + 1}`, stage: ledger.stage };
    ledger.questions.push(added);
    known.set(questionKey(added), added);
  }
}

/** Gives each place an open question, a marker that is back included. One whose sentence is reworded keeps its own. */
export function askMarked(ledger: Ledger, sections: readonly Section[], byAuthor?: boolean): void {
  const { stage, questions } = ledger;
  const places = placesOf(sections);
  const open = questions.filter(({ answer }) => answer === undefined);
  const matched = matchPlaces(places, open);
  const known = new Map(questions.toReversed().map((each) => [questionKey(each), each]));
  for (const place of places) {
    const { kind, text, section, context } = place;
    const standing = { section, context, marked: true, stage };
    const [twin, replaced] = [matched.get(place), known.get(place.key)?.replaced];
    if (twin) Object.assign(twin, standing);
    else
      questions.push({
        id: `q${questions.length + 1}`,
        kind,
        text,
        byAuthor,
        ...standing,
        ...(replaced && { replaced }),
      });
  }
}

/** Takes the writer's list: each entry is one question in its final words, with the ids of those that it stands for. */
export function rankQuestions(ledger: Ledger, list: PendingDraft["questions"]): void {
  const open = ledger.questions.filter(
    (each) => each.stage === ledger.stage && each.kind === "question" && each.answer === undefined && !each.byAuthor,
  );
  for (const question of open) question.setAside = true;
  for (const [rank, { text, ids }] of list.entries()) {
    const asked: Asked = { kind: "question", text, section: null, marked: false };
    const isMeant = (each: Question): boolean =>
      each.kind === "question" && (ids.includes(each.id) || questionKey(each) === questionKey(asked));
    if (!ledger.questions.some(isMeant)) ask(ledger, asked);
    const meant = ledger.questions.filter(isMeant);
    const kept =
      meant.find((each) => each.answer !== undefined || each.byAuthor) ?? meant[0] ?? reworded(ledger, asked);
    for (const other of meant) if (other !== kept && open.includes(other)) other.mergedInto = kept?.id;
    if (!kept || kept.answer !== undefined || kept.byAuthor) continue;
    kept.text = text;
    kept.rank = rank;
    kept.marked = false;
    kept.setAside = undefined;
    kept.mergedInto = undefined;
  }
}

/** The unanswered questions and proposals that apply to a version, the weightiest questions first. */
export function openQuestions(ledger: Ledger, sections: readonly Section[]): Question[] {
  const open = ledger.questions.filter((each) => each.stage === ledger.stage && each.answer === undefined);
  const standing = new Set(matchPlaces(placesOf(sections), open).values());
  const order = ({ rank = Number.MAX_SAFE_INTEGER }: Question): number => rank;
  return open
    .filter((each) => (each.marked ? standing.has(each) : !each.mergedInto))
    .sort((a, b) => order(a) - order(b));
}

/** Of the open ones, those that are put to the author: all that stand in the document, and others while there is room. */
export function topQuestions(open: readonly Question[]): Question[] {
  const standing = open.filter(({ kind, marked, byAuthor }) => kind === "question" && marked && !byAuthor).length;
  const others = open.filter((each) => !each.marked && !each.setAside).slice(0, Math.max(0, MOST_QUESTIONS - standing));
  return open.filter((each) => each.marked || others.includes(each));
}

function reworded({ questions }: Ledger, { kind, text }: Asked): Question | undefined {
  return questions.find((old) => old.kind === kind && similarity(old.text, text) >= REWORDED);
}
