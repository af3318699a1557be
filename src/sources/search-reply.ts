import { decodeHTML } from "entities";
import { QuorateError } from "../errors.js";

export type ProviderName = "Serper" | "SerpApi" | "Brave" | "SearXNG";

export interface SearchResult {
  title: string;
  url: string;
  snippet: string;
}

/** One result page, in the same form from every provider. */
export interface SearchResults {
  /** Empty when a saved reply does not say. */
  query: string;
  results: SearchResult[];
  /** What the page shows beside its links, such as a knowledge panel. */
  features: string[];
  /** "People also ask". */
  questions: string[];
  related: string[];
}

/** Where a provider keeps each part of its reply, as dotted paths. */
interface Layout {
  query: string;
  results: string;
  link: string;
  snippet: string;
  questions?: string;
  related?: string;
  features: Record<string, string>;
}

const LAYOUTS: Record<ProviderName, Layout> = {
  Serper: {
    query: "searchParameters.q",
    results: "organic",
    link: "link",
    snippet: "snippet",
    questions: "peopleAlsoAsk",
    related: "relatedSearches",
    features: {
      answerBox: "featured snippet",
      knowledgeGraph: "knowledge panel",
      topStories: "news",
      videos: "videos",
      images: "images",
      places: "local results",
      shopping: "shopping",
      ads: "ads",
    },
  },
  SerpApi: {
    query: "search_parameters.q",
    results: "organic_results",
    link: "link",
    snippet: "snippet",
    questions: "related_questions",
    related: "related_searches",
    features: {
      ai_overview: "AI overview",
      answer_box: "featured snippet",
      knowledge_graph: "knowledge panel",
      top_stories: "news",
      inline_videos: "videos",
      inline_images: "images",
      local_results: "local results",
      shopping_results: "shopping",
      discussions_and_forums: "discussions",
      ads: "ads",
    },
  },
  Brave: {
    query: "query.original",
    results: "web.results",
    link: "url",
    snippet: "description",
    questions: "faq.results",
    features: {
      "infobox.results": "knowledge panel",
      "news.results": "news",
      "videos.results": "videos",
      "locations.results": "local results",
      "discussions.results": "discussions",
    },
  },
  SearXNG: {
    query: "query",
    results: "results",
    link: "url",
    snippet: "content",
    related: "suggestions",
    features: { answers: "featured snippet", infoboxes: "knowledge panel" },
  },
};

const MOST_RESULTS = 100;

export function readSearchReply(provider: ProviderName, reply: unknown): SearchResults {
  const layout = LAYOUTS[provider];
  const listed = listAt(reply, layout.results).slice(0, MOST_RESULTS);
  const phrases = (path: string | undefined, field: string): string[] =>
    listAt(reply, path)
      .slice(0, MOST_RESULTS)
      .map((item) => textOf(typeof item === "string" ? item : valueAt(item, field)))
      .filter(Boolean);
  const questions = phrases(layout.questions, "question");
  const related = phrases(layout.related, "query");
  const features = [
    ...Object.entries(layout.features).flatMap(([path, name]) => (isFilled(valueAt(reply, path)) ? [name] : [])),
    listed.some((item) => isFilled(valueAt(item, "sitelinks") ?? valueAt(item, "cluster"))) && "sitelinks",
    questions.length > 0 && "people also ask",
    related.length > 0 && "related searches",
  ].filter((name) => name !== false);
  const results = listed
    .map((item) => ({
      title: textOf(valueAt(item, "title")),
      url: addressOf(String(valueAt(item, layout.link)).trim(), valueAt(item, "displayed_link")),
      snippet: textOf(valueAt(item, layout.snippet)),
    }))
    .filter(({ url }) => /^https?:\/\/\S{1,2000}$/i.test(url) && URL.canParse(url));
  return { query: textOf(valueAt(reply, layout.query)), results, features, questions, related };
}

/**
 * SerpApi sometimes passes on Google's own redirect, whose target may be encrypted. The site that Google displays then
 * stands for the page, and failing that the redirect itself, so that the result keeps its rank.
 */
function addressOf(link: string, displayed: unknown): string {
  if (!/^\/(?:goto|url)\?/.test(link)) return link;
  const redirect = new URL(link, "https://www.google.com");
  const target = redirect.searchParams.get("url") ?? redirect.searchParams.get("q") ?? "";
  if (/^https?:\/\//.test(target)) return target;
  const site = /^(?:https?:\/\/)?((?:[\w-]+\.)+[a-z]{2,})(?![\w.])/i.exec(textOf(displayed))?.[1];
  return site ? `https://${site}/` : redirect.href;
}

export function providerOf(reply: unknown): ProviderName | undefined {
  const has = (path: string): boolean => valueAt(reply, path) !== undefined;
  if (has("organic") || has("searchParameters")) return "Serper";
  if (has("organic_results") || has("search_metadata")) return "SerpApi";
  if (has("web.results") || has("query.original")) return "Brave";
  return Array.isArray(valueAt(reply, "results")) ? "SearXNG" : undefined;
}

/** Reads a saved reply of any provider, or an array of them. */
export function readSavedSearches(text: string, name: string): SearchResults[] {
  const fix = "Save the JSON reply of Serper, SerpApi, Brave or SearXNG.";
  let parsed: unknown;
  try {
    parsed = JSON.parse(text.trim());
  } catch (cause) {
    throw new QuorateError("invalid_input", `${name} is not JSON. ${fix}`, { cause });
  }
  return (Array.isArray(parsed) && parsed.length > 0 ? parsed : [parsed]).map((reply) => {
    const provider = providerOf(reply);
    if (!provider) throw new QuorateError("invalid_input", `${name} holds no search results. ${fix}`);
    return readSearchReply(provider, reply);
  });
}

export function valueAt(value: unknown, path: string): unknown {
  return path.split(".").reduce((inner, key) => Object(inner)[key], value);
}

function listAt(value: unknown, path: string | undefined): unknown[] {
  const found = path && valueAt(value, path);
  return Array.isArray(found) ? found : [];
}

function isFilled(value: unknown): boolean {
  return typeof value === "object" && value !== null && Object.keys(value).length > 0;
}

function textOf(value: unknown): string {
  if (typeof value !== "string") return "";
  return decodeHTML(value.slice(0, 2000).replace(/<\/?(?:strong|b|em|i|span|br)\b[^<>]{0,200}>/gi, ""))
    .replace(/[\s\p{Cc}]+/gu, " ")
    .trim();
}
