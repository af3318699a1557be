import { get as getHttp, type IncomingMessage } from "node:http";
import { get as getHttps } from "node:https";
import { createRequire } from "node:module";
import type { LookupFunction } from "node:net";
import { decode } from "../../../document/decode.js";
import { addressesOf } from "./public-address.js";

// The package's types declare a default export that it does not have.
const parseRobots: (url: string, text: string) => { isDisallowed(url: string, agent: string): boolean | undefined } =
  createRequire(import.meta.url)("robots-parser");

export interface FetchOptions {
  /** Hosts that may have a private address. */
  allowHosts: readonly string[];
  signal: AbortSignal;
  /** For one page, with its redirects and robots.txt. */
  timeoutMs?: number;
  mostBytes?: number;
}

const AGENT = "Quorate";
const MOST_REDIRECTS = 5;

/** Returns a function that fetches a page's HTML, or throws with the reason. Each site's robots.txt is read once. */
export function pageFetcher(options: FetchOptions): (address: string) => Promise<string> {
  const { allowHosts, timeoutMs = 15_000, mostBytes = 3_000_000 } = options;
  const robots = new Map<string, Promise<string>>();

  async function follow(start: URL, signal: AbortSignal, check?: typeof checkRobots): Promise<IncomingMessage> {
    let url = start;
    for (let hop = 0; hop <= MOST_REDIRECTS; hop++) {
      if (!/^https?:$/.test(url.protocol)) throw new Error(`${url.protocol} addresses are not fetched`);
      await check?.(url, signal);
      const response = await request(url, allowHosts, signal);
      const { statusCode = 0, headers } = response;
      if (statusCode < 300 || statusCode > 399 || !headers.location) return response;
      response.destroy();
      url = new URL(headers.location, url);
    }
    throw new Error(`it redirects more than ${MOST_REDIRECTS} times`);
  }

  /** As RFC 9309 has it: a missing file allows everything, and a server's error nothing. */
  async function readRobots(url: URL, signal: AbortSignal): Promise<string> {
    const response = await follow(url, signal);
    const { statusCode = 0 } = response;
    if (statusCode < 300) return (await bodyOf(response, mostBytes)).toString();
    response.destroy();
    if (statusCode >= 500 || statusCode === 429) throw new Error(`its robots.txt gave status ${statusCode}`);
    return "";
  }

  async function checkRobots(url: URL, signal: AbortSignal): Promise<void> {
    const file = new URL("/robots.txt", url);
    const text = robots.get(file.href) ?? readRobots(file, signal);
    robots.set(file.href, text);
    if (parseRobots(file.href, await text).isDisallowed(url.href, AGENT)) throw new Error("its robots.txt forbids it");
  }

  return async (address) => {
    const timeout = AbortSignal.timeout(timeoutMs);
    try {
      const response = await follow(new URL(address), AbortSignal.any([options.signal, timeout]), checkRobots);
      const type = response.headers["content-type"] ?? "text/html";
      if (response.statusCode !== 200 || !/html/i.test(type)) {
        response.destroy();
        throw new Error(response.statusCode === 200 ? `it is ${type}, not HTML` : `status ${response.statusCode}`);
      }
      return decode(await bodyOf(response, mostBytes), address, () => {}).text;
    } catch (cause) {
      throw timeout.aborted ? new Error(`it took more than ${timeoutMs / 1000} s`, { cause }) : cause;
    }
  };
}

/** Connects only to the addresses that were checked, so that a name cannot resolve to another in between. */
async function request(url: URL, allowHosts: readonly string[], signal: AbortSignal): Promise<IncomingMessage> {
  const addresses = await addressesOf(url, allowHosts);
  const lookup: LookupFunction = (_name, { all }, done) =>
    all ? done(null, addresses) : done(null, addresses[0]?.address ?? "", addresses[0]?.family);
  const headers = { "user-agent": AGENT, accept: "text/html, text/plain;q=0.5", "accept-encoding": "identity" };
  const get = url.protocol === "https:" ? getHttps : getHttp;
  return new Promise((resolve, reject) => {
    get(url, { agent: false, headers, lookup, signal }, resolve).on("error", reject);
  });
}

async function bodyOf(response: IncomingMessage, mostBytes: number): Promise<Buffer> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of response) {
    size += chunk.length;
    if (size > mostBytes) throw new Error(`it is larger than ${mostBytes / 1e6} MB`);
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}
