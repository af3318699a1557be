import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { onTestFinished, vi } from "vitest";

export interface SearchRequest {
  method: string;
  path: string;
  query: string;
  params: Record<string, string>;
  headers: Record<string, unknown>;
}
export type SearchAnswer = { status?: number; headers?: Record<string, string>; body: unknown } | "stall";

export const KEY = "made-up-search-key";
const SETTINGS = {
  Serper: ["SERPER_BASE_URL", "SERPER_API_KEY"],
  SerpApi: ["SERPAPI_BASE_URL", "SERPAPI_API_KEY"],
  Brave: ["BRAVE_BASE_URL", "BRAVE_API_KEY"],
  SearXNG: ["SEARXNG_URL"],
};

/** A search service on loopback, set in the environment until the test ends. */
export async function searchServer(provider: keyof typeof SETTINGS, answer: (request: SearchRequest) => SearchAnswer) {
  const requests: SearchRequest[] = [];
  const server = createServer(async (incoming, response) => {
    let sent = "";
    for await (const chunk of incoming) sent += chunk;
    const url = new URL(incoming.url ?? "", "http://127.0.0.1");
    const params = sent ? JSON.parse(sent) : Object.fromEntries(url.searchParams);
    const request = {
      method: incoming.method ?? "",
      path: url.pathname,
      query: params.q,
      params,
      headers: incoming.headers,
    };
    requests.push(request);
    const reply = answer(request);
    if (reply === "stall") return;
    response.writeHead(reply.status ?? 200, { connection: "close", ...reply.headers });
    response.end(typeof reply.body === "string" ? reply.body : JSON.stringify(reply.body));
  });
  await new Promise<void>((resolve) => server.listen(0, "127.0.0.1", resolve));
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  const [base = "", key] = SETTINGS[provider];
  vi.stubEnv(base, url);
  if (key) vi.stubEnv(key, KEY);
  onTestFinished(() => {
    vi.unstubAllEnvs();
    server.closeAllConnections();
    server.close();
  });
  return { url, requests };
}
