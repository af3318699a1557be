import { z } from "zod";
import type { RankedBallot } from "../ledger/ranking.js";
import { hash } from "../store/hash.js";
import { quoted } from "./material.js";
import { oneOf, schemaFor } from "./reply-schema.js";
import { type Speaker, speak, taskPrompt } from "./speaker.js";

export interface Candidate {
  name: string;
  text: string;
}

/** One for each letter. */
export const MOST_CANDIDATES = 26;

function rankSchema(
  labels: string[],
  veto: boolean,
): z.ZodType<{ reason: string; ranking: string[]; vetoes?: string[] }> {
  const ranking = z
    .array(oneOf(labels))
    .length(labels.length)
    .refine((given) => new Set(given).size === given.length, "name each candidate once");
  const ballot = z.object({ reason: z.string(), ranking });
  return veto ? ballot.extend({ vetoes: z.array(oneOf(labels)) }) : ballot;
}

/**
 * The order in which a seat sees the candidates. The shuffle follows from their texts, so a resumed step asks the same
 * and the order in which they came plays no part. Each seat starts one further on, which spreads a taste for the first.
 */
export function orderFor(seat: number, candidates: readonly Candidate[]): Candidate[] {
  const seed = hash(JSON.stringify(candidates.map(({ text }) => text).sort()));
  const shuffled = candidates.toSorted((a, b) => (hash(seed + a.text) < hash(seed + b.text) ? -1 : 1));
  const start = seat % shuffled.length;
  return [...shuffled.slice(start), ...shuffled.slice(0, start)];
}

/** One reviewer's sealed ballot. It sees letters, and the ballot has names in their place. */
export async function rank(
  speaker: Speaker,
  shared: readonly string[],
  shown: readonly Candidate[],
  veto: boolean,
): Promise<RankedBallot> {
  const labels = shown.map((_, index) => String.fromCharCode(65 + index));
  const nameOf = (label: string): string => shown[labels.indexOf(label)]?.name ?? label;
  const {
    reason,
    ranking,
    vetoes = [],
  } = await speak(speaker, {
    task: "rank",
    material: [...shared, ...shown.map(({ text }, index) => quoted("version", text, labels[index]))],
    instruction: taskPrompt("rank", { count: shown.length, veto }),
    reply: { kind: "json", schema: schemaFor(rankSchema, labels, veto) },
    outputTokens: 600,
  });
  return {
    reviewer: speaker.name,
    ranking: ranking.map(nameOf),
    vetoes: [...new Set(vetoes)].map(nameOf),
    reason: reason.replace(/\[([A-Z])\]/g, (_, label: string) => `[${nameOf(label)}]`),
  };
}
