import type { RecordContext, RecordKind } from "../../../agents/record-kind.js";
import { wordsOf } from "../../../document/plain-text.js";
import { QuorateError } from "../../../errors.js";
import { configuredSearch } from "../../../sources/search.js";
import { inputFile } from "../sources/input-file.js";
import { type ExportedKeyword, narrowKeywords, readKeywordExport } from "../sources/keyword-export.js";
import { overlap, stem, termsOf } from "../sources/phrases.js";
import { INTENTS, type Keyword, recordOf } from "../sources/research.js";
import { keywordOf, searchesAsked } from "./ask-research.js";
import { clustered } from "./keyword-clusters.js";
import { type Candidate, completed, suggestKeywords } from "./keyword-suggestions.js";
import { keywordArtifact, parseKeywords } from "./keyword-text.js";
import { keywordsSchema } from "./schemas.js";

/** How much of an export a model sees. */
const FROM_EXPORT = 100;

/** Keywords in clusters, each with an intent and a funnel stage. A model may suggest keywords, but never a figure. */
export const keywords: RecordKind = {
  schema: keywordsSchema,

  async check(given) {
    await exportOf(given);
  },

  async produce(context) {
    const seed = keywordOf(context);
    const previous = recordOf([context.previous?.data], "keywords");
    const serp = recordOf(context.records, "serp");
    const exported = await exportOf(context);
    const notes = previous ? [...previous.notes] : [];
    const pool = new Map<string, Candidate>(previous?.keywords.map((each) => [keyOf(each.keyword), each]));
    const figures = new Map(exported.map((row) => [row.keyword, row]));
    const add = (candidate: Candidate): void => {
      const keyword = candidate.keyword.toLowerCase().replace(/\s+/g, " ").replace(/[?.]$/, "").trim();
      const key = keyOf(keyword);
      const isPhrase = keyword.length <= 100 && keyword.split(" ").length <= 12 && !keyword.includes("://");
      if (!key || !isPhrase) return;
      const known = pool.get(key);
      const row = figures.get(candidate.keyword) ?? figures.get(keyword);
      const observed = row !== undefined || candidate.origin === "observed" || known?.origin === "observed";
      const facts = known && (known.volume ?? null) !== null ? known : (row ?? known);
      const stated = INTENTS.filter((intent) => row?.intents.includes(intent));
      const intent = candidate.intent ?? known?.intent;
      pool.set(key, {
        ...known,
        ...candidate,
        keyword: facts?.keyword ?? keyword,
        origin: observed ? "observed" : "suggested",
        intent: stated.find((each) => each === intent) ?? stated[0] ?? intent,
        volume: facts?.volume,
        difficulty: facts?.difficulty,
      });
    };

    const observed = await searchedFor(context, seed);
    if (!previous) {
      const kept = narrowKeywords(exported, seed, FROM_EXPORT).map(({ keyword }) => keyword);
      observed.unshift(seed, ...kept, ...(serp?.related ?? []), ...(serp?.questions ?? []));
      notes.push(
        exported.length > 0
          ? `Volumes and difficulty come from ${context.inputs.keywords}: ${kept.length} of its ${exported.length} keywords were considered.`
          : "Volumes and difficulty are unknown, since no keyword export was given.",
      );
    }
    for (const keyword of observed) add({ keyword, origin: "observed" });

    const { offered, dropped } = await suggestKeywords(context, [...pool.values()]);
    for (const candidate of offered) add(candidate);
    for (const key of dropped.map(keyOf)) if (key !== keyOf(seed)) pool.delete(key);

    const regroup = context.missed.some(({ name }) => name === "clusterCount");
    const all = clustered([...pool.values()].map(completed), seed, regroup);
    return { artifact: keywordArtifact({ kind: "keywords", keyword: seed, keywords: byPromise(all, seed), notes }) };
  },

  parse: (text) => keywordArtifact(parseKeywords(text, keyOf)),
};

let lastExport: { text: string; rows: Promise<ExportedKeyword[]> } | undefined;

/** Read once, though it is checked before the run and used on every try. */
async function exportOf(given: Pick<RecordContext, "inputs" | "sources">): Promise<ExportedKeyword[]> {
  const file = inputFile(given, "keywords");
  if (!file) return [];
  if (lastExport?.text !== file.text) lastExport = { text: file.text, rows: readKeywordExport(file) };
  return lastExport.rows;
}

/** Two keywords are one if they differ only in case, punctuation, articles or a plural. */
function keyOf(keyword: string): string {
  const words = wordsOf(keyword.replace(/\+/g, " plus ").replace(/#/g, " sharp "));
  return words
    .filter((word) => !/^(a|an|the)$/.test(word))
    .map((word) => (word.endsWith("ing") || word.endsWith("ed") ? word : stem(word)))
    .join(" ");
}

/** What people also search for, on the result pages of the ladder's queries. */
async function searchedFor(context: RecordContext, seed: string): Promise<string[]> {
  const byKind: Record<string, string[]> = {
    questions: [`what is ${seed}`, `how to ${seed}`],
    audiences: [`${seed} for ${context.inputs.audience ?? "business"}`, `${seed} for beginners`],
    adjacent: [`${seed} alternatives`, ...(recordOf(context.records, "serp")?.related.slice(0, 1) ?? [])],
  };
  const search = configuredSearch();
  const found: string[] = [];
  for (const kind of searchesAsked(context)) {
    const queries = byKind[kind];
    if (!queries) {
      throw new QuorateError(
        "invalid_crew",
        `A keywords record cannot search "${kind}". Use questions, audiences or adjacent.`,
      );
    }
    if (!search) continue;
    for (const query of queries) {
      const { related, questions } = await context.once(`search:${query}`, (signal) => search(query, signal));
      found.push(...related, ...questions);
    }
  }
  return found;
}

/**
 * The user's keyword; then by closeness to it, demand against difficulty, and whether anyone was seen to search.
 * Volumes span orders of magnitude and difficulty does not, so a plain product would rank by volume alone.
 */
function byPromise(keywords: Keyword[], seed: string): Keyword[] {
  const topic = new Set(termsOf(seed));
  const rank = ({ keyword, volume, difficulty, origin }: Keyword): number[] => [
    Number(keyOf(keyword) === keyOf(seed)),
    Number(overlap(termsOf(keyword), topic) * 2 > topic.size),
    volume === null ? -1 : Math.sqrt(volume) * (1 - Math.min(difficulty ?? 50, 99) / 100) ** 2,
    Number(origin === "observed"),
  ];
  return keywords
    .map((keyword) => ({ keyword, ranks: rank(keyword) }))
    .sort((a, b) => b.ranks.map((value, at) => value - (a.ranks[at] ?? 0)).find(Boolean) ?? 0)
    .map(({ keyword }) => keyword);
}
