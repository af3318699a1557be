import type { BackendReply } from "./backend.js";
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
    prompt_tokens_details?: { cached_tokens?: number } | null;
  } | null;
}

/** Presents a whole completion as a stream of one event, for servers that cannot stream or ignore the request to. */
export async function fetchAsStream(url: string | URL | Request, init?: RequestInit): Promise<Response> {
  const response = await fetch(url, init);
  if (response.headers.get("content-type")?.includes("event-stream")) return response;
  const text = await response.text();
  const { ok, status, headers } = response;
  if (!ok) return new Response(text.includes('"error":') ? text : JSON.stringify({ error: text }), { status, headers });
  if (/^data:/m.test(text)) return new Response(text);
  try {
    return new Response(`data: ${JSON.stringify(JSON.parse(text))}\n\n`);
  } catch {
    throw new Error("the reply is no chat completion; check the base URL");
  }
}

/** Gathers a reply. A stream that ends without a finish reason was cut off. */
export async function readStream(model: string, chunks: AsyncIterable<Chunk>): Promise<BackendReply> {
  let text = "";
  let refusal = "";
  let answered = false;
  let finish: string | undefined;
  let figures: Chunk["usage"];
  for await (const chunk of chunks) {
    figures = chunk?.usage ?? figures;
    const choice = chunk?.choices?.[0];
    if (!choice) continue;
    const piece = choice.delta ?? choice.message;
    answered = true;
    text += contentText(piece?.content);
    refusal += piece?.refusal ?? "";
    finish = choice.finish_reason || (choice.message && !choice.delta ? "stop" : finish);
  }
  if (!answered || finish === "error") throw new Error("the server sent no completion");
  const usage = figures?.prompt_tokens
    ? {
        inputTokens: figures.prompt_tokens,
        outputTokens: figures.completion_tokens ?? 0,
        cachedTokens: figures.prompt_tokens_details?.cached_tokens ?? 0,
      }
    : undefined;
  if (refusal || finish === "content_filter") throw refusalError(model, { text: refusal, truncated: false, usage });
  return { text, truncated: !finish || /length|max_tokens|abort/i.test(finish), usage };
}
