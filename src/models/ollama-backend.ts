import pLimit, { type LimitFunction } from "p-limit";
import type { Backend, BackendReply, BackendRequest, OpenOptions } from "./backend.js";
import { estimateTokens } from "./budget.js";
import { schemaOf, shapeReply, toMessages } from "./chat-format.js";
import type { ModelChoice } from "./choose-model.js";
import { explainFailure } from "./list-models.js";
import { sizeFromName, sizeOf } from "./model-size.js";
import { chat, type OllamaModel, showModel } from "./ollama-api.js";
import { cutError } from "./prompt-cut.js";
import { inspectFailure } from "./provider-error.js";
import { serverAddress } from "./server-address.js";

/** Each change of context reloads the model, so it grows in steps, and never shrinks. */
const CONTEXT_STEP = 8192;

interface Server {
  turn: LimitFunction;
  contexts: Map<string, number>;
  /** Each model with a `think` value that it has rejected. */
  rejected: Set<string>;
}

const servers = new Map<string, Server>();

export async function openOllamaBackend(choice: ModelChoice, model: string, options: OpenOptions): Promise<Backend> {
  const address = serverAddress(choice);
  const shown = await showModel(address, model, options.signal).catch(async (error: unknown) => {
    options.signal.throwIfAborted();
    throw await explainFailure(error, model, address, options.signal);
  });
  return ollamaBackend(choice, model, shown, options);
}

/** A model on Ollama, which is asked for the context that each request needs, and told not to cut the prompt. */
export function ollamaBackend(choice: ModelChoice, model: string, shown: OllamaModel, options: OpenOptions): Backend {
  const address = serverAddress(choice);
  const parallel = Math.max(1, Number.parseInt(process.env.OLLAMA_NUM_PARALLEL ?? "", 10) || 1);
  const server: Server = servers.get(address.baseUrl) ?? {
    turn: pLimit(parallel),
    contexts: new Map(),
    rejected: new Set(),
  };
  servers.set(address.baseUrl, server);
  const longest = Math.min(choice.contextWindow ?? Infinity, shown.contextLength ?? Infinity);
  const { reasoning, temperature } = choice;
  if (reasoning && reasoning !== "none" && !shown.thinks) {
    options.onNotice({ message: `${model} does not think, so the reasoning effort does not apply to it.` });
  }
  const level = reasoning === "minimal" ? "low" : reasoning === "xhigh" || reasoning === "max" ? "high" : reasoning;
  // Most models that think take only yes or no.
  const thinkValues = !shown.thinks || !level ? [] : level === "none" ? [false] : [level, true];

  async function complete(request: BackendRequest, atLeast = 0): Promise<BackendReply> {
    // A schema only steers Ollama's sampling, and its cloud ignores it, so the model is shown it too. Choices that
    // are enforced need not be: they can be half of the prompt.
    const messages = toMessages(request, shown.remote || request.format.kind === "json").map(([role, content]) => ({
      role,
      content,
    }));
    const think = thinkValues.find((value) => !server.rejected.has(`${model} ${value}`));
    const output = shown.thinks && think !== false ? request.maxTokens : request.outputTokens;
    const needed = messages.reduce((sum, { content }) => sum + estimateTokens(content), output);
    const wanted = Math.max(needed, atLeast, server.contexts.get(model) ?? 0);
    const context = Math.min(longest, Math.ceil(wanted / CONTEXT_STEP) * CONTEXT_STEP);
    server.contexts.set(model, context);
    const sampling = { num_ctx: context, num_predict: request.maxTokens, temperature };
    const format = schemaOf(request.format);
    const body = { model, messages, format, think, truncate: false, shift: false, options: sampling };
    const canGrow = context < longest && atLeast === 0;
    let reply: BackendReply;
    try {
      reply = await chat(address, body, request.signal);
    } catch (error) {
      request.signal.throwIfAborted();
      const { status, text } = inspectFailure(error);
      if (canGrow && /exceeds.{0,30}context/.test(text)) return complete(request, 2 * context);
      if (status === 400 && think !== undefined && /\bthink(?:ing)?\b/.test(text)) {
        options.onNotice({ message: `${model} does not accept that reasoning effort; using its default.` });
        server.rejected.add(`${model} ${think}`);
        return complete(request, atLeast);
      }
      throw await explainFailure(error, model, address, request.signal);
    }
    // Older versions cut the prompt whatever they are told.
    if (!shown.remote && (reply.usage?.inputTokens ?? 0) >= context - 1) throw cutError(model, reply);
    return shapeReply(request.format, reply);
  }

  const size = shown.parameters && !shown.remote ? sizeOf(shown.parameters / 1e9) : sizeFromName(model);
  return {
    info: { name: model, local: false, ...size },
    free: !shown.remote,
    turn: shown.remote ? undefined : server.turn,
    contextWindow: async () => shown.contextLength,
    complete: (request) => complete(request),
  };
}
