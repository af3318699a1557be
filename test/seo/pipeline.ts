import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { type RunOptions, resumeRun, runCrew } from "../../src/index.js";
import { FUNNEL, INTENTS } from "../../src/packs/seo/sources/research.js";
import type { Script } from "../../src/testing/script.js";
import { crewServer } from "../support/crew-server.js";
import { scratch } from "../support/scratch.js";

export const KEYWORD = "loose green tea";
export const PAGES = "https://shop.example/tea-pots\nhttps://shop.example/soft-water\nhttps://shop.example/tins";

/** A Serper reply. A title that starts with "Buy" is labelled transactional. */
export function resultPage(query: string, guides: number, shops = 0) {
  const slug = query.replace(/\W/g, "");
  const organic = Array.from({ length: guides + shops }, (_, at) => ({
    title: `${at < guides ? "How to brew" : "Buy"} green tea`,
    link: `https://${slug}${at}.example/tea`,
    snippet: "Steep it for 3 minutes.",
  }));
  return { searchParameters: { q: query }, organic, relatedSearches: [{ query: `${query} taste` }] };
}

/** `count` keywords, spread evenly over the clusters, intents and funnel stages. */
export function keywordMap(count: number, clusters = 5, prefix = "kind") {
  const all = Array.from({ length: count }, (_, at) => ({
    keyword: `green tea ${prefix} ${at}`,
    intent: INTENTS[at % 4],
    funnel: FUNNEL[at % 3],
  }));
  return {
    clusters: Array.from({ length: clusters }, (_, cluster) => ({
      name: `topic ${cluster}`,
      keywords: all.filter((_, at) => at % clusters === cluster),
    })),
    drop: [],
  };
}

export const outline = (...headings: string[]) => ({
  title: "Loose green tea at home",
  description: "Brew it well.",
  outline: headings.map((heading) => ({ heading, notes: "Say how. It is 87% better." })),
});

/** 95 words, with the keyword once. */
export const BODY = `We brew loose green tea each day in our shop. Warm your tea pots first. ${"Let the water cool down, then pour it slowly over the leaves and wait. ".repeat(5)}That is all that you need to do for a cup.`;
export const OPENING = "We brew loose green tea each day in our shop.";

export const PASSING: Script = {
  "label-results": ({ prompt }) =>
    Object.fromEntries(
      [...prompt.matchAll(/^(r\d+): (\w+)/gm)].map(([, id, word]) => [
        id,
        word === "Buy" ? "transactional" : "informational",
      ]),
    ),
  "vary-keyword": "Here are three:\n1. green tea leaves\n2. unbagged green tea\n3. whole leaf green tea",
  "research-keywords": keywordMap(60),
  "plan-article": outline("Choose", "Brew", "Store"),
  write: ({ current }) => current || BODY,
  review: { yes: true, quote: OPENING, vote: "complete" },
};

/** Runs a crew against a model server on loopback, in a folder of its own. `files` are named by `set` and `input`. */
export async function runSeo(script: Script, options: Partial<RunOptions> = {}, files: Record<string, string> = {}) {
  const folder = scratch(files);
  const inFolder = (value) =>
    Object.keys(files).some((name) => name === value || name.startsWith(`${value}/`)) ? join(folder, value) : value;
  const server = await crewServer({ ...PASSING, ...script });
  const set = Object.entries({ keyword: KEYWORD, ...options.set }).map(([name, value]) => [name, inFolder(value)]);
  const gates = [];
  const common = {
    ...server.options,
    small: options.small,
    store: join(folder, "runs.db"),
    onEvent: (event) => event.type === "gate" && gates.push(event),
  };
  const result = await runCrew({
    crew: "seo",
    out: join(folder, "tea.md"),
    ...options,
    ...common,
    input: inFolder(options.input),
    set: Object.fromEntries(set),
  });
  return {
    result,
    gates,
    calls: (task?: string) => server.calls.filter((call) => !task || call.task === task),
    resume: (decision?) => resumeRun(result.runId, { ...common, decision }),
    has: (name: string) => existsSync(join(folder, name)),
    read: (name: string) => readFileSync(join(folder, name), "utf8"),
  };
}
