import { ChatAnthropic } from "@langchain/anthropic";
import type { Backend, BackendReply, BackendRequest, OpenOptions } from "./backend.js";
import { shapeReply, toBlockMessages } from "./chat-format.js";
import type { ModelChoice } from "./choose-model.js";
import { explainFailure, listedWindow } from "./list-models.js";
import { lowerCapNotice, withLowerCap } from "./lower-cap.js";
import { inspectFailure, refusalError } from "./provider-error.js";
import { addressed, outsideRuns, serverAddress } from "./server-address.js";

/** For models that take a budget of thinking tokens in place of an effort. */
const BUDGETS = { minimal: 1024, low: 2048, medium: 6000, high: 12_000, xhigh: 12_000, max: 12_000 };
const BREAKPOINT = { cache_control: { type: "ephemeral" } };

/** What a model may reject, in the order in which it is given up. */
const FALLBACKS = [
  { field: "temperature", rejection: /temperature/i, notice: "temperature; using its default" },
  { field: "output_config", rejection: /effort|adaptive|output_config/i, notice: "that effort; setting a budget" },
  { field: "thinking", rejection: /thinking/i, notice: "that reasoning setting; using its default" },
];

class Messages extends ChatAnthropic {
  /** Reads the API's own events, which tell cache writes from reads, and builds no messages or callbacks. */
  async send(body: object, signal: AbortSignal): Promise<BackendReply> {
    const request = { model: this.model, max_tokens: 0, messages: [], stream: true as const, ...body };
    let text = "";
    let stop: string | null = null;
    const counts: Record<string, number> = {};
    for await (const event of await this.createStreamWithRetry(request, { signal })) {
      if (event.type === "content_block_delta" && event.delta.type === "text_delta") text += event.delta.text;
      if (event.type === "message_delta") stop = event.delta.stop_reason;
      const figures = event.type === "message_start" ? event.message.usage : "usage" in event ? event.usage : {};
      for (const [name, count] of Object.entries(figures ?? {})) if (typeof count === "number") counts[name] = count;
    }
    signal.throwIfAborted();
    if (!stop) throw new Error("the stream ended before the reply did");
    const { input_tokens: fresh = 0, output_tokens: outputTokens = 0 } = counts;
    const { cache_read_input_tokens: cachedTokens = 0, cache_creation_input_tokens: cacheWriteTokens = 0 } = counts;
    const inputTokens = fresh + cachedTokens + cacheWriteTokens;
    const usage = inputTokens ? { inputTokens, outputTokens, cachedTokens, cacheWriteTokens } : undefined;
    if (stop === "refusal") throw refusalError(this.model, { text, truncated: false, usage });
    return { text, truncated: /max_tokens|context_window/.test(stop), usage };
  }
}

function thinkingFields({ reasoning }: ModelChoice, request: BackendRequest, rejected: Set<string>): object {
  if (!reasoning || rejected.has("thinking")) return {};
  if (reasoning === "none") return { thinking: { type: "disabled" } };
  if (!rejected.has("output_config")) {
    return { thinking: { type: "adaptive" }, output_config: { effort: reasoning === "minimal" ? "low" : reasoning } };
  }
  const budget = Math.min(BUDGETS[reasoning], request.maxTokens - request.outputTokens);
  return budget >= BUDGETS.minimal ? { thinking: { type: "enabled", budget_tokens: budget } } : {};
}

/**
 * A model on Anthropic's Messages API, since its compatible endpoint has no prompt cache. The schema goes at the end of
 * the prompt: as an output format, each task's would have a cache of its own.
 */
export function openAnthropicBackend(choice: ModelChoice, model: string, options: OpenOptions): Backend {
  const address = serverAddress(choice);
  const client = new Messages({
    model,
    // The address's headers replace it. With none, the client would look in the environment.
    apiKey: "none",
    maxRetries: 0,
    anthropicApiUrl: address.baseUrl.replace(/\/v1$/, ""),
    clientOptions: { fetch: (url, init) => fetch(url, addressed(address, init)), logLevel: "off" },
  });
  const rejected = new Set<string>();

  async function complete(request: BackendRequest): Promise<BackendReply> {
    const body: Record<string, unknown> = {
      max_tokens: request.maxTokens,
      system: request.system || undefined,
      messages: toBlockMessages(request, true, BREAKPOINT).filter(({ role }) => role !== "system"),
      temperature: rejected.has("temperature") ? undefined : choice.temperature,
      ...thinkingFields(choice, request, rejected),
    };
    try {
      return shapeReply(request.format, await outsideRuns.runInAsyncScope(client.send, client, body, request.signal));
    } catch (error) {
      request.signal.throwIfAborted();
      const shorter = withLowerCap(request, error);
      if (shorter) {
        options.onNotice({ message: lowerCapNotice(model) });
        return complete(shorter);
      }
      const { status, text } = inspectFailure(error);
      const fallback = FALLBACKS.find(({ field, rejection }) => body[field] !== undefined && rejection.test(text));
      if (status !== 400 || !fallback) throw await explainFailure(error, model, address, request.signal);
      options.onNotice({ message: `${model} does not accept ${fallback.notice}.` });
      rejected.add(fallback.field);
      return complete(request);
    }
  }

  let window: Promise<number | undefined> | undefined;
  const contextWindow = (): Promise<number | undefined> => {
    window ??= listedWindow(address, model, options.signal);
    return window;
  };
  return { info: { name: model, local: false, small: false, tiny: false }, contextWindow, complete };
}
