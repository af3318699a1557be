import { groupedBy } from "../document/grouped-by.js";
import { findMarkers, type Marker, replaceMarkers, withoutHoles, withoutMarkers } from "../document/markers.js";
import { type Passage, passagesOf } from "../document/passages.js";
import { lineEndOf, withLineEnds } from "../document/patch.js";
import { coverage, wordsOf } from "../document/plain-text.js";
import { splitSections } from "../document/sections.js";
import { type StockPhrases, stockPhrases } from "../document/stock-phrases.js";
import { isDropped, meaningOf } from "./answer-meaning.js";
import { answerSentence, type Worded } from "./answer-sentence.js";
import { questionKey } from "./marker-places.js";
import type { Question } from "./types.js";
import { hasWords } from "./worked-in.js";

/** A sentence, row or block as it stands once the questions `ids` are answered. */
export interface Placement extends Worded {
  ids: string[];
  /** What its wording goes by: a question's id, or `ID/2` for the second place that the question fills. */
  key: string;
}

export interface Placing {
  /** The answered question of the marker at an index of a section, which starts at `offset` in the text. */
  find(section: string, index: number, offset: number): Question | undefined;
  /** The author's own words for a whole sentence, by its key. */
  wording?: Record<string, string>;
  /** The author's own text. Without it, no sentence goes with a dropped proposal. */
  original?: string;
  /** How many places each question has filled so far. It is counted on. */
  filled?: Map<string, number>;
}

interface Answered {
  marker: Marker;
  question: Question;
}

/** Puts answers in their markers' places, and drops the list items that this leaves empty. */
export function placeAnswers(text: string, placing: Placing): { text: string; placements: Placement[] } {
  const placements: Placement[] = [];
  if (findMarkers(text).length === 0) return { text, placements };
  const { wording = {}, filled = new Map<string, number>(), original } = placing;
  const [eol, phrases] = [lineEndOf(text), stockPhrases(withoutMarkers(text, true))];
  const enter = (answered: Answered[], worded: Worded): string => {
    const ids = [...new Set(answered.map(({ question }) => question.id))];
    const keys = ids.map((id) => {
      const count = (filled.get(id) ?? 0) + 1;
      filled.set(id, count);
      return count > 1 ? `${id}/${count}` : id;
    });
    const key = keys.find((each) => wording[each]) ?? keys[0] ?? "";
    const own = wording[key];
    const placed = own ? answerWording(own, answered, ids[keys.indexOf(key)], phrases) : worded;
    placements.push({ ids, key, ...placed });
    return withLineEnds(placed.text, eol) || "\0";
  };
  let offset = 0;
  const sections = splitSections(text).map(({ id, title, level, heading, body }, index, all) => {
    const find = (marker: Marker): Question | undefined => placing.find(id, marker.index, offset);
    // The blocks go first, which moves the inline markers, so their questions are found before that.
    let inline = findMarkers(heading + body)
      .filter(({ block }) => block === undefined)
      .map((marker) => ({ marker, question: find(marker) }));
    const source = replaceMarkers(heading + body, (marker) => {
      const question = marker.block ? find(marker) : undefined;
      if (!question) return marker.raw;
      const placed = enter([{ marker, question }], answerBlock(marker, question));
      const isInside = ({ index }: Marker): boolean => index > marker.index && index < marker.index + marker.raw.length;
      inline = inline.filter((each) => !isInside(each.marker) || placed.includes(each.marker.raw));
      return placed;
    });
    offset += heading.length + body.length;
    const waiting = groupedBy(inline, ({ marker }) => marker.raw.replace(/\s+/g, " "));
    const next = ({ raw }: Marker): Question | undefined => waiting.get(raw.replace(/\s+/g, " "))?.shift()?.question;
    const text = replacePassages(source, next, (passage, answered) => {
      const placed = enter(answered, answerPassage(passage, answered, { source, heading, phrases, original }));
      return passage.kind === "row" ? placed.replace(/\s*\n\s*/g, " ") : placed;
    });
    const isEmptied = level > 0 && text.includes("\0") && !/[\p{L}\p{N}]/u.test(text.slice(heading.length));
    const last = placements.at(-1);
    if (last && isEmptied && (all[index + 1]?.level ?? 0) <= level) last.check = `Nothing is left under “${title}”.`;
    return text;
  });
  return { text: withoutHoles(sections.join("")), placements };
}

/** Replaces each passage that holds an answered marker. `next` is asked once for each inline marker, in order. */
function replacePassages(
  source: string,
  next: (marker: Marker) => Question | undefined,
  replacement: (passage: Passage, answered: Answered[]) => string,
): string {
  let [result, from] = ["", 0];
  for (const passage of markedPassages(source)) {
    const answered = findMarkers(passage.text).flatMap((marker) => {
      const question = next(marker);
      return question ? { marker, question } : [];
    });
    if (answered.length === 0) continue;
    result += source.slice(from, passage.start) + replacement(passage, answered);
    from = passage.end;
  }
  return result + source.slice(from);
}

/** The author's wording for the question `id`, with the answers put into the markers that it keeps. */
function answerWording(source: string, answered: Answered[], id: string | undefined, phrases: StockPhrases): Worded {
  const left = answered.filter(({ marker }) => marker.block === undefined).map(({ question }) => question);
  // The wording's own marker is the one that it has most likely done away with.
  left.sort((a, b) => Number(a.id === id) - Number(b.id === id));
  const next = (marker: Marker): Question | undefined => {
    const at = left.findIndex((each) => questionKey(each) === questionKey(marker));
    const [question] = at < 0 ? [] : left.splice(at, 1);
    return question && { ...question, replaced: undefined };
  };
  let check: string | undefined;
  const text = replacePassages(source, next, (passage, kept) => {
    const worded = answerPassage(passage, kept, { source, heading: "", phrases });
    check ??= worded.check;
    return worded.text || "\0";
  });
  const lost = left.find(
    (each) => each.id !== id && meaningOf(each.answer ?? "", each.kind) === "fact" && !hasWords(text, each.answer),
  );
  return { text: withoutHoles(text), check: lost ? `Your wording leaves out the answer “${lost.answer}”.` : check };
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
  answered: Answered[],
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
