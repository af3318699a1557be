import type { Inputs, Source } from "../../../crew/crew.js";
import type { Stage } from "../../../crew/schema.js";
import { messageOf, QuorateError } from "../../../errors.js";
import type { Gathering } from "../../../run/gather.js";
import { type Ranking, type RankingPage, rankingSources } from "./ranking.js";

const FIRST_PAGE = 10;
/** The model is not known yet, so this is what a small one can read. */
const PAGE_TEXT = 12_000;

/** Reads the saved ranking pages. Where no `serp` stage will run, it also reads the search results and fetches. */
export async function gatherRanking(given: Gathering, stages: readonly Stage[]): Promise<Source[]> {
  const { inputs, warn, signal = new AbortController().signal } = given;
  const fetches = wantsFetch(inputs);
  if (!inputs.ranking && !inputs.serp && !fetches) return [];
  const pages = inputs.ranking ? (await import("./read-page.js")).readSavedPages(String(inputs.ranking), warn) : [];
  if (stages.some(({ record }) => record === "serp"))
    return pages.length > 0 ? rankingSources({ pages, results: [], questions: [] }, 0) : [];

  const { savedSearches, searchFor } = await import("./saved-searches.js");
  const keyword = String(inputs.keyword ?? "");
  let found = searchFor(savedSearches(given), keyword);
  if (fetches) {
    found ??= await (await import("../../../sources/search.js")).configuredSearch()?.(keyword, signal);
    if (!found) {
      const message = "fetch needs search results. Set a search service's key, or give --set serp=FILE.";
      throw new QuorateError("invalid_option", message);
    }
    const fetched = await fetchRanking(found.results, pages, inputs, signal);
    pages.push(...fetched.pages);
    for (const note of fetched.notes) warn(note);
  }
  return rankingSources({ pages, results: found?.results ?? [], questions: found?.questions ?? [] }, PAGE_TEXT);
}

export function wantsFetch({ fetch = "no" }: Inputs): boolean {
  if (/^(yes|true|on|no|false|off)$/i.test(String(fetch))) return /^(yes|true|on)$/i.test(String(fetch));
  throw new QuorateError("invalid_option", `fetch is “${fetch}”. Give --set fetch=yes or --set fetch=no.`);
}

/** Fetches the first results that are neither saved nor the user's own. `notes` names each that could not be read. */
export async function fetchRanking(
  results: Ranking["results"],
  saved: readonly RankingPage[],
  inputs: Inputs,
  signal: AbortSignal,
): Promise<{ pages: RankingPage[]; notes: string[] }> {
  const [{ pageFetcher }, { readPage }, { listedIn, siteOf }] = await Promise.all([
    import("./fetch-page.js"),
    import("./read-page.js"),
    import("./site.js"),
  ]);
  // No input can allow a private host, since whoever starts a run through a server gives the inputs.
  const fetchPage = pageFetcher({ allowHosts: listedIn(process.env.QUORATE_FETCH_ALLOW_HOSTS), signal });
  const urls = results
    .slice(0, FIRST_PAGE)
    .map(({ url }) => url)
    .filter((url) => !saved.some(({ name }) => name === url) && siteOf(url) !== siteOf(String(inputs.site ?? "")));
  const settled = await Promise.allSettled(urls.map(async (url) => readPage(await fetchPage(url), url)));
  signal.throwIfAborted();
  return {
    pages: settled.flatMap((each) => (each.status === "fulfilled" ? each.value : [])),
    notes: settled.flatMap((each, at) =>
      each.status === "rejected" ? `${urls[at]} was not read: ${messageOf(each.reason)}.` : [],
    ),
  };
}
