import type { Backend, BackendReply } from "./backend.js";
import { shapeReply, toMessages } from "./chat-format.js";
import { sizeFromName } from "./model-size.js";
import { refusalError, toModelError } from "./provider-error.js";
import { contentText } from "./reply-text.js";
import type { ChatModel } from "./types.js";
import { KNOWS_TASK } from "./types.js";

interface Message {
  content?: unknown;
  additional_kwargs?: Record<string, unknown>;
  response_metadata?: Record<string, unknown>;
  usage_metadata?: {
    input_tokens?: number;
    output_tokens?: number;
    input_token_details?: { cache_read?: number; cache_creation?: number };
    output_token_details?: { reasoning?: number };
  };
}

// Each provider has its own field and words for why a reply ended.
const REASON_FIELDS = ["finish_reason", "finishReason", "stop_reason", "stopReason", "done_reason", "status"];
const CUT_OFF = /length|max_(?:output_)?tokens|context_window|incomplete/i;
const REFUSED = /refusal|content_filter|safety|recitation|prohibited|blocklist|guardrail/i;

function readMessage(name: string, message: Message): BackendReply {
  const fields = { ...message.additional_kwargs, ...message.response_metadata };
  const reason = REASON_FIELDS.map((field) => fields[field]).join(" ");
  const figures = message.usage_metadata;
  const usage = figures?.input_tokens
    ? {
        inputTokens: figures.input_tokens,
        outputTokens: figures.output_tokens ?? 0,
        cachedTokens: figures.input_token_details?.cache_read ?? 0,
        cacheWriteTokens: figures.input_token_details?.cache_creation,
        reasoningTokens: figures.output_token_details?.reasoning,
      }
    : undefined;
  const reply = { text: contentText(message.content), truncated: CUT_OFF.test(reason), usage };
  if (fields.refusal) throw refusalError(name, { ...reply, text: String(fields.refusal) });
  if (REFUSED.test(reason)) throw refusalError(name, reply);
  return reply;
}

/** Any LangChain chat model, asked for JSON in the prompt. Its temperature, token limit and retries are its own. */
export function langChainBackend(model: ChatModel): Backend {
  const fields: Record<string, unknown> = Object(model);
  const text = (value: unknown): string | undefined => (typeof value === "string" ? value : undefined);
  const name = text(fields.model) ?? text(fields.modelName) ?? "custom";
  return {
    info: { name, local: false, ...sizeFromName(name) },
    knowsTask: Reflect.get(model, KNOWS_TASK),
    async complete(request) {
      try {
        const message = await model.invoke(toMessages(request, true), { signal: request.signal });
        const reply = readMessage(name, typeof message === "string" ? { content: message } : Object(message));
        return shapeReply(request.format, reply);
      } catch (error) {
        request.signal.throwIfAborted();
        throw toModelError(error, `The model ${name}`, { secrets: [text(fields.apiKey)] });
      }
    },
  };
}
