// What each provider's documentation says that it takes and sends. All keys, names and messages are made up.
import type { Block, CacheRule } from "./prompt-cache.js";

export interface Counts {
  input: number;
  read: number;
  written: number;
  output: number;
  thinking: number;
}

export interface Dialect {
  model: string;
  /** The variables that point Quorate at a stand-in. */
  env(origin: string, key: string): Record<string, string>;
  chatPath: string;
  keyOf(headers): string | undefined;
  /** The fields of a request that it knows. */
  fields: string[];
  /** Why else it would refuse a request. */
  complain?(body, headers): string | false;
  cache(body): CacheRule;
  error(status: number, message: string): [status: number, body: unknown];
  stream(text: string, counts: Counts, body): string;
}

const bearer = (headers) => headers.authorization?.replace("Bearer ", "");
const halves = (text: string) => [text.slice(0, text.length / 2), text.slice(text.length / 2)];
const events = (chunks: object[]) =>
  `${chunks.map((each) => `data: ${JSON.stringify(each)}\n\n`).join("")}data: [DONE]\n\n`;
const CHAT = ["model", "messages", "stream", "stream_options", "response_format", "temperature", "reasoning_effort"];

/** The prompt as a cache sees it. An enforced schema comes first. */
export function blocksOf(body): Block[] {
  const parts = body.messages.flatMap(({ content }) => (typeof content === "string" ? { text: content } : content));
  return [
    { text: JSON.stringify(body.response_format ?? "") + (body.system ?? "") },
    ...parts.map((part) => ({ text: part.text, marked: Boolean(part.cache_control ?? part.prompt_cache_breakpoint) })),
  ];
}

function chatStream(text: string, usage: object, first: object[] = []) {
  const delta = (content: string) => ({ choices: [{ index: 0, delta: { content }, finish_reason: null }] });
  const end = { choices: [{ index: 0, delta: {}, finish_reason: "stop" }] };
  return events([...first, ...halves(text).map(delta), end, { choices: [], usage }]);
}

const chatUsage = ({ input, read, written, output, thinking }: Counts) => ({
  prompt_tokens: input,
  completion_tokens: output + thinking,
  total_tokens: input + output + thinking,
  prompt_tokens_details: { cached_tokens: read, cache_write_tokens: written },
  completion_tokens_details: { reasoning_tokens: thinking },
});

const openai: Dialect = {
  model: "gpt-5.6-terra",
  // It serves names with the prefix and without, so that neither can reach OpenAI.
  env: (origin, key) => ({ OPENAI_API_BASE: `${origin}/v1`, OPENAI_BASE_URL: `${origin}/v1`, OPENAI_API_KEY: key }),
  chatPath: "/v1/chat/completions",
  keyOf: bearer,
  fields: [...CHAT, "max_completion_tokens", "prompt_cache_key", "prompt_cache_options"],
  complain: (body) =>
    body.response_format?.type === "json_object" &&
    !/json/i.test(JSON.stringify(body.messages)) &&
    "'messages' must contain the word 'json'",
  cache: ({ model }) => (/^gpt-5\.[0-5]/.test(model) ? { least: 1024, step: 128 } : { least: 1024 }),
  error: (status, message) => [status, { error: { message, type: "invalid_request_error" } }],
  stream: (text, counts) => chatStream(text, chatUsage(counts)),
};

export const DIALECTS = {
  openai,
  azure: {
    ...openai,
    env: (origin, key) => ({ AZURE_OPENAI_ENDPOINT: `${origin}/`, AZURE_OPENAI_API_KEY: key }),
    chatPath: "/openai/v1/chat/completions",
    keyOf: (headers) => !headers.authorization && headers["api-key"],
    stream: (text, counts) => chatStream(text, chatUsage(counts), [{ choices: [], prompt_filter_results: [] }]),
  },
  openrouter: {
    ...openai,
    model: "anthropic/claude-sonnet-4.5",
    env: (origin, key) => ({ OPENROUTER_BASE_URL: `${origin}/api/v1`, OPENROUTER_API_KEY: key }),
    chatPath: "/api/v1/chat/completions",
    fields: [...CHAT, "max_tokens", "reasoning", "transforms"],
    error: (code, message) => [code, { error: { code, message } }],
    stream: (text, counts) => `: OPENROUTER PROCESSING\n\n${chatStream(text, chatUsage(counts))}`,
  },
  google: {
    model: "gemini-3.8-flash",
    env: (origin, key) => ({ GOOGLE_GEMINI_BASE_URL: origin, GEMINI_API_KEY: key }),
    chatPath: "/v1beta/openai/chat/completions",
    keyOf: bearer,
    fields: [...CHAT, "max_tokens"],
    cache: () => ({ least: 4096, step: 1 }),
    error: (status, message) =>
      status === 401
        ? [400, [{ error: { code: 400, message: "API key not valid.", status: "INVALID_ARGUMENT" } }]]
        : [status, [{ error: { code: status, message } }]],
    stream: (text, { input, read, output, thinking }) =>
      chatStream(text, {
        prompt_tokens: input,
        completion_tokens: output,
        total_tokens: input + output + thinking,
        prompt_tokens_details: { cached_tokens: read },
      }),
  },
  anthropic: {
    model: "claude-sonnet-5-5",
    env: (origin, key) => ({ ANTHROPIC_BASE_URL: origin, ANTHROPIC_API_KEY: key }),
    chatPath: "/v1/messages",
    keyOf: (headers) => headers["x-api-key"],
    fields: ["model", "messages", "system", "stream", "max_tokens", "temperature", "thinking", "output_config"],
    complain: (body, headers) =>
      (!headers["anthropic-version"] && "anthropic-version: header is required") ||
      (!body.max_tokens && "max_tokens: Field required") ||
      (body.messages.some(({ role }) => role === "system") && 'Unexpected role "system"'),
    cache: () => ({ least: 1024 }),
    error: (status, message) => [status, { type: "error", error: { type: "invalid_request_error", message } }],
    stream(text, { input, read, written, output, thinking }) {
      const cache = { cache_read_input_tokens: read, cache_creation_input_tokens: written };
      const usage = { input_tokens: input - read - written, output_tokens: 1, ...cache };
      return [
        { type: "message_start", message: { role: "assistant", content: [], usage } },
        { type: "content_block_start", index: 0, content_block: { type: "thinking", thinking: "" } },
        { type: "content_block_delta", index: 0, delta: { type: "thinking_delta", thinking: '{"not":"this"}' } },
        { type: "content_block_stop", index: 0 },
        { type: "ping" },
        { type: "content_block_start", index: 1, content_block: { type: "text", text: "" } },
        ...halves(text).map((half) => ({
          type: "content_block_delta",
          index: 1,
          delta: { type: "text_delta", text: half },
        })),
        { type: "content_block_stop", index: 1 },
        { type: "message_delta", delta: { stop_reason: "end_turn" }, usage: { output_tokens: output + thinking } },
        { type: "message_stop" },
      ]
        .map((event) => `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`)
        .join("");
    },
  },
  ollama: {
    model: "made-up:14b",
    env: (origin) => ({ OLLAMA_HOST: origin.replace("http://", "") }),
    chatPath: "/api/chat",
    keyOf: () => undefined,
    fields: ["model", "messages", "format", "think", "truncate", "shift", "options"],
    cache: () => ({ least: Infinity }),
    error: (status, error) => [status, { error }],
    stream: (text, { input, output, thinking }, { options }) =>
      [
        ...halves(text).map((content) => ({ message: { role: "assistant", content }, done: false })),
        // Unless it is forbidden to, it cuts a prompt to the context.
        {
          done: true,
          done_reason: "stop",
          prompt_eval_count: Math.min(input, options?.num_ctx ?? 4096),
          eval_count: output + thinking,
        },
      ]
        .map((chunk) => `${JSON.stringify(chunk)}\n`)
        .join(""),
  },
} satisfies Record<string, Dialect>;
