import { sourceMaterial } from "../agents/material.js";
import type { Source } from "../crew/crew.js";
import type { Ledger } from "../ledger/types.js";
import { costOf } from "../models/prices.js";
import { type Quote, quoteFor } from "../models/quote.js";
import type { Usage } from "../models/types.js";
import { castOf, choiceFor } from "./models.js";
import type { RunOptions } from "./options.js";
import { type Case, type PlannedCalls, planCalls } from "./plan-calls.js";
import { prepareRun } from "./prepare.js";

export interface Range {
  low: number;
  likely: number;
  high: number;
}

/** What a run would spend up to its end or its first pause. */
export interface Estimate {
  models: string[];
  calls: Range;
  tokens: Range;
  /** Null when a model's price is unknown. */
  cost: Range | null;
  currency?: Usage["currency"];
  unpriced: string[];
}

const BYTES_PER_TOKEN: Range = { low: 6, likely: 4, high: 3 };
/** Assumed for each call of a large model, unless its reasoning is off. */
const REASONING_TOKENS: Range = { low: 0, likely: 1000, high: 4000 };

const bytesIn = (texts: string[]): number => texts.reduce((sum, text) => sum + Buffer.byteLength(text), 0);

function spendOn(planned: PlannedCalls, quote: Quote, which: Case): { tokens: number; cost: number } {
  const inputTokens = planned.read / BYTES_PER_TOKEN[which];
  const reasoningTokens = quote.small || quote.reasoning === "none" ? 0 : REASONING_TOKENS[which];
  const outputTokens = planned.written / BYTES_PER_TOKEN[which] + reasoningTokens;
  // At best all the input is read from a cache, and at worst it is all written to one.
  const cachedTokens = which === "low" ? inputTokens : 0;
  const cacheWriteTokens = which === "high" ? inputTokens : 0;
  const tokens = { inputTokens, outputTokens, reasoningTokens, cachedTokens, cacheWriteTokens };
  const cost = quote.tariff ? costOf(quote.tariff.at(inputTokens), tokens) : 0;
  return { tokens: planned.count * (inputTokens + outputTokens), cost: planned.count * cost };
}

/** Reads and checks all that a run would, calls no model and stores nothing. */
export async function estimateRun(options: RunOptions): Promise<Estimate> {
  const { crew, run, blobs } = await prepareRun(options);
  const { settings } = run;
  const { definition } = crew;
  const ledger: Ledger = JSON.parse(blobs.get(run.ledger) ?? "");
  const sources: Source[] = ledger.sources.map(({ hash }) => JSON.parse(blobs.get(hash) ?? ""));
  const input = sources.find(({ kind }) => kind === "input")?.text;
  const quotes = new Map<string, Quote>();
  for (const name of castOf(definition)) {
    quotes.set(name, await quoteFor(choiceFor(name, { crew, settings, given: options }), settings.prices));
  }
  const quoteOf = (agent: string): Quote => quotes.get(agent) as Quote;
  const sizes = { input, sources: bytesIn([...sourceMaterial(sources), ledger.brief]) };

  const total = (which: Case): { calls: number; tokens: number; cost: number } => {
    const sum = { calls: 0, tokens: 0, cost: 0 };
    for (const planned of planCalls(
      { definition, settings, ...sizes, isSmall: (name) => quoteOf(name).small },
      which,
    )) {
      const { tokens, cost } = spendOn(planned, quoteOf(planned.agent), which);
      sum.calls += planned.count;
      sum.tokens += tokens;
      sum.cost += cost;
    }
    return sum;
  };
  const [low, likely, high] = [total("low"), total("likely"), total("high")];
  const range = (figure: keyof typeof low, round: (value: number) => number, limit = Infinity): Range => {
    const within = (sum: typeof low): number => Math.min(limit, round(sum[figure]));
    // A budget may end the run before its first call.
    return { low: low[figure] * 2 > limit ? 0 : within(low), likely: within(likely), high: within(high) };
  };
  const all = [...quotes.values()];
  const unpriced = [...new Set(all.filter(({ tariff }) => !tariff).map(({ name }) => name))];
  return {
    models: [...new Set(all.map(({ name }) => name))],
    calls: range("calls", Math.round),
    tokens: range("tokens", Math.round, settings.maxTokens ?? definition.limits.maxTokens),
    cost: unpriced.length > 0 ? null : range("cost", Number, settings.maxCost ?? definition.limits.maxCost),
    currency: all.every(({ tariff }) => tariff?.currency) ? "USD" : undefined,
    unpriced,
  };
}
