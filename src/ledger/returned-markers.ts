// Markers that come back into a text after they were answered.

import { coverage, similarity, wordsOf } from "../document/plain-text.js";
import { splitSections } from "../document/sections.js";
import { placeAnswers } from "./answers.js";
import { finderOf, matchPlaces, type Place, placesOf, questionKey } from "./marker-places.js";
import type { Question } from "./types.js";

/** The places whose question has its answer already. A proposal in a new sentence, or a new row's question, is new. */
export function returnedPlaces(places: readonly Place[], questions: readonly Question[]): Map<Place, Question> {
  const openFirst = questions
    .map((each) => ({ ...each, mergedInto: undefined }))
    .sort((a, b) => Number(a.answer !== undefined) - Number(b.answer !== undefined));
  const returned = [...matchPlaces(places, openFirst)].filter(
    ([place, question]) =>
      question.answer !== undefined &&
      (isSamePassage(place, question) || (place.kind === "question" && !areRows(place, question))),
  );
  return new Map(returned);
}

/** Keeps a writer from bringing back a marker that was answered, unless it may be a like one that is still open. */
export function withAnswers(text: string, questions: readonly Question[]): string {
  if (questions.every(({ answer }) => answer === undefined)) return text;
  const places = placesOf(splitSections(text));
  const returned = returnedPlaces(places, questions);
  // A writer also rewords the sentence around a marker.
  for (const place of places.filter((each) => !returned.has(each))) {
    const alike = questions.filter((each) => questionKey(each) === place.key);
    const here = alike.filter(({ section }) => section === place.section);
    const meant = here.length > 0 ? here : alike;
    if (meant.some(({ marked, answer }) => marked && answer === undefined)) continue;
    const last = meant.findLast((each) => each.answer !== undefined && !areRows(place, each));
    if (last) returned.set(place, last);
  }
  return placeAnswers(text, { find: finderOf(returned) }).text;
}

/** A question that was stored without its passage goes by its section. */
function isSamePassage(place: Place, { context, section }: Question): boolean {
  if (context === undefined) return section === place.section;
  const isWithin = context === place.context || coverage(place.context, new Set(wordsOf(context))) === 1;
  // The rows of a table are much alike.
  return isWithin || (!place.context.startsWith("|") && similarity(context, place.context) >= 0.5);
}

function areRows(place: Place, { context = "" }: Question): boolean {
  return place.context.startsWith("|") && context.startsWith("|");
}
