import type { ModelPrice } from "@pydantic/genai-prices";
import type { Tokens } from "./backend.js";
import type { ProviderName } from "./providers.js";
import type { Price } from "./types.js";

export interface Tariff {
  /** Some models cost more for a long prompt. */
  at(inputTokens: number): Price;
  /** The table's prices are in dollars. The user's may be in anything. */
  currency?: "USD";
}

export const FREE: Tariff = { at: () => ({ input: 0, output: 0 }), currency: "USD" };

/** Only their makers serve these, so through a gateway they cost what their makers ask. */
const CLOSED_MODEL = /^(?:gpt-\d|o\d|claude-|gemini-)/;

const found = new Map<string, Promise<Tariff | undefined>>();

export function costOf(price: Price, tokens: Tokens): number {
  const { inputTokens, outputTokens, cachedTokens, cacheWriteTokens = 0, reasoningTokens = 0 } = tokens;
  const perMillion =
    Math.max(0, inputTokens - cachedTokens - cacheWriteTokens) * price.input +
    cachedTokens * (price.cachedInput ?? price.input) +
    cacheWriteTokens * (price.cacheWrite ?? price.input) +
    (outputTokens - reasoningTokens) * price.output +
    reasoningTokens * (price.reasoning ?? price.output);
  return perMillion / 1e6;
}

/** The user's price for a model, under its name with or without the provider. */
export function givenTariff(prices: Record<string, Price> | undefined, name: string): Tariff | undefined {
  const price = prices?.[name] ?? prices?.[name.replace(/^\w+:/, "")];
  return price && { at: () => price };
}

/** The offline table's price. The table is loaded only for a model that could be in it, and asked once for each. */
export function listedTariff(model: string, provider?: ProviderName, baseUrl = ""): Promise<Tariff | undefined> {
  const key = JSON.stringify([model, provider, baseUrl]);
  const hosted = provider ? provider !== "ollama" : baseUrl.startsWith("https:");
  if (!hosted && !CLOSED_MODEL.test(model)) return Promise.resolve(undefined);
  const tariff = found.get(key) ?? lookUp(model, provider, baseUrl);
  found.set(key, tariff);
  return tariff;
}

async function lookUp(model: string, providerId: string | undefined, url: string): Promise<Tariff | undefined> {
  const { calcPrice } = await import("@pydantic/genai-prices");
  const atServer = providerId ? { providerId } : url ? { providerApiUrl: url } : undefined;
  const listed =
    (atServer && calcPrice({}, model, atServer)) ?? (CLOSED_MODEL.test(model) ? calcPrice({}, model) : undefined);
  if (!listed) return undefined;
  const rates = listed.model_price;
  // An entry with no rates at all is a free model.
  if (Object.keys(rates).length > 0 && rates.input_mtok === undefined) return undefined;
  return {
    currency: "USD",
    at: (tokens) => ({
      input: rateAt(rates.input_mtok, tokens) ?? 0,
      output: rateAt(rates.output_mtok, tokens) ?? 0,
      cachedInput: rateAt(rates.cache_read_mtok, tokens),
      cacheWrite: rateAt(rates.cache_write_mtok, tokens),
      reasoning: rateAt(rates.output_reasoning_mtok, tokens),
    }),
  };
}

function rateAt(rate: ModelPrice[string], inputTokens: number): number | undefined {
  if (typeof rate !== "object") return rate;
  return rate.tiers.findLast(({ start }) => inputTokens > start)?.price ?? rate.base;
}
