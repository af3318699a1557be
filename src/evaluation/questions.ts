import { findMarkers, type Marker } from "../document/markers.js";
import { comparable } from "../document/plain-text.js";
import type { Section } from "../document/sections.js";
import type { Ledger, Question } from "../store/ledger.js";

/** Adds a question unless it was asked before. A question keeps its id for the whole run. */
export function ask(ledger: Ledger, question: Omit<Question, "id" | "stage">): void {
  const twin = ledger.questions.find((old) => isSame(old, question));
  if (!twin) ledger.questions.push({ ...question, id: `q${ledger.questions.length + 1}`, stage: ledger.stage });
  else if (question.marked) Object.assign(twin, { marked: true, section: question.section, stage: ledger.stage });
}

export function askMarked(ledger: Ledger, sections: readonly Section[]): void {
  for (const section of sections) {
    for (const { kind, text } of findMarkers(section.body))
      ask(ledger, { kind, text, section: section.id, marked: true });
  }
}

/** The unanswered questions that apply to a version: the agents' own, and those that stand in its text. */
export function openQuestions(ledger: Ledger, sections: readonly Section[]): Question[] {
  const standing = new Set(sections.flatMap((section) => findMarkers(section.body)).map(keyOf));
  return ledger.questions.filter(
    (each) => each.stage === ledger.stage && each.answer === undefined && (!each.marked || standing.has(keyOf(each))),
  );
}

export function isSame(a: Pick<Marker, "kind" | "text">, b: Pick<Marker, "kind" | "text">): boolean {
  return keyOf(a) === keyOf(b);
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
  return findMarkers(text).reduce((rest, found) => {
    const answer = questions.find((question) => isSame(question, found))?.answer;
    if (answer === undefined) return rest;
    const settled = rest.replace(found.raw, () => settledText(found, answer) || "\0");
    return settled.replace(/^[ \t]{0,20}(?:[-*+] |\d{1,3}[.)] )?\0[ \t]{0,20}(?:\r\n|\r|\n|$)| ?\0/m, "");
  }, text);
}

function keyOf({ kind, text }: Pick<Marker, "kind" | "text">): string {
  return `${kind} ${comparable(text)}`;
}
