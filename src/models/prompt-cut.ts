import type { BackendReply } from "./backend.js";
import { ProviderError } from "./provider-error.js";

/** No server has a shorter context, so a lower count is not that of a cut prompt. */
const SHORTEST_CONTEXT = 1024;

/**
 * Whether the server's own count shows that it read only part of a prompt. Its tokenizer is unknown, so there are two
 * signs: fewer tokens than words, or a count that is too low and is just the size of a context.
 */
export function wasCut(prompt: readonly string[], usage: BackendReply["usage"]): boolean {
  // Some gateways leave the cached tokens out of the count.
  const read = usage ? usage.inputTokens + usage.cachedTokens + (usage.cacheWriteTokens ?? 0) : 0;
  if (!usage || read < SHORTEST_CONTEXT) return false;
  const bytes = prompt.reduce((sum, text) => sum + Buffer.byteLength(text), 0);
  if (bytes < 4.2 * usage.inputTokens) return false;
  if ([0, 1].some((spare) => Number.isInteger(Math.log2(usage.inputTokens + spare)))) return true;
  const words = prompt.reduce((sum, text) => sum + (text.match(/\s[\p{L}\p{N}]/gu)?.length ?? 0), 0);
  return read < words;
}

export function cutError(model: string, reply: BackendReply): ProviderError {
  return new ProviderError(
    "prompt_cut",
    `The server cut the prompt: ${model} read only ${reply.usage?.inputTokens} tokens of it, so its reply was not used. ` +
      "Give the model a longer context on the server, or send less text. For Ollama, use --model ollama:NAME.",
    { reply },
  );
}
