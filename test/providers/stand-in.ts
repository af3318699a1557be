// A provider on loopback. It needs no vitest, so the benchmark uses it too.
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { json } from "node:stream/consumers";
import { blocksOf, type Counts, DIALECTS, type Dialect } from "./dialects.js";
import { promptCache, tokensIn } from "./prompt-cache.js";

export interface StandInOptions {
  /** The models that it has. */
  models?: string[];
  /** Answers a chat request in its place, with a status and a body. */
  intercept?(body): [status: number, body: unknown] | undefined | false;
  /** For Ollama: the model's longest context, and whether it is a version that cuts a prompt whatever it is told. */
  contextLength?: number;
  alwaysCuts?: boolean;
}

const THINKING_TOKENS = 200;

/** `answer` gets the user's messages as one text. */
export async function startStandIn(
  provider: keyof typeof DIALECTS,
  answer: (prompt: string) => unknown,
  { models, intercept, contextLength = 131_072, alwaysCuts }: StandInOptions = {},
) {
  const dialect: Dialect = DIALECTS[provider];
  const known = models ?? [dialect.model];
  const key = `made-up-${provider}-key`;
  const cache = promptCache();
  const requests = [];
  const billed: Counts = { input: 0, read: 0, written: 0, output: 0, thinking: 0 };

  async function respond({ url: path, headers }, body): Promise<[number, unknown]> {
    requests.push({ path, headers, body });
    if (provider !== "ollama" && dialect.keyOf(headers) !== key) return dialect.error(401, "Invalid credentials");
    if (path.endsWith("/models")) return [200, { data: known.map((id, created) => ({ id, created })) }];
    if (!known.includes(body?.model)) return dialect.error(404, `model '${body?.model}' not found`);
    if (provider === "ollama" && path === "/api/show") {
      const info = { "general.architecture": "x", "x.context_length": contextLength, "general.parameter_count": 14e9 };
      return [200, { model_info: info, capabilities: ["completion", "thinking"] }];
    }
    if (provider === "ollama" && path === "/v1/chat/completions") {
      // Any but the first waits in its queue until it is called back.
      if (requests.filter((each) => each.path === path).length > 1) await new Promise(() => {});
      const choices = [{ message: { content: "Cut off from its context." }, finish_reason: "stop" }];
      return [200, { system_fingerprint: "fp_ollama", choices, usage: { prompt_tokens: 4096, completion_tokens: 5 } }];
    }
    if (path !== dialect.chatPath) return dialect.error(404, "Not found");
    const unknown = Object.keys(body).find((field) => !dialect.fields.includes(field));
    const complaint = unknown ? `Unknown parameter: '${unknown}'.` : dialect.complain?.(body, headers);
    if (complaint) return dialect.error(400, complaint);
    const intercepted = intercept?.(body);
    if (intercepted) return intercepted;

    const users = blocksOf({ messages: body.messages.filter(({ role }) => role === "user") }).slice(1);
    const prompt = users.map(({ text }) => text).join("\n\n");
    const wave = `${/^Task: \S+/m.exec(prompt)}${/^<document>.*?^<\/document>/ms.exec(prompt)}`;
    const input = cache(blocksOf(body), dialect.cache(body), wave);
    if (body.truncate === false && !alwaysCuts && input.input > body.options.num_ctx) {
      return dialect.error(400, "the input length exceeds the context length");
    }
    const reply = await answer(prompt);
    const text = typeof reply === "string" ? reply : JSON.stringify(reply);
    const counts = { ...input, output: tokensIn(text), thinking: THINKING_TOKENS };
    for (const name of Object.keys(billed)) billed[name] += counts[name];
    return [200, dialect.stream(text, counts, body)];
  }

  const server = createServer(async (incoming, response) => {
    const sent = incoming.method === "POST" ? await json(incoming) : undefined;
    const [status, body] = await respond(incoming, sent).catch((error) => dialect.error(400, `It threw: ${error}`));
    const streamType = provider === "ollama" ? "application/x-ndjson" : "text/event-stream";
    response.writeHead(status, { "content-type": typeof body === "string" ? streamType : "application/json" });
    response.end(typeof body === "string" ? body : JSON.stringify(body));
  });
  server.keepAliveTimeout = 0;
  await new Promise<void>((resolve) => server.listen(0, "127.0.0.1", resolve));
  const origin = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  return {
    origin,
    key,
    model: `${provider}:${known[0]}`,
    env: dialect.env(origin, key),
    requests,
    chats: () => requests.filter(({ path }) => path === dialect.chatPath),
    billed,
    close() {
      server.close();
      server.closeAllConnections();
    },
  };
}
