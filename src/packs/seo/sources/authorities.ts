import type { Subject } from "../../../crew/crew.js";
import { addressesIn } from "./addresses.js";
import { rankingOf } from "./ranking.js";
import { recordOf } from "./research.js";
import { listedIn, siteOf } from "./site.js";

type Given = Pick<Subject, "inputs" | "sources" | "records">;

/** Governments, universities and reference works may rank, but sell nothing against the user. */
const PUBLIC_BODY =
  /(?:^|\.)(?:gov|edu|mil|int|(?:gov|gouv|govt|edu|ac|nhs)\.[a-z]{2}|gc\.ca|europa\.eu|wikipedia\.org)$/;
const HOME_PAGE = /^https?:\/\/[^/]+\/?$/;
const NAMED_LINK = /(?<!!)\[([^[\]]{1,200})\]\((https?:\/\/[^\s()]{1,2000})/g;

/** Says why the article must not link to an address, if so. A competitor that the author cites is their own choice. */
export function linkPolicy(given: Given): (url: string) => string | undefined {
  const never = listedIn(given.inputs.neverLink).map((domain) => domain.replace(/^www\./, ""));
  const ranking = new Set(rankedAddresses(given).map(siteOf));
  const briefed = recordOf(given.records, "brief")?.links?.map(({ url }) => url) ?? [];
  const chosen = new Set([String(given.inputs.site ?? ""), ...briefed, ...authorsLinks(given)].map(siteOf));
  return (url) => {
    const host = hostOf(url);
    if (never.some((domain) => host === domain || host.endsWith(`.${domain}`))) return "is on your neverLink list";
    const competes = ranking.has(siteOf(url)) && !chosen.has(siteOf(url)) && !PUBLIC_BODY.test(host);
    return host && competes ? "competes for this search" : undefined;
  };
}

/** What is worth citing: the author's own sources, public bodies that rank, and what the ranking pages rely on. */
export function authoritiesOf(given: Given): { title: string; url: string }[] {
  const { pages, results } = rankingOf(given);
  const cited = pages.flatMap(({ name, text }) =>
    [...text.matchAll(NAMED_LINK)]
      .map(([, title = "", url = ""]) => ({ title, url, by: name }))
      .filter(({ url }) => siteOf(url) !== siteOf(name)),
  );
  const citers = (url: string): number => new Set(cited.flatMap((each) => (each.url === url ? each.by : []))).size;
  const whyBarred = linkPolicy(given);
  const seen = new Set<string>();
  return [
    ...authorsLinks(given).map((url) => ({ title: "From the author's material", url })),
    ...(recordOf(given.records, "serp")?.results ?? results).filter(({ url }) => PUBLIC_BODY.test(hostOf(url))),
    ...cited.filter(({ url }) => PUBLIC_BODY.test(hostOf(url)) || (citers(url) > 1 && !HOME_PAGE.test(url))),
  ]
    .filter(({ url }) => hostOf(url) && !whyBarred(url) && !seen.has(url) && seen.add(url))
    .map(({ title, url }) => ({ title, url }));
}

function rankedAddresses(given: Given): string[] {
  const { pages, results } = rankingOf(given);
  const found = [...results, ...(recordOf(given.records, "serp")?.results ?? [])];
  return [...pages.map(({ name }) => name), ...found.map(({ url }) => url)];
}

function authorsLinks({ sources }: Given): string[] {
  return sources
    .filter(({ kind }) => kind === "input" || kind === "context" || kind === "brief" || kind === "answer")
    .flatMap(({ text }) => addressesIn(text));
}

function hostOf(url: string): string {
  return URL.canParse(url) ? new URL(url).hostname : "";
}
