import type { Marker } from "../document/markers.js";
import { findMarkers, replaceMarkers, withoutHoles } from "../document/markers.js";
import { passagesOf } from "../document/passages.js";
import { lineEndOf, withLineEnds } from "../document/patch.js";
import { comparable } from "../document/plain-text.js";
import { questionKey } from "./questions.js";
import type { Question } from "./types.js";

/** What an answer means, where it is one of the words with a meaning of their own. */
export function meaningOf(answer: string, kind: Question["kind"]): "accept" | "drop" | "unknown" | "waived" | "fact" {
  const words = comparable(answer);
  if (kind === "proposal" && /^(accept|accepted|yes|ok)$/.test(words)) return "accept";
  if (kind === "proposal" && /^(drop|reject|no)$/.test(words)) return "drop";
  if (/^(unknown|(i )?(don t|do not) know)$/.test(words)) return "unknown";
  return /^(n a|na|not applicable|does not apply)$/.test(words) ? "waived" : "fact";
}

/** What takes a marker's place once it is answered, so that the answer is never lost to a weak writer. */
export function settledText({ kind, text, block }: Pick<Marker, "kind" | "text" | "block">, answer: string): string {
  const meaning = meaningOf(answer, kind);
  if (meaning === "accept") return block ?? text;
  // Words about a whole list or table do not replace it. The writer works them in.
  if (meaning === "fact" && block) return `${answer}\n\n${block}`;
  if (meaning === "fact") return kind === "proposal" ? answer : `${text} ${answer}`;
  return kind === "proposal" || meaning === "drop" ? "" : meaning === "unknown" ? "Unknown." : "Not applicable.";
}

/** Replaces the markers of answered questions in a text, and drops the list items that this leaves empty. */
export function withAnswers(text: string, questions: readonly Question[]): string {
  const answered = new Map(
    questions.filter((each) => each.answer !== undefined).map((each) => [questionKey(each), each]),
  );
  if (answered.size === 0) return text;
  const settled = replaceMarkers(withSentencesRestored(text, answered), (found) => {
    const { answer, replaced } = answered.get(questionKey(found)) ?? {};
    if (answer === undefined) return found.raw;
    return withLineEnds(settledText(found, answer) || (found.block && replaced) || "\0", lineEndOf(text));
  });
  return withoutHoles(settled);
}

/** Where a dropped proposal was part of a sentence that the author had worded otherwise, their sentence comes back. */
function withSentencesRestored(text: string, answered: ReadonlyMap<string, Question>): string {
  if (![...answered.values()].some(({ replaced }) => replaced)) return text;
  return passagesOf(text).reduceRight((rest, { text: sentence, start, end }) => {
    const [only, other] = findMarkers(sentence);
    const { answer = "", replaced } = (only && !other && answered.get(questionKey(only))) || {};
    return only && replaced && !settledText(only, answer) ? rest.slice(0, start) + replaced + rest.slice(end) : rest;
  }, text);
}
