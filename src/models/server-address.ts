import { unescape as decode } from "node:querystring";
import { QuorateError } from "../errors.js";

export interface ServerAddress {
  /** Without credentials or query, so that it can be shown. */
  baseUrl: string;
  query: Record<string, string>;
  authorization: string;
  secrets: (string | undefined)[];
}

/** Takes the credentials out of a base URL, as fetch demands. They win over the key: both need the same header. */
export function serverAddress(baseUrl: string, apiKey: string | undefined): ServerAddress {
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
  return {
    baseUrl: url.origin + url.pathname.replace(/\/(?:chat\/completions\/?)?$/, ""),
    query,
    authorization: basic ? `Basic ${basic}` : `Bearer ${apiKey || "none"}`,
    secrets: [apiKey, basic, password || user, url.password, ...Object.values(query)],
  };
}
