import { AsyncResource } from "node:async_hooks";
import { unescape as decode } from "node:querystring";
import { QuorateError } from "../errors.js";
import type { ModelChoice } from "./choose-model.js";
import { fillHeaders } from "./headers.js";
import { OPENAI_URL, type ProviderName } from "./providers.js";

export interface ServerAddress {
  /** Without credentials or query, so that it can be shown. */
  baseUrl: string;
  query: Record<string, string>;
  headers: Record<string, string>;
  secrets: (string | undefined)[];
  /** Whose server it is, by the model's prefix or by its host. */
  provider?: ProviderName;
  keyName?: string;
}

/** A kept-alive socket holds the async context that opened it. Opened in a run's, it would keep that run in memory. */
export const outsideRuns = new AsyncResource("quorate.model");

const HOSTS: [ProviderName, RegExp][] = [
  ["openai", /^api\.openai\.com$/],
  ["anthropic", /^api\.anthropic\.com$/],
  ["google", /^generativelanguage\.googleapis\.com$/],
  ["azure", /\.(?:openai|cognitiveservices|services\.ai)\.azure\.(?:com|us|cn)$/],
  ["openrouter", /^openrouter\.ai$/],
  ["ollama", /^ollama\.com$|:11434$/],
];

function keyHeaders(named: ProviderName | undefined, provider: ProviderName | undefined, key: string): object {
  if (named === "anthropic") return { "x-api-key": key, "anthropic-version": "2023-06-01" };
  if (named === "azure") return { "api-key": key };
  // Azure takes a key in one header and an Entra token in the other, and a base URL does not say which this is.
  return { authorization: `Bearer ${key}`, ...(provider === "azure" && { "api-key": key }) };
}

/** Takes the credentials out of a base URL, as fetch demands. They win over the key: both need the same header. */
export function serverAddress(choice: ModelChoice): ServerAddress {
  const [baseUrl, apiKey] = [choice.baseUrl || OPENAI_URL, choice.apiKey?.trim()];
  const url = URL.canParse(baseUrl) ? new URL(baseUrl) : undefined;
  if (!url || !/^https?:$/.test(url.protocol)) {
    throw new QuorateError("invalid_option", "The base URL is not an HTTP address such as http://localhost:11434/v1.");
  }
  if (apiKey && /[^ -~]/.test(apiKey)) {
    throw new QuorateError("invalid_option", "The API key holds a line break or a non-ASCII character. Copy it again.");
  }
  const [user, password] = [decode(url.username), decode(url.password)];
  const basic = user || password ? Buffer.from(`${user}:${password}`).toString("base64") : undefined;
  const query = Object.fromEntries(url.searchParams);
  const provider = choice.provider ?? HOSTS.find(([, host]) => host.test(url.host))?.[0];
  const extra = fillHeaders(choice.headers);
  return {
    baseUrl: url.origin + url.pathname.replace(/\/(?:chat\/completions\/?)?$/, ""),
    query,
    headers: {
      ...keyHeaders(choice.provider, provider, apiKey || "none"),
      ...(basic && { authorization: `Basic ${basic}` }),
      ...extra.headers,
    },
    secrets: [apiKey, basic, password || user, url.password, ...Object.values(query), ...extra.secrets],
    provider,
    keyName: choice.keyName,
  };
}

/** A request with this server's headers in place of a client's own, which it may have taken from the environment. */
export function addressed({ headers }: ServerAddress, init?: RequestInit): RequestInit {
  // Fetch drops `authorization` on a redirect to another host, but would carry any other header there.
  const redirect = Object.keys(headers).every((name) => name === "authorization") ? "follow" : "manual";
  return { ...init, redirect, headers: { "content-type": "application/json", accept: "application/json", ...headers } };
}
