import { setTimeout as sleep } from "node:timers/promises";
import { messageOf, QuorateError } from "../errors.js";
import { redact } from "../models/redact.js";
import { SEARCH_PROVIDERS, type SearchProvider } from "./search-providers.js";
import { providerOf, readSearchReply, type SearchResults, valueAt } from "./search-reply.js";

export type { SearchResults } from "./search-reply.js";
export type Search = (query: string, signal: AbortSignal) => Promise<SearchResults>;

const ATTEMPTS = 3;
const FIRST_WAIT_MS = 1100;
const LONGEST_WAIT_MS = 30_000;
const DEADLINE_MS = 30_000;

/** A failed request. With `waitMs` it may pass; null there means that the server named no time. */
interface Failure {
  problem: string;
  waitMs?: number | null;
}

/** The first search service that the environment sets up, if any. */
export function configuredSearch(): Search | undefined {
  const provider = SEARCH_PROVIDERS.find(({ setting }) => process.env[setting]?.trim());
  if (!provider) return undefined;
  return async (query, signal) => {
    for (let made = 1; ; made++) {
      const outcome = await searchOnce(provider, query, signal);
      if ("results" in outcome) return { ...outcome, query };
      const wait = outcome.waitMs === null ? FIRST_WAIT_MS * made : outcome.waitMs;
      if (wait === undefined || wait > LONGEST_WAIT_MS || made === ATTEMPTS) {
        throw new QuorateError("invalid_option", redact(`${provider.name} ${outcome.problem}`));
      }
      await sleep(wait, undefined, { signal }).catch(() => signal.throwIfAborted());
    }
  };
}

async function searchOnce(provider: SearchProvider, q: string, signal: AbortSignal): Promise<SearchResults | Failure> {
  const setting = (name: string): string | undefined => process.env[name]?.trim() || undefined;
  const base = setting(provider.baseSetting) ?? provider.base ?? "";
  if (!/^https?:\/\//i.test(base) || !URL.canParse(base)) {
    return { problem: `has no valid address. Set ${provider.baseSetting} to a URL that starts with http(s)://.` };
  }
  const key = setting(provider.setting) ?? "";
  const request = provider.request({
    q,
    key,
    country: setting("QUORATE_SEARCH_COUNTRY"),
    language: setting("QUORATE_SEARCH_LANGUAGE"),
  });
  const url = new URL(base);
  const root = url.pathname.replace(/\/$/, "");
  url.pathname = root.endsWith(provider.path) ? root : root + provider.path;
  for (const [name, value] of Object.entries(request.params ?? {})) if (value) url.searchParams.set(name, value);
  const headers: Record<string, string> = { accept: "application/json", ...request.headers };
  if (request.json) headers["content-type"] = "application/json";
  if (url.username) {
    const login = decodeURIComponent(`${url.username}:${url.password}`);
    headers.authorization = `Basic ${Buffer.from(login).toString("base64")}`;
    url.username = "";
    url.password = "";
  }
  // A timer of its own: on Node 20, AbortSignal.any lets a timeout signal be collected before it fires.
  const deadline = new AbortController();
  const timer = setTimeout(() => deadline.abort(new Error(`no whole reply in ${DEADLINE_MS / 1000} s`)), DEADLINE_MS);
  try {
    const response = await fetch(url, {
      method: request.json ? "POST" : "GET",
      body: request.json && JSON.stringify(request.json),
      headers,
      // A redirect would carry the key to another host.
      redirect: "manual",
      signal: AbortSignal.any([signal, deadline.signal]),
    });
    return readResponse(provider, response, await response.text());
  } catch (error) {
    signal.throwIfAborted();
    const cause = Object(error).cause ?? error;
    return {
      problem: `could not be reached at ${url.origin} (${messageOf(cause)}). Check the network and ${provider.baseSetting}.`,
      waitMs: Object(cause).code === "ECONNREFUSED" ? undefined : null,
    };
  } finally {
    clearTimeout(timer);
  }
}

function readResponse(provider: SearchProvider, response: Response, text: string): SearchResults | Failure {
  const { status } = response;
  const reply = jsonOf(text);
  const complaint = ["error.detail", "error", "message"]
    .map((path) => valueAt(reply, path))
    .find((value) => typeof value === "string");
  const said = `HTTP ${status}${complaint ? `: ${redact(complaint).slice(0, 200)}` : ""}`;
  const seconds = Number.parseFloat(response.headers.get("retry-after") ?? "");
  const waitMs = seconds >= 0 ? seconds * 1000 : null;
  if (response.ok && providerOf(reply) && valueAt(reply, "search_metadata.status") !== "Error") {
    const found = readSearchReply(provider.name, reply);
    const silent = valueAt(reply, "unresponsive_engines");
    if (found.results.length > 0 || !Array.isArray(silent) || silent.length === 0) return found;
    return { problem: `got no answer from its engines (${silent.join("; ").slice(0, 200)}). Try later.`, waitMs };
  }
  if (status === 402 || /run out of searches|not enough credits|quota limit/i.test(complaint ?? "")) {
    return { problem: `has no searches left for this key (${said}). Add credit, or use another service.` };
  }
  if (status === 429) return { problem: `is at its rate limit (${said}). Wait, then try again.`, waitMs };
  if (status >= 500) return { problem: `is failing (${said}). Try again later.`, waitMs };
  if (status === 403 && !provider.base) {
    return { problem: `refused to give JSON (${said}). Add json to search.formats in its settings.yml.` };
  }
  if (status === 401 || status === 403 || /token|api.?key/i.test(complaint ?? "")) {
    return { problem: `refused the key (${said}). Check ${provider.setting}.` };
  }
  if (status === 400 || status === 422) {
    return { problem: `refused the query (${said}). Check QUORATE_SEARCH_LANGUAGE and QUORATE_SEARCH_COUNTRY.` };
  }
  return { problem: `gave no search results (${said}). Check ${provider.baseSetting}.` };
}

function jsonOf(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}
