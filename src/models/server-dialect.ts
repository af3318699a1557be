import type { BackendRequest } from "./backend.js";
import { cacheHints, schemaGoesLast } from "./cache-hints.js";
import { schemaOf, toBlockMessages, toMessages } from "./chat-format.js";
import type { ModelChoice } from "./choose-model.js";
import { inspectFailure } from "./provider-error.js";
import { strictSchema } from "./strict-schema.js";

interface Fallback {
  /** Matches what a server says when it rejects the field. */
  rejection: RegExp;
  /** The fields of the request body that it concerns. */
  fields: string[];
  notice: string;
}

const CAP = ["max_tokens", "max_completion_tokens"];

/** Ways to ask for less of a server. The first that matches a rejection, and was not yet in use, is taken. */
const FALLBACKS = {
  noTemperature: { rejection: /temperature/i, fields: ["temperature"], notice: "temperature; using its default" },
  noCacheHints: {
    rejection: /prompt_cache|cache_control/i,
    fields: ["messages"],
    notice: "hints for its prompt cache; leaving them out",
  },
  noReasoning: {
    rejection: /reasoning[_. ]effort|thinking|["'`]reasoning["'`]/i,
    fields: ["reasoning_effort", "reasoning"],
    notice: "that reasoning effort; using its default",
  },
  noStreamUsage: {
    rejection: /stream_options|include_usage/i,
    fields: ["stream_options"],
    notice: "stream_options; token counts may be estimates",
  },
  lowerCap: {
    rejection:
      /context[_ ](?:length|window|size)|max_\w{0,12}tokens.{0,80}(?:too large|at most|less than|exceed|range|<=|>)/i,
    fields: CAP,
    notice: "room for reasoning; asking for shorter replies",
  },
  otherCapName: { rejection: /max_(?:completion_)?tokens/i, fields: CAP, notice: "that token limit; renaming it" },
  noCap: {
    rejection: /max_(?:completion_)?tokens/i,
    fields: CAP,
    notice: "a token limit; a reply may overrun the budget",
  },
  noSchema: {
    rejection: /response[_ ]format|json_object|schema|grammar|structured output|guided/i,
    fields: ["response_format"],
    notice: "JSON schemas; asking for JSON in the prompt",
  },
  noStream: { rejection: /\bstream(?:ing)?\b/i, fields: ["stream"], notice: "streaming; waiting for whole replies" },
} satisfies Record<string, Fallback>;

type FallbackName = keyof typeof FALLBACKS;

/** What has been learnt of one model on one server. `showSchema` is for one that takes a schema and ignores it. */
export type Dialect = Set<FallbackName | "showSchema">;

export function requestBody(
  request: BackendRequest,
  { model, provider, temperature, reasoning }: ModelChoice & { model: string },
  dialect: Dialect,
): Record<string, unknown> {
  const { format, maxTokens, outputTokens } = request;
  const caches = provider && provider !== "ollama" && provider !== "anthropic";
  const hints = caches && !dialect.has("noCacheHints") ? cacheHints(request, provider, model) : {};
  const wanted = dialect.has("noSchema") ? undefined : schemaOf(format);
  const schema = wanted && !(caches && schemaGoesLast(request)) ? strictSchema(wanted) : undefined;
  const showSchema = !schema || dialect.has("showSchema");
  const messages = caches
    ? toBlockMessages(request, showSchema, hints.breakpoint)
    : toMessages(request, showSchema).map(([role, content]) => ({ role, content }));
  const body: Record<string, unknown> = { model, messages, ...hints.fields };
  if (schema) {
    const name = format.kind === "json" ? format.name : "choice";
    body.response_format = { type: "json_schema", json_schema: { name, strict: true, schema } };
  } else if (caches && wanted?.type === "object") body.response_format = { type: "json_object" };
  if (!dialect.has("noTemperature")) body.temperature = temperature;
  if (reasoning && !dialect.has("noReasoning")) {
    if (provider === "openrouter") body.reasoning = { effort: reasoning };
    else body.reasoning_effort = reasoning;
  }
  // OpenRouter would otherwise take the middle out of a prompt that is too long.
  if (provider === "openrouter") body.transforms = [];
  if (!dialect.has("noCap")) {
    const newName = (provider === "azure" || /^(?:o\d|gpt-[5-9])/.test(model)) !== dialect.has("otherCapName");
    const cap = dialect.has("lowerCap") ? Math.min(maxTokens, outputTokens + 256) : maxTokens;
    body[newName ? "max_completion_tokens" : "max_tokens"] = cap;
  }
  if (!dialect.has("noStream")) body.stream = true;
  if (body.stream && !dialect.has("noStreamUsage")) body.stream_options = { include_usage: true };
  return body;
}

/** The fallback that answers an error, judged by the dialect that the failed request itself used. */
export function fallbackFor(
  error: unknown,
  body: Record<string, unknown>,
  used: Dialect,
): { name: FallbackName; notice: string } | undefined {
  const { status, text } = inspectFailure(error);
  // Some servers report a request that fails their validation as a fault of their own.
  const invalid = status === 500 && /unsupported|not support|validation error|must be one of/i.test(text);
  if (!invalid && status !== 400 && status !== 422 && status !== 501) return undefined;
  for (const [name, { rejection, fields, notice }] of Object.entries(FALLBACKS) as [FallbackName, Fallback][]) {
    if (!used.has(name) && fields.some((field) => body[field] !== undefined) && rejection.test(text)) {
      return { name, notice };
    }
    // A request too long even with the lower cap is no matter of dialect.
    if (name === "lowerCap" && /context[_ ](?:length|window|size)/i.test(text)) return undefined;
  }
  return undefined;
}
