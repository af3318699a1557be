import type { BackendReply, Tokens } from "./backend.js";
import { refusalError } from "./provider-error.js";
import { contentText } from "./reply-text.js";

interface Content {
  content?: unknown;
  refusal?: string | null;
}

/** A piece of a streamed completion, or a whole one. */
export interface Chunk {
  choices?: { delta?: Content; message?: Content; finish_reason?: string | null }[];
  usage?: {
    prompt_tokens?: number;
    completion_tokens?: number;
    total_tokens?: number;
    prompt_tokens_details?: { cached_tokens?: number; cache_write_tokens?: number } | null;
    completion_tokens_details?: { reasoning_tokens?: number } | null;
  } | null;
  system_fingerprint?: string | null;
}

export interface StreamReply extends BackendReply {
  fingerprint?: string;
}

/** HTTP 200, and then nothing. */
export class EmptyStream extends Error {}

/** The client shows only a body's `error`. Gemini puts that in an array, and other servers leave it out. */
function errorBody(text: string): string {
  if (!text.includes('"error":')) return JSON.stringify({ error: text });
  return text.replace(/^\s*\[(.*)\]\s*$/s, "$1");
}

/** Presents a whole completion as a stream of one event, for servers that cannot stream or ignore the request to. */
export async function fetchAsStream(url: string | URL | Request, init?: RequestInit): Promise<Response> {
  const response = await fetch(url, init);
  if (response.headers.get("content-type")?.includes("event-stream")) return response;
  const text = await response.text();
  const { ok, status, headers } = response;
  if (!ok) return new Response(errorBody(text), { status, headers });
  if (/^data:/m.test(text) || !text.trim()) return new Response(text);
  try {
    return new Response(`data: ${JSON.stringify(JSON.parse(text))}\n\n`);
  } catch {
    throw new Error("the reply is no chat completion; check the base URL");
  }
}

/** Gathers a reply. A stream that ends without a finish reason was cut off. */
export async function readStream(model: string, chunks: AsyncIterable<Chunk>): Promise<StreamReply> {
  let text = "";
  let refusal = "";
  let answered = false;
  let finish: string | undefined;
  let figures: Chunk["usage"];
  let fingerprint: string | undefined;
  let empty = true;
  for await (const chunk of chunks) {
    empty = false;
    fingerprint = chunk?.system_fingerprint ?? fingerprint;
    figures = chunk?.usage ?? figures;
    const choice = chunk?.choices?.[0];
    if (!choice) continue;
    const piece = choice.delta ?? choice.message;
    answered = true;
    text += contentText(piece?.content);
    refusal += piece?.refusal ?? "";
    finish = choice.finish_reason || (choice.message && !choice.delta ? "stop" : finish);
  }
  if (empty) throw new EmptyStream("the server sent an empty stream");
  if (!answered || finish === "error") throw new Error("the server sent no completion");
  const usage = tokensOf(figures);
  if (refusal || finish === "content_filter") throw refusalError(model, { text: refusal, truncated: false, usage });
  return { text, truncated: !finish || /length|max_tokens|abort/i.test(finish), usage, fingerprint };
}

function tokensOf(figures: Chunk["usage"]): Tokens | undefined {
  const { prompt_tokens: inputTokens, prompt_tokens_details: cache } = figures ?? {};
  if (!figures || !inputTokens) return undefined;
  const completion = figures.completion_tokens ?? 0;
  // Gemini counts its thinking in the total alone.
  const hidden = Math.max(0, (figures.total_tokens ?? 0) - inputTokens - completion);
  return {
    inputTokens,
    outputTokens: completion + hidden,
    cachedTokens: cache?.cached_tokens ?? 0,
    cacheWriteTokens: cache?.cache_write_tokens,
    reasoningTokens: figures.completion_tokens_details?.reasoning_tokens || hidden,
  };
}
