import type { BackendReply } from "./backend.js";
import { ProviderError } from "./provider-error.js";

/** No server has a shorter context, so a lower count is not that of a cut prompt. */
const SHORTEST_CONTEXT = 1024;

/**
 * Whether the server's own count shows that it read only part of a prompt. Its tokenizer is unknown, so there are two
 * signs: a count that is just the size of a context, or fewer tokens than words.
 */
export function wasCut(prompt: readonly string[], usage: BackendReply["usage"]): boolean {
  if (!usage) return false;
  const cached = usage.cachedTokens + (usage.cacheWriteTokens ?? 0);
  // The count includes the cached tokens, unless it is too low to: some gateways leave them out.
  const read = cached > usage.inputTokens ? usage.inputTokens + cached : usage.inputTokens;
  const bytes = prompt.reduce((sum, text) => sum + Buffer.byteLength(text), 0);
  if (read < SHORTEST_CONTEXT || bytes <= read) return false;
  if ([0, 1].some((spare) => Number.isInteger(Math.log2(read + spare)))) return true;
  if (bytes < 4.2 * read) return false;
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
