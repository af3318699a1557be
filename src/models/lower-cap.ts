import type { BackendRequest } from "./backend.js";
import { inspectFailure } from "./provider-error.js";

/** Less than this is not worth asking for, unless the task itself needs less. */
const LEAST_USEFUL = 1024;

/**
 * The request with the cap on output that a refusal says would pass: what fits Groq's tokens a minute, what
 * OpenRouter's credit affords, or the most that an Anthropic model writes. Undefined if it names none, or too little.
 */
export function withLowerCap(request: BackendRequest, error: unknown): BackendRequest | undefined {
  const { status, text } = inspectFailure(error);
  const [, limit, requested] = (status === 413 && /Limit (\d+), Requested (\d+)/.exec(text)) || [];
  const named = /can only afford (\d+)|max_tokens: \d+ > (\d+)/.exec(text);
  const cap = limit ? request.maxTokens - (Number(requested) - Number(limit)) : Number(named?.[1] ?? named?.[2]);
  const usable = cap < request.maxTokens && cap >= Math.min(request.outputTokens, LEAST_USEFUL);
  return usable ? { ...request, maxTokens: cap } : undefined;
}

export function lowerCapNotice(model: string): string {
  return `The limits of ${model}, or of your account, allow less output than was asked for; asking for what they allow.`;
}
