// A real OpenAI-compatible server on loopback. It needs no vitest; tests import model-server.ts instead.
import { createServer, type IncomingHttpHeaders, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { json } from "node:stream/consumers";

export interface ModelRequest {
  body: { messages: { role: string; content: string }[]; [field: string]: unknown };
  system: string;
  /** The first user message. */
  user: string;
  // biome-ignore lint/suspicious/noExplicitAny: tests reach into schemas of every shape
  schema: any;
  headers: IncomingHttpHeaders;
  path: string;
}

/** Gives a string (the content), an object (sent as JSON content) or a fault. It may be async, or never settle. */
export type ModelHandler = (request: ModelRequest) => unknown;

class Fault {
  constructor(readonly send: (response: ServerResponse, request: ModelRequest) => void) {}
}

interface Completion {
  content: unknown;
  refusal?: string;
  finish?: string | null;
  usage?: boolean;
}

const contentOf = (reply: unknown) => (typeof reply === "string" ? reply : JSON.stringify(reply));
const tokens = (text: string) => Math.ceil(Buffer.byteLength(text) / 4);

function sendJson(response: ServerResponse, status: number, body: unknown, headers = {}) {
  response.writeHead(status, { "content-type": "application/json", ...headers }).end(contentOf(body));
}

/** A reply with full control of its content (a string, or parts), finish reason and usage. */
export function completion({ content, refusal, finish = "stop", usage = true }: Completion) {
  return new Fault((response, { body }) => {
    const counted = tokens(body.messages.map((message) => message.content).join(""));
    // A count that is the size of a context by chance would be asked about again, and so use up a scripted reply.
    const isRound = counted > 1000 && [counted, counted + 1].some((each) => Number.isInteger(Math.log2(each)));
    const input = isRound ? counted + 2 : counted;
    const output = tokens(contentOf(content ?? refusal ?? ""));
    const figures = usage && {
      usage: { prompt_tokens: input, completion_tokens: output, total_tokens: input + output },
    };
    const head = { id: "chatcmpl-1", created: 0, model: body.model };
    const message = { role: "assistant", content, refusal };
    if (!body.stream) {
      const choices = [{ index: 0, message, finish_reason: finish }];
      return sendJson(response, 200, { ...head, object: "chat.completion", choices, ...figures });
    }
    const chunks: object[] = [{ choices: [{ index: 0, delta: message, finish_reason: null }] }];
    if (finish) chunks.push({ choices: [{ index: 0, delta: {}, finish_reason: finish }] });
    if (finish && figures && body.stream_options) chunks.push({ choices: [], ...figures });
    const events = chunks.map((chunk) => JSON.stringify({ ...head, object: "chat.completion.chunk", ...chunk }));
    if (finish) events.push("[DONE]");
    response.writeHead(200, { "content-type": "text/event-stream" });
    response.end(events.map((event) => `data: ${event}\n\n`).join(""));
  });
}

/** A string body becomes the message of an OpenAI error; an object is sent as it is. */
export function httpError(status: number, body: unknown = `Error ${status}`, headers: Record<string, string> = {}) {
  return new Fault((response) =>
    sendJson(response, status, typeof body === "string" ? { error: { message: body } } : body, headers),
  );
}

export const cutOff = (text: unknown) => completion({ content: contentOf(text), finish: "length" });
export const refusal = (text: string) => completion({ content: null, refusal: text });
export const withoutUsage = (reply: unknown) => completion({ content: contentOf(reply), usage: false });
export const reset = () => new Fault((response) => response.socket?.resetAndDestroy());

/** Sends the headers, and never the body. */
export const stall = () =>
  new Fault((response, { body }) =>
    response.writeHead(200, { "content-type": body.stream ? "text/event-stream" : "application/json" }).flushHeaders(),
  );

/** `url` is the base URL, ending in /v1. `requests` holds the chat requests, unless `record` is false. */
export async function startModelServer(
  handler: ModelHandler,
  { models = ["test-model"], record = true, window = undefined } = {},
) {
  const requests: ModelRequest[] = [];
  const server = createServer(async (incoming, response) => {
    const path = incoming.url ?? "";
    if (path.startsWith("/v1/models"))
      return sendJson(response, 200, { data: models.map((id) => ({ id, max_model_len: window })) });
    if (!path.startsWith("/v1/chat/completions")) return sendJson(response, 404, { error: { message: "Not found" } });
    try {
      const body = (await json(incoming)) as ModelRequest["body"];
      const said = (role: string) => body.messages.find((message) => message.role === role)?.content ?? "";
      const schema = (body.response_format as { json_schema?: { schema: unknown } } | undefined)?.json_schema?.schema;
      const request = { body, system: said("system"), user: said("user"), schema, headers: incoming.headers, path };
      if (record) requests.push(request);
      const reply = await handler(request);
      (reply instanceof Fault ? reply : completion({ content: contentOf(reply) })).send(response, request);
    } catch (error) {
      sendJson(response, 500, { error: { message: `The test's handler threw: ${error}` } });
    }
  });
  // The server never closes an idle connection, so a request cannot race with that on a loaded machine.
  server.keepAliveTimeout = 0;
  await new Promise<void>((resolve) => server.listen(0, "127.0.0.1", resolve));
  const close = () =>
    new Promise<void>((resolve) => {
      server.close(() => resolve());
      server.closeAllConnections();
    });
  return { url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/v1`, requests, close };
}
