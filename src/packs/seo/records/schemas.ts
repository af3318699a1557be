import { z } from "zod";
import { FUNNEL, INTENTS } from "../sources/research.js";

const texts = z.array(z.string());

export const serpSchema = z.object({
  kind: z.literal("serp"),
  keyword: z.string(),
  /** The user's own site, which is no competitor. */
  site: z.string(),
  /** The first is the user's own. */
  queries: texts,
  /** `query` is the search that first found the result. */
  results: z.array(
    z.object({ query: z.string(), title: z.string(), url: z.string(), snippet: z.string(), intent: z.enum(INTENTS) }),
  ),
  features: texts,
  questions: texts,
  related: texts,
  notes: texts,
  /** The ranking pages that were read. */
  pages: z.array(z.object({ name: z.string(), words: z.number(), headings: texts })).optional(),
});

export const keywordsSchema = z.object({
  kind: z.literal("keywords"),
  keyword: z.string(),
  /** The most promising first. */
  keywords: z.array(
    z.object({
      keyword: z.string(),
      cluster: z.string(),
      intent: z.enum(INTENTS),
      funnel: z.enum(FUNNEL),
      /** Observed in results or an export, or suggested by a model. */
      origin: z.enum(["observed", "suggested"]),
      /** Only ever from an export. */
      volume: z.number().nullable(),
      difficulty: z.number().nullable(),
    }),
  ),
  notes: texts,
});

export const briefSchema = z.object({
  kind: z.literal("brief"),
  keyword: z.string(),
  title: z.string(),
  description: z.string(),
  audience: z.string(),
  intent: z.string(),
  words: z.number(),
  /** What the opening, which has no heading, should say. */
  introduction: z.string().optional(),
  outline: z.array(z.object({ heading: z.string(), notes: z.string(), words: z.number().optional() })),
  keywords: texts,
  /** What the ranking pages share, and what people ask that none of them answers. */
  terms: texts.optional(),
  unanswered: texts.optional(),
  /** The site's own pages that may compete with the article. */
  overlap: texts.optional(),
  notes: texts.optional(),
  /** Null when there was neither a page list nor an authority to take them from. */
  links: z.array(z.object({ kind: z.enum(["internal", "source"]), title: z.string(), url: z.string() })).nullable(),
});
