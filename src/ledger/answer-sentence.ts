import type { Marker } from "../document/markers.js";
import type { Passage } from "../document/passages.js";
import { comparable, countWords } from "../document/plain-text.js";
import type { StockPhrases } from "../document/stock-phrases.js";
import type { Question } from "./types.js";

/** What an answer means, where it is one of the words with a meaning of their own. */
export function meaningOf(answer: string, kind: Question["kind"]): "accept" | "drop" | "unknown" | "waived" | "fact" {
  const words = comparable(answer);
  if (kind === "proposal" && /^(accept|accepted|yes|ok)$/.test(words)) return "accept";
  if (kind === "proposal" && /^(drop|reject|no)$/.test(words)) return "drop";
  if (/^(unknown|(i )?(don t|do not) know)$/.test(words)) return "unknown";
  return /^(n a|na|not applicable|does not apply)$/.test(words) ? "waived" : "fact";
}

export function isDropped(answer: string, kind: Question["kind"]): boolean {
  return kind === "proposal" && !["accept", "fact"].includes(meaningOf(answer, kind));
}

/** A sentence around one of its markers. */
export interface Slot {
  before: string;
  after: string;
  kind: Passage["kind"];
  /** It is a paragraph of its own, and so can hold line breaks. */
  isParagraph: boolean;
  /** Nothing else stands under its heading. */
  isSection: boolean;
  /** The rest of the sentence is the crew's, and can go with a dropped proposal. */
  isDisposable: boolean;
}

/** `check` says why a person should read it. */
export interface Worded {
  text: string;
  check?: string;
}

const STOP = /[.!?。！？]["”)]?$/;
/** After one of these, an answer reads on as part of the sentence. */
const LEADS_IN = /(?:\b(?:to|of|is|are|be|was|by|at|in|on|for|from|with|than|about|until|the|an?)|[:：(=$£€–—-])\W*$/i;

/** The sentence with the answer in its marker's place. It is empty where it goes whole. */
export function answerSentence(marker: Marker, answer: string, slot: Slot, phrases: StockPhrases): Worded {
  const { before, after, kind } = slot;
  const meaning = meaningOf(answer, marker.kind);
  const isAlone = kind === "sentence" && !/[\p{L}\p{N}]/u.test(before + after);
  const isField = /(^|[|:：])[\s*_]*$/.test(before) && /^[\s.。*_]*(\||$)/.test(after);
  const put = (words: string, check?: string): Worded => ({
    text: before + (/^[.,;:!?。，；]/.test(after) ? words.replace(/[.。]$/, "") : words) + after,
    check,
  });
  const gap = (words: string): string => (phrases.stop === "。" ? `（${words}）` : `(${words})`);

  if (meaning === "accept") return put(marker.text);
  if (isDropped(answer, marker.kind)) {
    if (isAlone) return { text: "" };
    const aside = /\s*[,;，；–—]\s*$/.test(before) && /^[.。]?$/.test(after);
    if (aside) return { text: before.replace(/\s*[,;，；–—]\s*$/, "") + (after || phrases.stop) };
    if (/\($/.test(before) && after.startsWith(")")) return { text: before.slice(0, -1).trimEnd() + after.slice(1) };
    if (kind === "row" && !isField && STOP.test(before.trimEnd())) return { text: before.trimEnd() + after };
    if (isField && (kind === "row" || !slot.isDisposable)) return put(capitalised(phrases.undecided));
    if (slot.isDisposable && kind === "sentence") return { text: "" };
    return put(gap(phrases.undecided), "The dropped proposal leaves a gap in it.");
  }
  if (meaning === "unknown" || meaning === "waived") {
    const words = capitalised(phrases[meaning]);
    if (!isAlone) return isField ? put(words) : put(gap(phrases[meaning]), "The missing fact leaves a gap in it.");
    if (slot.isSection) return put(words + phrases.stop);
    return meaning === "waived" ? { text: "" } : put(joined(marker.text, words + phrases.stop, phrases));
  }

  const flat = isAlone && slot.isParagraph ? answer : answer.replace(/\s*[\r\n]\s*/g, " ");
  const words = kind === "row" ? flat.replace(/(?<!\\)\|/g, "\\|") : flat;
  if (isAlone && marker.kind === "question") {
    const { text, check } = statement(marker.text, words, phrases);
    return put(text, check);
  }
  if (isAlone || isField || (kind === "row" && STOP.test(before.trimEnd()))) return put(words);
  const goesOn = /[\p{L}\p{N}]/u.test(kind === "row" ? (after.split("|")[0] ?? "") : after);
  const fitted = goesOn ? words.replace(/[.。]$/, "") : words;
  if (isSentence(words)) return put(fitted, "The answer is a sentence of its own, inside another.");
  const fits = goesOn || marker.kind === "proposal" || LEADS_IN.test(before);
  return put(fitted, fits ? undefined : "The answer may not follow on from the words before it.");
}

/** An answer that has no sentence around it. Unless it is one itself, it needs its question to be understood. */
export function statement(question: string, answer: string, phrases: StockPhrases): Worded {
  const closed = STOP.test(answer) || /[\r\n]/.test(answer) ? answer : answer + phrases.stop;
  if (isSentence(answer) && !/^(yes|no|it|they|that|he|she)\b/i.test(answer)) return { text: closed };
  return {
    text: joined(question, capitalised(closed), phrases),
    check: "The answer is no full sentence, so it stands after its question.",
  };
}

function isSentence(answer: string): boolean {
  return /[\r\n]/.test(answer) || (countWords(answer) >= (STOP.test(answer) ? 5 : 9) && !/^\p{Ll}/u.test(answer));
}

function joined(question: string, answer: string, { stop }: StockPhrases): string {
  const between = /[\r\n]/.test(answer) ? "\n\n" : stop === "。" ? "" : " ";
  return `${capitalised(question)}${STOP.test(question) ? "" : ":"}${between}${answer}`;
}

/** A word such as "iPhone" stays as it is. */
function capitalised(text: string): string {
  return text.replace(/^\p{Ll}(?=\p{Ll}*(?:[\s,.]|$))/u, (letter) => letter.toUpperCase());
}
