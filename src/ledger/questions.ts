import { findMarkers, type Marker, replaceMarkers } from "../document/markers.js";
import { comparable } from "../document/plain-text.js";
import type { Section } from "../document/sections.js";
import type { Ledger, Question } from "./types.js";

type Asked = Omit<Question, "id" | "stage">;

/** Adds questions unless they were asked before. A question keeps its id for the whole run. */
export function ask(ledger: Ledger, asked: Asked | Asked[]): void {
  const known = new Map(ledger.questions.map((old) => [keyOf(old), old]));
  for (const question of [asked].flat()) {
    const twin = known.get(keyOf(question));
    if (twin && question.marked) {
      twin.marked = true;
      twin.section = question.section;
      twin.stage = ledger.stage;
    }
    if (twin) continue;
    const added = { ...question, id: `q${ledger.questions.length + 1}`, stage: ledger.stage };
    ledger.questions.push(added);
    known.set(keyOf(added), added);
  }
}

export function askMarked(ledger: Ledger, sections: readonly Section[]): void {
  const marked = sections.flatMap(({ id, body }) =>
    findMarkers(body).map(({ kind, text }) => ({ kind, text, section: id, marked: true })),
  );
  ask(ledger, marked);
}

/** The unanswered questions that apply to a version: the agents' own, and those that stand in its text. */
export function openQuestions(ledger: Ledger, sections: readonly Section[]): Question[] {
  const standing = new Set(sections.flatMap((section) => findMarkers(section.body)).map(keyOf));
  return ledger.questions.filter(
    (each) => each.stage === ledger.stage && each.answer === undefined && (!each.marked || standing.has(keyOf(each))),
  );
}

/** What an answer means, where it is one of the words with a meaning of their own. */
export function meaningOf(answer: string, kind: Question["kind"]): "accept" | "drop" | "unknown" | "waived" | "fact" {
  const words = comparable(answer);
  if (kind === "proposal" && /^(accept|accepted|yes|ok)$/.test(words)) return "accept";
  if (kind === "proposal" && /^(drop|reject|no)$/.test(words)) return "drop";
  if (/^(unknown|(i )?(don t|do not) know)$/.test(words)) return "unknown";
  return /^(n a|na|not applicable|does not apply)$/.test(words) ? "waived" : "fact";
}

/** What takes a marker's place once it is answered, so that the answer is never lost to a weak writer. */
export function settledText({ kind, text }: Pick<Marker, "kind" | "text">, answer: string): string {
  const meaning = meaningOf(answer, kind);
  if (meaning === "accept") return text;
  if (meaning === "fact") return kind === "proposal" ? answer : `${text} ${answer}`;
  return kind === "proposal" || meaning === "drop" ? "" : meaning === "unknown" ? "Unknown." : "Not applicable.";
}

/** Replaces the markers of answered questions in a text, and drops the list items that this leaves empty. */
export function withAnswers(text: string, questions: readonly Question[]): string {
  const answers = new Map(
    questions.filter((each) => each.answer !== undefined).map((each) => [keyOf(each), each.answer]),
  );
  if (answers.size === 0) return text;
  const settled = replaceMarkers(text, (found) => {
    const answer = answers.get(keyOf(found));
    return answer === undefined ? found.raw : settledText(found, answer) || "\0";
  });
  return settled.replace(/^[ \t]{0,20}(?:[-*+] |\d{1,3}[.)] )?(?: ?\0){1,20}[ \t]{0,20}(?:\r\n|\r|\n|$)| ?\0/gm, "");
}

function keyOf({ kind, text }: Pick<Marker, "kind" | "text">): string {
  return `${kind} ${comparable(text)}`;
}
