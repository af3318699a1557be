// Which question each marker in a document stands for.

import { groupedBy } from "../document/grouped-by.js";
import { findMarkers, type Marker, withoutMarkers } from "../document/markers.js";
import { type Passage, passagesOf } from "../document/passages.js";
import { comparable, similarity } from "../document/plain-text.js";
import type { Section } from "../document/sections.js";
import type { Question } from "./types.js";

/** The markers that one answer fills. */
export interface Place extends Pick<Marker, "kind" | "text" | "block"> {
  key: string;
  section: string;
  /** The sentence or row that holds it, or the block that it covers. */
  passage: string;
  /** The start of that passage without its markers, by which equal markers are told apart. A row's begins with `|`. */
  context: string;
  /** It is one of several that ask the same in one column of a table. */
  isPerRow: boolean;
  /** `index` is in the section's heading and body. */
  markers: { section: string; index: number }[];
}

/** Finds the question of the marker at an index of a section. */
export type Finder = (section: string, index: number) => Question | undefined;

const CONTEXT_LENGTH = 200;
/** Past this many pairs of equal markers and questions, they are taken in order and not compared. */
const MOST_COMPARED = 2500;

/** In a proposal, signs count: $10 is not 10%. */
export function questionKey({ kind, text }: Pick<Marker, "kind" | "text">): string {
  const signs = kind === "proposal" ? (text.match(/[\p{Sc}\p{Sm}%‰°]/gu) ?? []) : [];
  return `${kind} ${comparable(text)}${signs.join("")}`;
}

/**
 * Each proposal is a place of its own. A question that is repeated word for word is one place, except down a column of
 * a table, where each row asks about something else.
 */
export function placesOf(sections: readonly Section[]): Place[] {
  const found = sections.flatMap(markersIn);
  const columns = groupedBy(found, ({ column }) => column);
  const places = new Map<unknown, Place>();
  for (const { column, ...place } of found) {
    const isPerRow = column !== undefined && (columns.get(column)?.length ?? 0) > 1;
    const id = place.kind === "proposal" || isPerRow ? place : place.key;
    places.set(id, { ...place, isPerRow, markers: [...(places.get(id)?.markers ?? []), ...place.markers] });
  }
  return [...places.values()];
}

/** Gives each place the likest question with its words, each question once. Of equally like ones, the first is taken. */
export function matchPlaces(places: readonly Place[], questions: readonly Question[]): Map<Place, Question> {
  const matched = new Map<Place, Question>();
  const taken = new Set<Question>();
  const pair = (place: Place, question: Question | undefined): void => {
    if (!question || matched.has(place) || taken.has(question)) return;
    matched.set(place, question);
    taken.add(question);
  };
  const byKey = groupedBy(questions, questionKey);
  for (const [key, own] of groupedBy(places, (place) => place.key)) {
    const alike = byKey.get(key) ?? [];
    if (own.length * alike.length > MOST_COMPARED) {
      const same = groupedBy(alike, ({ context }) => context);
      for (const place of own) pair(place, same.get(place.context)?.shift());
      const left = alike.filter((each) => !taken.has(each));
      for (const place of own) if (!matched.has(place)) pair(place, left.shift());
      continue;
    }
    const pairs = own.flatMap((place) => alike.map((question) => ({ place, question, fit: fitOf(place, question) })));
    for (const { place, question } of pairs.sort((a, b) => b.fit - a.fit)) pair(place, question);
  }
  return matched;
}

export function finderOf(matched: Iterable<[Place, Question]>): Finder {
  const found = new Map<string, Question>();
  for (const [{ markers }, question] of matched)
    for (const { section, index } of markers) found.set(`${index} ${section}`, question);
  return (section, index) => found.get(`${index} ${section}`);
}

/** The passage counts for more than the section, whose id changes when a namesake is added before it. */
function fitOf(place: Place, { context, section, mergedInto }: Question): number {
  const likeness = context === place.context ? 1.1 : similarity(context ?? "", place.context);
  return likeness + (section === place.section ? 0.3 : 0) - (mergedInto ? 2 : 0);
}

function markersIn({ id, heading, body }: Section): (Omit<Place, "isPerRow"> & { column?: string })[] {
  const source = heading + body;
  const markers = findMarkers(source);
  const passages = markers.length > 0 ? passagesOf(source) : [];
  let at = 0;
  return markers.map(({ kind, text, raw, block, index }) => {
    while ((passages[at]?.end ?? Number.POSITIVE_INFINITY) <= index) at++;
    const next = passages[at];
    const holder = block === undefined && next && next.start <= index ? next : undefined;
    const key = questionKey({ kind, text });
    const passage = block ?? holder?.text ?? raw;
    const isRow = holder?.kind === "row";
    return {
      kind,
      text,
      block,
      key,
      section: id,
      passage,
      context: (isRow ? "|" : "") + comparable(withoutMarkers(passage)).slice(0, CONTEXT_LENGTH),
      column: isRow ? [id, holder.header, cellOf(holder, index), key].join("\n") : undefined,
      markers: [{ section: id, index }],
    };
  });
}

function cellOf({ text, start }: Passage, index: number): number {
  return text.slice(0, index - start).split(/(?<!\\)\|/).length;
}
