import type { Marker } from "../document/markers.js";
import type { Passage } from "../document/passages.js";
import { countWords } from "../document/plain-text.js";
import type { StockPhrases } from "../document/stock-phrases.js";
import { isDropped, meaningOf } from "./answer-meaning.js";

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
/** A clause starts with its subject, in the languages of `stockPhrases`, or is a bare reply. */
const SUBJECT =
  /^(?:(?:I|[Ww]e|[Yy]ou|[Tt]hey|[Hh]e|[Ss]he|[Ii]t|[Tt]here|[Nn]obody|[Ii]ch|[Ww]ir|[Jj]e|[Nn]ous|[Ii]ls?|[Nn]osotros|[Nn]ós|[Nn]oi|[Ii]k|[Ww]ij|[Яя]|[Мм]ы|[Оо]ни)[ '’]\p{Ll}|[我他她][们們]?(?![们們]?的)|私(?:たち)?[はが])/u;
const REPLY =
  /^(?:yes|no|maybe|not yet|ja|nein|nee|oui|non|s[íì]|sim|não|да|нет|是的?|不是|はい|いいえ)(?:[,.!，。]|$)/iu;
/** Or it has a verb of its own, or gives an order. */
const VERB =
  / (?:is|are|was|were|has|have|will|does|did|should|must|cannot|\p{L}+n['’]t|ist|sind|wird|sont|está|è) |^\p{Lu}\p{Ll}+ (?:it|this|that|them|me|us)\b|(?:です|ます|ません)。?$/u;
const RELATIVE = /\b(?:that|which|who|when|if|once|until|after|before)\b.+/;
/** After one of these, a clause is in place. */
const OPENS_CLAUSE = /(?:\b(?:that|because|if|when|so|but|unless|while)|[:：;；(–—])\W*$/i;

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

  if (meaning === "accept") return put(withoutDoubles(marker.text, slot));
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
  const fitted = withoutDoubles(goesOn ? words.replace(/[.。]$/, "") : words, slot);
  const takesClause = OPENS_CLAUSE.test(before) || (marker.kind === "proposal" && isClause(marker.text));
  if (isSentence(words) || (isClause(words) && !takesClause))
    return put(fitted, "The answer is a sentence of its own, inside another.");
  const hasTwoSigns =
    (/\p{Sc} ?$/u.test(before) && /\p{Sc}/u.test(fitted)) || (/^ ?%/.test(after) && /\D$/.test(fitted));
  if (hasTwoSigns) return put(fitted, "The answer may not fit the sign beside it.");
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

function isClause(answer: string): boolean {
  return SUBJECT.test(answer) || REPLY.test(answer) || VERB.test(answer.replace(RELATIVE, ""));
}

/** Without a sign or a word that the sentence already has beside the marker: "$400" after "$", "on 3 May" after "on". */
function withoutDoubles(answer: string, { before, after }: Slot): string {
  const lead = /(\p{Sc}) ?$|(?<!\S)(\p{L}+ )$/u.exec(before.slice(-40));
  const first = (lead?.[1] ?? lead?.[2] ?? "").toLowerCase();
  const rest = answer.toLowerCase().startsWith(first) ? answer.slice(first.length).trimStart() : answer;
  const tail = /^ ?([%％‰°\p{Sc}])|^( \p{L}+)/u.exec(after);
  const last = tail?.[1] ?? tail?.[2] ?? "";
  return (last && rest.endsWith(last) ? rest.slice(0, -last.length).trimEnd() : rest) || answer;
}

function joined(question: string, answer: string, { stop }: StockPhrases): string {
  const between = /[\r\n]/.test(answer) ? "\n\n" : stop === "。" ? "" : " ";
  return `${capitalised(question)}${STOP.test(question) ? "" : ":"}${between}${answer}`;
}

/** A word such as "iPhone" stays as it is. */
function capitalised(text: string): string {
  return text.replace(/^\p{Ll}(?=\p{Ll}*(?:[\s,.]|$))/u, (letter) => letter.toUpperCase());
}
