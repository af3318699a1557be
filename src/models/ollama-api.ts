// Ollama's own API, over node:http. Its compatible endpoint cannot set the context, LangChain's client cannot forbid
// cutting the prompt, and fetch waits only 300 s for a first token, which a long prompt on a CPU can exceed.
import { once } from "node:events";
import { request as http, type IncomingMessage } from "node:http";
import { request as https } from "node:https";
import { createInterface } from "node:readline";
import { text } from "node:stream/consumers";
import type { BackendReply } from "./backend.js";
import type { ServerAddress } from "./server-address.js";

const SHOW_TIMEOUT_MS = 15_000;

export interface OllamaModel {
  /** The longest context that it was trained for. */
  contextLength?: number;
  parameters?: number;
  thinks: boolean;
  /** It runs in Ollama's cloud. */
  remote: boolean;
}

async function post(address: ServerAddress, path: string, body: object, signal: AbortSignal): Promise<IncomingMessage> {
  const url = new URL(`${address.baseUrl.replace(/\/v1$/, "")}/api/${path}`);
  url.search = new URLSearchParams(address.query).toString();
  const headers = { "content-type": "application/json", ...address.headers };
  const sent = (url.protocol === "https:" ? https : http)(url, { method: "POST", headers, signal, agent: false });
  // A later error reaches the reader of the response too.
  sent.on("error", () => {}).end(JSON.stringify(body));
  const [response] = (await once(sent, "response")) as [IncomingMessage];
  if (response.statusCode === 200) return response;
  const { statusCode: status, headers: received } = response;
  throw Object.assign(new Error(`${status} ${await text(response)}`), { status, headers: received });
}

export async function showModel(address: ServerAddress, model: string, signal: AbortSignal): Promise<OllamaModel> {
  const deadline = AbortSignal.any([signal, AbortSignal.timeout(SHOW_TIMEOUT_MS)]);
  const shown = JSON.parse(await text(await post(address, "show", { model }, deadline)));
  const info = shown.model_info ?? {};
  return {
    contextLength: info[`${info["general.architecture"]}.context_length`],
    parameters: info["general.parameter_count"],
    thinks: shown.capabilities?.includes("thinking") ?? false,
    remote: Boolean(shown.remote_host) || isCloud(address, model),
  };
}

export function isCloud({ baseUrl }: ServerAddress, model: string): boolean {
  return /[:-]cloud$/.test(model) || new URL(baseUrl).host === "ollama.com";
}

export async function chat(address: ServerAddress, body: object, signal: AbortSignal): Promise<BackendReply> {
  let reply = "";
  for await (const line of createInterface({ input: await post(address, "chat", body, signal) })) {
    const chunk = JSON.parse(line || "{}");
    if (chunk.error) throw new Error(chunk.error);
    reply += chunk.message?.content ?? "";
    if (!chunk.done) continue;
    const { prompt_eval_count: inputTokens, eval_count: outputTokens = 0 } = chunk;
    const usage = inputTokens ? { inputTokens, outputTokens, cachedTokens: 0 } : undefined;
    return { text: reply, truncated: chunk.done_reason === "length", usage };
  }
  throw new Error("the stream ended before the reply did");
}
