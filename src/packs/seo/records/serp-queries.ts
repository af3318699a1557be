import type { RecordContext } from "../../../agents/record-kind.js";
import { comparable } from "../../../document/plain-text.js";
import { QuorateError } from "../../../errors.js";
import type { SearchResult } from "../../../sources/search-reply.js";
import { isFunctionWord, overlap, termsOf } from "../sources/phrases.js";
import type { SerpData } from "../sources/research.js";
import { siteOf } from "../sources/site.js";
import { askLines } from "./ask-research.js";

const QUERIES = 3;
const MODIFIER = /^(best|top|cheap|cheapest|free|easy|simple|ultimate|complete|guide|online|20\d\d)$/;

/** The queries of one ladder step that have not been searched yet. */
export async function furtherQueries(context: RecordContext, data: SerpData, kind: string): Promise<string[]> {
  const tried = new Set(data.queries.map(comparable));
  return (await candidates(context, data, kind))
    .filter((query) => comparable(query) && !tried.has(comparable(query)) && tried.add(comparable(query)))
    .slice(0, kind === "simpler" ? 1 : QUERIES);
}

/** A related search may drift. A result counts if it names the topic, or if its site ranks for an earlier query. */
export function crossChecked(results: SearchResult[], data: SerpData): SearchResult[] {
  const sites = new Set(data.results.map(({ url }) => siteOf(url)));
  const topic = new Set(termsOf(data.keyword));
  return results.filter(
    ({ title, snippet, url }) => sites.has(siteOf(url)) || overlap(termsOf(`${title} ${snippet}`), topic) > 0,
  );
}

async function candidates(context: RecordContext, data: SerpData, kind: string): Promise<string[]> {
  const words = data.keyword.toLowerCase().split(" ");
  if (kind === "simpler") {
    const cut = words.findIndex((word, at) => at > 1 && /^(for|with|without|in|near|under|at|on)$/.test(word));
    const core = words
      .slice(0, cut < 0 ? undefined : cut)
      .filter((word) => !isFunctionWord(word) && !MODIFIER.test(word));
    return [core, core.slice(1)].map((kept) => kept.join(" "));
  }
  if (kind === "variations") {
    const offered = await askLines(context, { task: "vary-keyword", data: data.keyword }, QUERIES);
    const number = data.keyword.endsWith("s") ? data.keyword.slice(0, -1) : `${data.keyword}s`;
    return [...offered.filter((query) => query.length <= 120), number, ...data.related];
  }
  if (kind === "related") return [...data.related, ...data.questions, ...data.results.map(({ title }) => title)];
  throw new QuorateError("invalid_crew", `A serp record cannot search "${kind}". Use simpler, variations or related.`);
}
