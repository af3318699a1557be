import { z } from "zod";
import type { RecordContext } from "../../../agents/record-kind.js";
import { vouchedBy } from "../../../editing/facts.js";
import { inventedIn, withoutInvented } from "../../../editing/guards.js";
import { overlap, termsOf } from "../sources/phrases.js";
import { FUNNEL, type FunnelStage, INTENTS, type Intent, type Keyword, recordOf } from "../sources/research.js";
import { askLines, askResearch, keywordOf, searchesAsked } from "./ask-research.js";

/** A keyword that may still lack its labels. */
export type Candidate = Pick<Keyword, "keyword" | "origin"> & Partial<Keyword>;

const AIM = 75;
const FEWEST_NEW = 15;
/** A small model is asked for little more than the gate needs, since every line costs it seconds. */
const SMALL_AIM = 60;

/** Words that give an English keyword's intent away, the surest first. */
const CUES: [Intent, RegExp][] = [
  ["navigational", /\b(log ?in|sign in|official|website|homepage|contact|customer service|reddit|youtube|wikipedia)\b/],
  ["transactional", /\b(buy|order|prices?|pricing|coupons?|discounts?|deals?|for sale|near me|trial|download|hire)\b/],
  ["commercial", /\b(best|top|vs|versus|reviews?|compare|comparison|alternatives?)\b/],
  ["informational", /^(how|what|why|when|where|who|which|can|is|does)\b|\b(guide|tutorial|tips|examples?|meaning)\b/],
];
const STAGE: Record<Intent, FunnelStage> = {
  informational: "awareness",
  commercial: "consideration",
  transactional: "decision",
  navigational: "decision",
};

const reply = z.object({
  clusters: z.array(
    z.object({
      name: z.string(),
      keywords: z.array(z.object({ keyword: z.string(), intent: z.enum(INTENTS), funnel: z.enum(FUNNEL) })),
    }),
  ),
  drop: z.array(z.string()).default([]),
});

/** New keywords and labels for known ones, and the known ones that the model finds off the topic. */
export async function suggestKeywords(
  context: RecordContext,
  known: Candidate[],
): Promise<{ offered: Candidate[]; dropped: string[] }> {
  // The keywords are a source for the writer, so a figure or link that the model made up here would pass for a fact.
  const vouched = vouchedBy([keywordOf(context), ...known.map(({ keyword }) => keyword)].join("\n"));
  // Counts and years, as in "top 10", are part of ordinary keywords.
  const isKnown = (key: string): boolean => vouched.has(key) || /^(?:figure|bare):\d{1,4}$/.test(key);
  const sound = ({ keyword }: Candidate): boolean => inventedIn(keyword, isKnown).length === 0;
  if (context.small) return { offered: (await suggestLists(context, known)).filter(sound), dropped: [] };
  const lines = known.map(({ keyword, cluster }) => (cluster ? `${keyword} [${cluster}]` : keyword));
  const titles = recordOf(context.records, "serp")?.results.map(({ title }) => title) ?? [];
  const data = [
    `Topic: ${keywordOf(context)}`,
    context.inputs.audience && `Audience: ${context.inputs.audience}`,
    titles.length > 0 && `Titles that rank:\n${titles.join("\n")}`,
    `Known keywords:\n${lines.join("\n")}`,
  ]
    .filter(Boolean)
    .join("\n\n");
  const count = Math.max(AIM - known.length, FEWEST_NEW);
  const view = { count, lacking: context.previous ? lackingIntents(known).join(", ") : "" };
  const outputTokens = 300 + (known.filter(({ cluster }) => !cluster).length + count) * 35;
  const task = { task: "research-keywords", data, view, outputTokens };
  const { clusters, drop } = await askResearch(context, task, { kind: "json", schema: reply });
  const offered = clusters.flatMap(({ name, keywords }) =>
    keywords.map(
      (each): Candidate => ({
        ...each,
        cluster: withoutInvented(name, isKnown).toLowerCase().slice(0, 60),
        origin: "suggested",
      }),
    ),
  );
  return { offered: offered.filter(sound), dropped: drop };
}

/** Labels in code what no model or export has labelled. */
export function completed(candidate: Candidate): Keyword {
  const { keyword, origin, cluster = "", volume = null, difficulty = null } = candidate;
  const intent = candidate.intent ?? cuedIntent(keyword) ?? "informational";
  return { keyword, cluster, intent, funnel: candidate.funnel ?? STAGE[intent], origin, volume, difficulty };
}

/** One short list for each intent at first; on a retry, the ladder's list and one for each intent still lacking. */
async function suggestLists(context: RecordContext, known: Candidate[]): Promise<Candidate[]> {
  const seed = keywordOf(context);
  const short = SMALL_AIM - known.length;
  const lacking = lackingIntents(known);
  const lists: { intent?: Intent; count: number }[] = [];
  if (context.previous) lists.push({ count: Math.min(Math.max(short, 5), 20) });
  const shares = { informational: 0.4, commercial: 0.25, transactional: 0.25, navigational: 0.1 };
  for (const intent of INTENTS) {
    const count = Math.max(context.previous ? 0 : Math.round(short * shares[intent]), lacking.includes(intent) ? 4 : 0);
    if (count > 0) lists.push({ intent, count });
  }
  const adjacent = searchesAsked(context).includes("adjacent");
  const titles = adjacent ? (recordOf(context.records, "serp")?.results.slice(0, 5) ?? []) : [];
  const data = [`Topic: ${seed}`, ...titles.map(({ title }) => `A title that ranks: ${title}`)].join("\n");
  const topic = new Set(termsOf(seed));
  const offered: Candidate[] = [];
  for (const { intent, count } of lists) {
    const view = Object.fromEntries(INTENTS.map((each) => [each, each === intent]));
    // The ladder's instruction is for its own list, and would pull the others off their intent.
    const asking = intent ? { ...context, strategies: [] } : context;
    for (const keyword of await askLines(asking, { task: "list-keywords", data, view }, count)) {
      if (!adjacent && overlap(termsOf(keyword), topic) === 0) continue;
      offered.push({ keyword, origin: "suggested", intent: cuedIntent(keyword.toLowerCase()) ?? intent });
    }
  }
  return offered;
}

function cuedIntent(keyword: string): Intent | undefined {
  return CUES.find(([, cue]) => cue.test(keyword))?.[0];
}

function lackingIntents(known: Candidate[]): Intent[] {
  return INTENTS.filter((intent) => !known.some((each) => completed(each).intent === intent));
}
