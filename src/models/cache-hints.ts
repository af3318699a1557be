import { hash } from "../store/hash.js";
import type { BackendRequest } from "./backend.js";
import type { ProviderName } from "./providers.js";

export interface CacheHints {
  /** Fields for the request, and for the text that ends its stable material. */
  fields?: object;
  breakpoint?: object;
}

/** From about 3,000 tokens, stable material outweighs what a schema that the server enforces is worth. */
const LARGE_STABLE_CHARACTERS = 12_000;
const HAS_BREAKPOINTS = /^(?:openai\/)?gpt-(?:5\.[6-9]|[6-9])/;
const BEFORE_BREAKPOINTS = /^(?:o\d|gpt-(?:[34]|5(?!\.[6-9])))/;

/** A provider puts the schema before the prompt, so each task would have to cache the sources for itself. */
export function schemaGoesLast({ stable = 0 }: BackendRequest): boolean {
  return stable >= LARGE_STABLE_CHARACTERS;
}

/** What a provider needs to be told for its cache to hit, over chat completions. */
export function cacheHints(request: BackendRequest, provider: ProviderName, model: string): CacheHints {
  if (provider === "openrouter" && model.startsWith("anthropic/")) {
    return { breakpoint: { cache_control: { type: "ephemeral" } } };
  }
  if (provider === "google") return {};
  // An Azure deployment may have any name, so it is tried with breakpoints unless its name rules them out.
  const explicit = provider === "azure" ? !BEFORE_BREAKPOINTS.test(model) : HAS_BREAKPOINTS.test(model);
  const key = request.stable ? { prompt_cache_key: hash(request.user.slice(0, request.stable)).slice(0, 32) } : {};
  if (!explicit) return { fields: provider === "openrouter" ? {} : key };
  // By default the whole prompt is written to the cache, at a higher price, and no later request would match it.
  return {
    fields: { ...key, prompt_cache_options: { mode: "explicit" } },
    breakpoint: { prompt_cache_breakpoint: { mode: "explicit" } },
  };
}
