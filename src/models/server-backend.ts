import type { ChatOpenAICompletions } from "@langchain/openai";
import { hash } from "../store/hash.js";
import type { Backend, BackendReply, BackendRequest, OpenOptions } from "./backend.js";
import { estimateTokens } from "./budget.js";
import { shapeReply } from "./chat-format.js";
import { EmptyStream, fetchAsStream, readStream, type StreamReply } from "./chat-stream.js";
import type { ModelChoice } from "./choose-model.js";
import { explainFailure, listedWindow } from "./list-models.js";
import { lowerCapNotice, withLowerCap } from "./lower-cap.js";
import { ModelError } from "./model-error.js";
import { sizeFromName } from "./model-size.js";
import { type OllamaModel, showModel } from "./ollama-api.js";
import { ollamaBackend } from "./ollama-backend.js";
import { StartOver } from "./retry.js";
import { addressed, outsideRuns, type ServerAddress, serverAddress } from "./server-address.js";
import { type Dialect, fallbackFor, requestBody } from "./server-dialect.js";

const MAX_CONNECTIONS = 32;
/** A shorter prompt is not what overflows a context. */
const LONG_PROMPT_TOKENS = 2048;

interface Connection {
  client: ChatOpenAICompletions;
  dialect: Dialect;
  window?: Promise<number | undefined>;
  /** Its replies bear Ollama's mark. */
  isOllama?: boolean;
  /** What Ollama's own API says of the model. Once it is set, requests go there. */
  shown?: OllamaModel;
  /** For calling back the requests that wait in Ollama's queue. */
  inFlight: Set<AbortController>;
}

const connections = new Map<string, Connection>();

async function connect(address: ServerAddress, model: string, named: boolean): Promise<Connection> {
  const { ChatOpenAICompletions } = await import("@langchain/openai");
  const key = hash(JSON.stringify([address, model]));
  // OpenAI's client adds headers from OPENAI_ variables, which are not for another provider.
  const foreign = named && address.provider !== "openai";
  const ownHeaders = foreign || Object.keys(address.headers).length > 1;
  const connection: Connection = connections.get(key) ?? {
    // These two take a schema and ignore it.
    dialect: new Set(address.provider === "anthropic" || address.provider === "ollama" ? ["showSchema"] : []),
    isOllama: address.provider === "ollama",
    inFlight: new Set(),
    client: new ChatOpenAICompletions({
      model,
      // The headers below replace it. With none, the client would look in the environment.
      apiKey: "none",
      maxRetries: 0,
      configuration: {
        baseURL: address.baseUrl,
        defaultQuery: address.query,
        defaultHeaders: address.headers,
        fetchOptions: ownHeaders ? { redirect: addressed(address).redirect } : undefined,
        fetch: foreign ? (url, init) => fetchAsStream(url, addressed(address, init)) : fetchAsStream,
        logLevel: "off",
      },
    }),
  };
  connections.set(key, connection);
  for (const oldest of [...connections.keys()].slice(0, -MAX_CONNECTIONS)) connections.delete(oldest);
  return connection;
}

/**
 * Streams, so that a long generation does not meet fetch's 300 s limit on the wait for headers. This route gives the
 * server's own chunks, refusals included, and builds no messages or callbacks. Its first argument only picks the route.
 */
async function send({ client, inFlight }: Connection, body: object, outer: AbortSignal): Promise<StreamReply> {
  outer.throwIfAborted();
  // Not AbortSignal.any: the client leaves its listener on the signal, and Node would keep such a one for ever.
  const own = new AbortController();
  const { signal } = own;
  const abort = (): void => own.abort(outer.reason);
  outer.addEventListener("abort", abort);
  inFlight.add(own);
  try {
    const route = { model: client.model, messages: [], stream: true as const };
    const reply = await readStream(client.model, await client.completionWithRetry(route, { body, signal }));
    signal.throwIfAborted();
    return reply;
  } finally {
    outer.removeEventListener("abort", abort);
    inFlight.delete(own);
  }
}

function ignoresSchema({ format }: BackendRequest, { text, truncated }: BackendReply): boolean {
  if (format.kind !== "json" || truncated || !text) return false;
  const required = (format.schema.required ?? []) as string[];
  return !text.includes("{") || required.some((name) => !text.includes(name));
}

/** A model on any server that speaks OpenAI's chat completions. One that proves to be Ollama gets Ollama's own API. */
export async function openServerBackend(choice: ModelChoice, model: string, options: OpenOptions): Promise<Backend> {
  const address = serverAddress(choice);
  const connection = await connect(address, model, choice.provider !== undefined);
  const { dialect } = connection;
  const target = { ...choice, model, provider: address.provider };
  let asked: Promise<void> | undefined;
  let ollama: Backend | undefined;

  async function askOllama(): Promise<void> {
    connection.isOllama = true;
    // Behind a proxy, Ollama's own API may not be there.
    const shown = await showModel(address, model, options.signal).catch(() => undefined);
    if (!shown) return;
    connection.shown = shown;
    for (const request of connection.inFlight) request.abort();
  }

  function native(): Backend | undefined {
    ollama ??= connection.shown && ollamaBackend(choice, model, connection.shown, options);
    return ollama;
  }

  if (connection.isOllama) {
    asked = askOllama();
    await asked;
    const known = native();
    if (known) return known;
  }

  async function complete(request: BackendRequest, wasEmpty = false): Promise<BackendReply> {
    const used = new Set(dialect);
    const body = requestBody(request, target, used);
    let reply: StreamReply;
    try {
      reply = await outsideRuns.runInAsyncScope(send, null, connection, body, request.signal);
    } catch (error) {
      request.signal.throwIfAborted();
      if (connection.shown) throw new StartOver();
      if (error instanceof EmptyStream && estimateTokens(request.user) > LONG_PROMPT_TOKENS) {
        if (!wasEmpty) return complete(request, true);
        const cause = "twice sent an empty stream, as LM Studio does when a prompt overflows the context";
        const fix = "Load the model with a longer context, or send less text.";
        throw new ModelError("context_exceeded", `The model ${model} at ${address.baseUrl} ${cause}. ${fix}`);
      }
      const shorter = withLowerCap(request, error);
      if (shorter) {
        options.onNotice({ message: lowerCapNotice(model) });
        return complete(shorter);
      }
      const fallback = fallbackFor(error, body, used);
      if (!fallback) throw await explainFailure(error, model, address, request.signal);
      if (!dialect.has(fallback.name)) options.onNotice({ message: `${model} does not accept ${fallback.notice}.` });
      dialect.add(fallback.name);
      return complete(request);
    }
    if (reply.fingerprint === "fp_ollama") {
      asked ??= askOllama();
      await asked;
      // It had only its default context for this request.
      if (connection.shown) throw new StartOver();
    }
    if (ignoresSchema(request, reply)) dialect.add("showSchema");
    return shapeReply(request.format, reply);
  }

  const contextWindow = (): Promise<number | undefined> => {
    connection.window ??= listedWindow(address, model, options.signal);
    return connection.window;
  };
  return {
    info: { name: model, local: false, ...sizeFromName(model) },
    get free() {
      return native()?.free;
    },
    get turn() {
      return native()?.turn;
    },
    contextWindow: () => native()?.contextWindow?.() ?? contextWindow(),
    complete: (request) => native()?.complete(request) ?? complete(request),
  };
}
