// The data of the `serp`, `keywords` and `brief` records. Agents write it and measures read it.
import type { z } from "zod";
import type { briefSchema, keywordsSchema, serpSchema } from "../records/schemas.js";
import { siteOf } from "./site.js";

export const INTENTS = ["informational", "commercial", "transactional", "navigational"] as const;
export const FUNNEL = ["awareness", "consideration", "decision"] as const;
export type Intent = (typeof INTENTS)[number];
export type FunnelStage = (typeof FUNNEL)[number];

export type SerpData = z.output<typeof serpSchema>;
export type KeywordData = z.output<typeof keywordsSchema>;
export type BriefData = z.output<typeof briefSchema>;
export type RankedPage = SerpData["results"][number];
export type Keyword = KeywordData["keywords"][number];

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
