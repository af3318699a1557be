// The data of the `serp`, `keywords` and `brief` records. Agents write it and measures read it.
import { siteOf } from "./site.js";

export const INTENTS = ["informational", "commercial", "transactional", "navigational"] as const;
export const FUNNEL = ["awareness", "consideration", "decision"] as const;
export type Intent = (typeof INTENTS)[number];
export type FunnelStage = (typeof FUNNEL)[number];

export interface RankedPage {
  /** The search that first found it. */
  query: string;
  title: string;
  url: string;
  snippet: string;
  intent: Intent;
}

export interface SerpData {
  kind: "serp";
  keyword: string;
  /** The user's own site, which is no competitor. */
  site: string;
  /** The first is the user's own. */
  queries: string[];
  results: RankedPage[];
  features: string[];
  questions: string[];
  related: string[];
  notes: string[];
  /** The ranking pages that were read. */
  pages?: { name: string; words: number; headings: string[] }[];
}

export interface Keyword {
  keyword: string;
  cluster: string;
  intent: Intent;
  funnel: FunnelStage;
  /** Observed in results or an export, or suggested by a model. */
  origin: "observed" | "suggested";
  /** Only ever from an export. */
  volume: number | null;
  difficulty: number | null;
}

export interface KeywordData {
  kind: "keywords";
  keyword: string;
  /** The most promising first. */
  keywords: Keyword[];
  notes: string[];
}

export interface BriefData {
  kind: "brief";
  keyword: string;
  title: string;
  description: string;
  audience: string;
  intent: string;
  words: number;
  outline: { heading: string; notes: string; words?: number }[];
  keywords: string[];
  /** What the opening, which has no heading, should say. */
  introduction?: string;
  /** What the ranking pages share, and what people ask that none of them answers. */
  terms?: string[];
  unanswered?: string[];
  /** The site's own pages that may compete with the article. */
  overlap?: string[];
  notes?: string[];
  /** Null when there was neither a page list nor an authority to take them from. */
  links: { kind: "internal" | "source"; title: string; url: string }[] | null;
}

type Research = SerpData | KeywordData | BriefData;

/** The last record of a kind, whatever its stage is called. */
export function recordOf<Kind extends Research["kind"]>(
  records: readonly unknown[] | Record<string, unknown>,
  kind: Kind,
): Extract<Research, { kind: Kind }> | undefined {
  return Object.values(records).findLast(
    (data): data is Extract<Research, { kind: Kind }> => Object(data).kind === kind,
  );
}

/** Each intent's share of the items in percent, largest first. */
export function intentSplit(items: readonly { intent: Intent }[]): { intent: Intent; count: number; share: number }[] {
  return INTENTS.map((intent) => ({ intent, count: items.filter((item) => item.intent === intent).length }))
    .filter(({ count }) => count > 0)
    .map((part) => ({ ...part, share: Math.floor((part.count / items.length) * 1000) / 10 }))
    .sort((a, b) => b.count - a.count);
}

export function competitorsOf({ results, site }: SerpData): string[] {
  const own = site && siteOf(site);
  return [...new Set(results.map(({ url }) => siteOf(url)))].filter((other) => other !== own);
}
