import { z } from "zod";
import type { RecordContext, RecordKind } from "../../../agents/record-kind.js";
import type { Source } from "../../../crew/crew.js";
import { comparable } from "../../../document/plain-text.js";
import { QuorateError } from "../../../errors.js";
import { configuredSearch } from "../../../sources/search.js";
import type { SearchResults } from "../../../sources/search-reply.js";
import { outlineOf } from "../sources/compare-pages.js";
import { fetchRanking, wantsFetch } from "../sources/gather-ranking.js";
import { type Ranking, rankingOf, rankingSources } from "../sources/ranking.js";
import { INTENTS, type Intent, type RankedPage, recordOf, type SerpData } from "../sources/research.js";
import { savedSearches, searchFor } from "../sources/saved-searches.js";
import { siteOf } from "../sources/site.js";
import { askResearch, keywordOf, searchesAsked } from "./ask-research.js";
import { serpSchema } from "./schemas.js";
import { crossChecked, furtherQueries } from "./serp-queries.js";
import { parseSerp, serpArtifact } from "./serp-text.js";

type Unlabelled = Omit<RankedPage, "intent">;

const FIRST_PAGE = 10;
/** A small model labels one result a call, and reads every source again for each section that it writes. */
const SMALL_PAGE = 5;
/** How many characters of the ranking pages a strong model reads. */
const PAGE_TEXT = 40_000;

/** What ranks for the keyword. Results come from a search service or a saved reply; the model only labels them. */
export const serp: RecordKind = {
  schema: serpSchema,

  async check(given) {
    if (!comparable(keywordOf(given))) {
      throw new QuorateError("invalid_option", "The keyword needs a word in it: --set keyword=TEXT.");
    }
    if (savedSearches(given).length > 0 || configuredSearch()) return;
    throw new QuorateError(
      "invalid_option",
      "There is no source of search results. Set SERPER_API_KEY, SERPAPI_API_KEY, BRAVE_API_KEY or SEARXNG_URL, " +
        "or give a saved reply from one of them with --set serp=FILE.",
    );
  },

  async produce(context) {
    const previous = recordOf([context.previous?.data], "serp");
    const data = previous ? structuredClone(previous) : await firstSearch(context);
    if (previous && context.feedback.length > 0 && context.strategies.length === 0) {
      data.results = await labelled(context, data.results);
    }
    for (const kind of searchesAsked(context)) await searchFurther(context, data, kind);
    const cited = data.results.slice(0, context.small ? SMALL_PAGE : 2 * FIRST_PAGE);
    const text = cited.map(({ title, url, snippet }) => `${title}\n${url}\n${snippet}`).join("\n\n");
    const sources: Source[] = text ? [{ name: "search results", kind: "search", text }] : [];
    const ranking = await withRankingPages(context, data);
    if (ranking.pages.length > 0) sources.push(...rankingSources(ranking, context.small ? 0 : PAGE_TEXT));
    return { artifact: serpArtifact(data), sources };
  },

  parse: (text) => serpArtifact(parseSerp(text)),
};

/** The saved pages, and with `fetch` the rest of the keyword's own results. Notes them in the record. */
async function withRankingPages(context: RecordContext, data: SerpData): Promise<Ranking> {
  const results = data.results.filter(({ query }) => query === data.queries[0]);
  const pages = [...rankingOf(context).pages];
  if (wantsFetch(context.inputs) && !data.pages) {
    const fetched = await context.once("ranking pages", (signal) =>
      fetchRanking(results, pages, context.inputs, signal),
    );
    pages.push(...fetched.pages);
    data.notes.push(...fetched.notes);
  }
  if (pages.length > 0 || wantsFetch(context.inputs)) data.pages = pages.map(outlineOf);
  return { pages, results, questions: data.questions };
}

async function firstSearch(context: RecordContext): Promise<SerpData> {
  const keyword = keywordOf(context);
  const saved = savedSearches(context);
  const found = searchFor(saved, keyword) ?? (await liveSearch(context, keyword));
  const query = found.query || keyword;
  const notes = saved.length > 0 ? [`The results come from a saved reply, ${context.inputs.serp}.`] : [];
  if (comparable(query) !== comparable(keyword)) notes.push(`That reply is for "${query}", not for "${keyword}".`);
  const features = [...(found.results.length > 0 ? ["organic results"] : []), ...found.features];
  const site = String(context.inputs.site ?? "");
  const data: SerpData = {
    kind: "serp",
    keyword,
    site,
    queries: [],
    results: [],
    features,
    questions: [],
    related: [],
    notes,
  };
  await addPage(context, data, { ...found, query }, FIRST_PAGE);
  return data;
}

async function liveSearch(context: RecordContext, query: string): Promise<SearchResults> {
  return context.once(`search:${query}`, async (signal) => {
    const search = configuredSearch();
    if (search) return search(query, signal);
    throw new QuorateError("invalid_option", "This run needs the search service that it started with. Set its key.");
  });
}

/** Without a search service, the further replies in the saved file stand in, in their order. */
async function searchFurther(context: RecordContext, data: SerpData, kind: string): Promise<void> {
  const pages: SearchResults[] = [];
  if (configuredSearch()) {
    for (const query of await furtherQueries(context, data, kind)) pages.push(await liveSearch(context, query));
  } else {
    const unused = savedSearches(context).filter(({ query }) => query && !data.queries.includes(query));
    pages.push(...unused.slice(0, kind === "simpler" ? 1 : 3));
  }
  const lack = configuredSearch() ? `There was no ${kind} query to try.` : "Searching again needs a search service.";
  if (pages.length === 0 && !data.notes.includes(lack)) data.notes.push(lack);
  for (const found of pages) {
    const results = kind === "related" ? crossChecked(found.results, data) : found.results;
    const dropped = found.results.length - results.length;
    if (dropped > 0) data.notes.push(`Left out of "${found.query}" as off the topic: ${dropped}.`);
    if (data.features.length === 0 && results.length > 0) {
      data.features = ["organic results", ...found.features];
      data.notes.push(`The features are those of "${found.query}".`);
    }
    await addPage(context, data, { ...found, results }, context.small ? SMALL_PAGE : FIRST_PAGE);
  }
}

async function addPage(context: RecordContext, data: SerpData, found: SearchResults, limit: number): Promise<void> {
  const seen = new Set(data.results.map(({ url }) => url));
  const fresh = found.results.filter(({ url }) => !seen.has(url) && seen.add(url)).slice(0, limit);
  const pages = fresh.map((result) => ({ ...result, query: found.query }));
  data.results.push(...(await labelled(context, pages)));
  data.queries.push(found.query);
  data.questions = [...new Set([...data.questions, ...found.questions])];
  data.related = [...new Set([...data.related, ...found.related])];
}

async function labelled(context: RecordContext, pages: Unlabelled[]): Promise<RankedPage[]> {
  if (pages.length === 0) return [];
  const describe = ({ title, url, snippet }: Unlabelled): string => `${title} (${siteOf(url)})\n${snippet}`;
  const labels: Record<string, Intent> = {};
  if (context.small) {
    for (const [index, each] of pages.entries()) {
      const task = { task: "label-result", data: describe(each), outputTokens: 8 };
      labels[`r${index + 1}`] = await askResearch<Intent>(context, task, { kind: "choice", choices: INTENTS });
    }
  } else {
    const schema = z.object(Object.fromEntries(pages.map((_, index) => [`r${index + 1}`, z.enum(INTENTS)])));
    const data = pages.map((each, index) => `r${index + 1}: ${describe(each)}`).join("\n\n");
    const task = { task: "label-results", data, outputTokens: 40 + pages.length * 12 };
    Object.assign(labels, await askResearch(context, task, { kind: "json", schema }));
  }
  return pages.flatMap((each, index) => {
    const intent = labels[`r${index + 1}`];
    return intent ? [{ ...each, intent }] : [];
  });
}
