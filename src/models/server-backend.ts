import { AsyncResource } from "node:async_hooks";
import type { ChatOpenAICompletions } from "@langchain/openai";
import { hash } from "../store/hash.js";
import type { Backend, BackendReply, BackendRequest } from "./backend.js";
import { shapeReply } from "./chat-format.js";
import { fetchAsStream, readStream } from "./chat-stream.js";
import { firstModel, listedWindow } from "./list-models.js";
import { sizeFromName } from "./model-size.js";
import { toModelError } from "./provider-error.js";
import { type ServerAddress, serverAddress } from "./server-address.js";
import { type Dialect, fallbackFor, requestBody } from "./server-dialect.js";
import type { ModelNotice } from "./types.js";

const OPENAI_URL = "https://api.openai.com/v1";
const OPENAI_MODEL = "gpt-5-mini";
const MAX_CONNECTIONS = 32;

interface Connection {
  client: ChatOpenAICompletions;
  dialect: Dialect;
  window?: Promise<number | undefined>;
}

const connections = new Map<string, Connection>();

// A kept-alive socket holds the async context that opened it. Opened in a run's, it would keep that run in memory.
const outsideRuns = new AsyncResource("quorate.model");

async function connect(address: ServerAddress, model: string): Promise<Connection> {
  const { ChatOpenAICompletions } = await import("@langchain/openai");
  const key = hash(JSON.stringify([address, model]));
  const connection: Connection = connections.get(key) ?? {
    dialect: new Set(),
    client: new ChatOpenAICompletions({
      model,
      // The header below replaces it. With none, the client would look in the environment.
      apiKey: "none",
      maxRetries: 0,
      configuration: {
        baseURL: address.baseUrl,
        defaultQuery: address.query,
        defaultHeaders: { authorization: address.authorization },
        fetch: fetchAsStream,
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
async function send({ client }: Connection, body: object, signal: AbortSignal): Promise<BackendReply> {
  const chunks = await client.completionWithRetry(
    { model: client.model, messages: [], stream: true },
    { body, signal },
  );
  const reply = await readStream(client.model, chunks);
  signal.throwIfAborted();
  return reply;
}

/** A model on OpenAI, or on any server that speaks its chat completions. */
export async function openServerBackend(
  settings: { model?: string; baseUrl?: string; apiKey?: string; temperature?: number },
  options: { signal: AbortSignal; onNotice(notice: ModelNotice): void },
): Promise<Backend> {
  const address = serverAddress(settings.baseUrl || OPENAI_URL, settings.apiKey?.trim());
  const model =
    settings.model ||
    (address.baseUrl === OPENAI_URL
      ? OPENAI_MODEL
      : await outsideRuns.runInAsyncScope(firstModel, null, address, options.signal));
  const connection = await connect(address, model);
  const { dialect } = connection;

  async function complete(request: BackendRequest): Promise<BackendReply> {
    const used = new Set(dialect);
    const body = requestBody(request, { model, temperature: settings.temperature }, used);
    try {
      const reply = await outsideRuns.runInAsyncScope(send, null, connection, body, request.signal);
      const ignored = request.format.kind === "json" && !reply.truncated && /^[^{]+$/.test(reply.text);
      if (ignored) dialect.add("showSchema");
      return shapeReply(request.format, reply);
    } catch (error) {
      request.signal.throwIfAborted();
      const fallback = fallbackFor(error, body, used);
      if (!fallback) throw toModelError(error, `The model ${model} at ${address.baseUrl}`, address.secrets);
      if (!dialect.has(fallback.name)) options.onNotice({ message: `${model} does not accept ${fallback.notice}.` });
      dialect.add(fallback.name);
      return complete(request);
    }
  }

  const contextWindow = (): Promise<number | undefined> => {
    connection.window ??= outsideRuns.runInAsyncScope(listedWindow, null, address, model, options.signal);
    return connection.window;
  };
  return { info: { name: model, local: false, ...sizeFromName(model) }, contextWindow, complete };
}
