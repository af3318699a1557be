import { findMarkers, type Marker, replaceMarkers, withoutHoles, withoutMarkers } from "../document/markers.js";
import { type Passage, passagesOf } from "../document/passages.js";
import { lineEndOf, withLineEnds } from "../document/patch.js";
import { coverage, wordsOf } from "../document/plain-text.js";
import { splitSections } from "../document/sections.js";
import { type StockPhrases, stockPhrases } from "../document/stock-phrases.js";
import { answerSentence, isDropped, meaningOf, type Worded } from "./answer-sentence.js";
import { questionKey } from "./questions.js";
import type { Question } from "./types.js";

/** A sentence, row or block as it stands once the questions `ids` are answered. */
export interface Placement extends Worded {
  ids: string[];
}

export interface Placing {
  /** The answered question that a marker in a section stands for. */
  find(marker: Marker, section: string): Question | undefined;
  /** The author's own words for a whole sentence, by one of its questions. */
  wording?: Record<string, string>;
  /** The author's own text. Without it, no sentence goes with a dropped proposal. */
  original?: string;
}

/** Keeps a writer from bringing back a marker that was answered, unless it may be a like one that is still open. */
export function withAnswers(text: string, questions: readonly Question[]): string {
  if (questions.every(({ answer }) => answer === undefined)) return text;
  const find: Placing["find"] = (marker, section) => {
    const alike = questions.filter((each) => questionKey(each) === questionKey(marker));
    const here = alike.filter((each) => each.section === section);
    const meant = here.length > 0 ? here : alike;
    const isOpen = meant.some(({ marked, answer }) => marked && answer === undefined);
    return isOpen ? undefined : meant.findLast(({ answer }) => answer !== undefined);
  };
  return placeAnswers(text, { find }).text;
}

/** Puts answers in their markers' places, and drops the list items that this leaves empty. */
export function placeAnswers(text: string, placing: Placing): { text: string; placements: Placement[] } {
  const placements: Placement[] = [];
  if (findMarkers(text).length === 0) return { text, placements };
  const [eol, phrases] = [lineEndOf(text), stockPhrases(withoutMarkers(text, true))];
  const enter = (questions: Question[], worded: Worded): string => {
    const ids = questions.map(({ id }) => id);
    const own = ids.map((id) => placing.wording?.[id]).find(Boolean);
    const placed = own ? { ids, text: own } : { ids, ...worded };
    placements.push(placed);
    return withLineEnds(placed.text, eol) || "\0";
  };
  const sections = splitSections(text).map(({ id, title, level, heading, body }, index, all) => {
    const source = replaceMarkers(heading + body, (marker) => {
      const question = marker.block ? placing.find(marker, id) : undefined;
      return question ? enter([question], answerBlock(marker, question)) : marker.raw;
    });
    let [result, from] = ["", 0];
    for (const passage of markedPassages(source)) {
      const answered = findMarkers(passage.text).flatMap((marker) => {
        const question = placing.find(marker, id);
        return question ? { marker, question } : [];
      });
      if (answered.length === 0) continue;
      const worded = answerPassage(passage, answered, { source, heading, phrases, original: placing.original });
      const questions = answered.map(({ question }) => question);
      const placed = enter(questions, worded);
      result +=
        source.slice(from, passage.start) + (passage.kind === "row" ? placed.replace(/\s*\n\s*/g, " ") : placed);
      from = passage.end;
    }
    const text = result + source.slice(from);
    const isEmptied = level > 0 && text.includes("\0") && !/[\p{L}\p{N}]/u.test(text.slice(heading.length));
    const last = placements.at(-1);
    if (last && isEmptied && (all[index + 1]?.level ?? 0) <= level) last.check = `Nothing is left under “${title}”.`;
    return text;
  });
  return { text: withoutHoles(sections.join("")), placements };
}

function answerBlock({ block = "" }: Marker, { answer = "", replaced = "" }: Question): Worded {
  if (isDropped(answer, "proposal")) return { text: replaced };
  if (meaningOf(answer, "proposal") === "accept") return { text: block };
  return { text: `${answer}\n\n${block}`, check: "Your words stand above the proposal, which is itself unchanged." };
}

/** The passages that hold an inline marker. A marker that no passage holds whole is one by itself. */
function markedPassages(text: string): Passage[] {
  const markers = findMarkers(text).filter(({ block }) => block === undefined);
  const passages = markers.length > 0 ? passagesOf(text) : [];
  const holders = markers.map(({ raw, index }): Passage => {
    const end = index + raw.length;
    const holder = passages.find((each) => each.start <= index && each.end >= end);
    return holder ?? { kind: "sentence", text: raw, start: index, end, proposed: false };
  });
  return [...new Set(holders)].filter((each, index, all) => each.start >= (all[index - 1]?.end ?? 0));
}

function answerPassage(
  { text, kind, start, end }: Passage,
  answered: { marker: Marker; question: Question }[],
  { source, heading, phrases, original }: { source: string; heading: string; phrases: StockPhrases; original?: string },
): Worded {
  const allDropped =
    answered.length === findMarkers(text).length &&
    answered.every(({ question }) => isDropped(question.answer ?? "", question.kind));
  const replaced = answered.find(({ question }) => question.replaced)?.question.replaced;
  if (allDropped && replaced) return { text: replaced };
  const around = {
    kind,
    isParagraph: /(^|[\r\n])$/.test(source.slice(0, start)) && /^[ \t]*([\r\n]|$)/.test(source.slice(end)),
    isSection: source.slice(heading.length).trim() === text,
    isDisposable: allDropped && original !== undefined && !holdsAuthorsWords(text, original),
  };
  return answered.reduceRight<Worded>(
    (rest, { marker, question }) => {
      if (rest.text === "") return rest;
      const [before, after] = [rest.text.slice(0, marker.index), rest.text.slice(marker.index + marker.raw.length)];
      const worded = answerSentence(marker, question.answer ?? "", { ...around, before, after }, phrases);
      return { text: worded.text, check: worded.text ? (worded.check ?? rest.check) : undefined };
    },
    { text },
  );
}

/** A figure may be a source's, so a sentence with one is kept too. */
function holdsAuthorsWords(sentence: string, original: string): boolean {
  const rest = withoutMarkers(sentence);
  const words = new Set(wordsOf(rest));
  const isLike = ({ text }: Passage): boolean =>
    coverage(text, words) >= 0.5 || coverage(rest, new Set(wordsOf(text))) >= 0.6;
  return /\d/.test(rest) || passagesOf(original).some((each) => each.kind !== "heading" && isLike(each));
}
