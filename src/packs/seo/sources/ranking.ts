import type { Source, Subject } from "../../../crew/crew.js";
import { remembered } from "../measures/remembered.js";

/** A page that ranks for the keyword. */
export interface RankingPage {
  /** Its address, or the name of a saved file that gives none. */
  name: string;
  /** Its article as Markdown, without menus and footers. */
  text: string;
}

/** What is known of the competition. */
export interface Ranking {
  pages: RankingPage[];
  results: { title: string; url: string; snippet: string }[];
  /** What people also ask. */
  questions: string[];
}

const DATA = "ranking data";
const parse = remembered((text): Ranking => JSON.parse(text));

export function rankingOf({ sources }: Pick<Subject, "sources">): Ranking {
  const source = sources.find(({ kind, name }) => kind === "file" && name === DATA);
  return source ? parse(source.text) : { pages: [], results: [], questions: [] };
}

/** The whole of it for measures, and up to `room` characters of the pages for models, who get them as quoted material. */
export function rankingSources(ranking: Ranking, room: number): Source[] {
  const share = Math.floor(room / ranking.pages.length);
  const excerpts = ranking.pages.map(({ name, text }) => {
    const shown = text.length > share ? `${text.slice(0, share).replace(/\S*$/, "")}…` : text;
    return `@@ a competitor's page: ${name}\n${shown}`;
  });
  const data: Source = { name: DATA, kind: "file", text: JSON.stringify(ranking) };
  if (room === 0 || excerpts.length === 0) return [data];
  return [data, { name: "ranking pages", kind: "search", text: excerpts.join("\n\n") }];
}
