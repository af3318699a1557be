import { describe, expect, it, vi } from "vitest";
import { configuredSearch } from "../../src/sources/search.js";
import { readSavedSearches } from "../../src/sources/search-reply.js";
import { KEY, searchServer } from "./search-server.js";

const hit = { title: "Tea & cake", url: "https://tea.example/a", snippet: "It's green tea." };
const linked = { title: hit.title, link: hit.url, snippet: hit.snippet };
const SERVICES = [
  {
    name: "Serper",
    sent: { method: "POST", path: "/search", headers: { "x-api-key": KEY } },
    full: { searchParameters: { q: "tea" }, organic: [linked], peopleAlsoAsk: [{ question: "Why tea?" }] },
    features: ["people also ask"],
    empty: { searchParameters: { q: "tea" }, organic: [] },
    refusal: { status: 403, body: { message: "Unauthorized." } },
    fix: "SERPER_API_KEY",
  },
  {
    name: "SerpApi",
    sent: { method: "GET", path: "/search", params: { engine: "google", api_key: KEY } },
    full: { search_parameters: { q: "tea" }, organic_results: [linked], answer_box: { title: "Tea" } },
    features: ["featured snippet"],
    empty: { search_metadata: { status: "Success" }, error: "No results for this query." },
    refusal: { status: 401, body: { error: `Invalid API key ${KEY}` } },
    fix: "SERPAPI_API_KEY",
  },
  {
    name: "Brave",
    sent: { method: "GET", path: "/res/v1/web/search", headers: { "x-subscription-token": KEY } },
    full: {
      query: { original: "tea" },
      web: {
        results: [{ title: "Tea &amp; cake", url: hit.url, description: "It&#x27;s green <strong>tea</strong>." }],
      },
      videos: { results: [{}] },
    },
    features: ["videos"],
    empty: { query: { original: "tea" } },
    refusal: { status: 422, body: { error: { detail: "The subscription token is invalid." } } },
    fix: "BRAVE_API_KEY",
  },
  {
    name: "SearXNG",
    sent: { method: "GET", path: "/search", params: { format: "json" } },
    full: {
      query: "tea",
      results: [{ title: hit.title, url: hit.url, content: hit.snippet }, { url: "javascript:alert(1)" }, null],
      suggestions: ["tea pots"],
    },
    features: ["related searches"],
    empty: { query: "tea", results: [] },
    refusal: { status: 403, body: "<h1>Forbidden</h1>" },
    fix: "settings.yml",
  },
] as const;

const search = async (signal = new AbortController().signal) => configuredSearch()?.("tea", signal);
const limited = { status: 429, headers: { "retry-after": "0" }, body: {} };

describe.each(SERVICES)("$name", ({ name, sent, full, features, empty, refusal, fix }) => {
  it("sends its request and reads the reply, live or saved", async () => {
    const { requests } = await searchServer(name, () => ({ body: full }));
    const found = await search();
    expect(found).toMatchObject({ query: "tea", results: [hit], features });
    expect(requests).toMatchObject([{ ...sent, query: "tea" }]);
    expect(readSavedSearches(JSON.stringify(full), "saved.json")).toEqual([found]);
  });

  it("takes an empty result for an answer", async () => {
    await searchServer(name, () => ({ body: empty }));
    expect(await search()).toMatchObject({ results: [], features: [] });
  });

  it("names the fix for a refusal, without the key and without trying again", async () => {
    const { requests } = await searchServer(name, () => refusal);
    const error = await search().catch((thrown) => thrown);
    expect(error.message).toContain(fix);
    expect(error.message).not.toContain(KEY);
    expect(requests).toHaveLength(1);
  });

  it("waits out a rate limit, three times at most", async () => {
    const { requests } = await searchServer(name, () => (requests.length === 2 ? { body: full } : limited));
    expect((await search())?.results).toEqual([hit]);
    await expect(search()).rejects.toThrow(/rate limit/);
    expect(requests).toHaveLength(5);
  });
});

it("has no search until one is set up", () => {
  expect(configuredSearch()).toBeUndefined();
});

it.each([
  [{ ...limited, body: { error: "Your account has run out of searches." } }, /no searches left/],
  [{ ...limited, headers: { "retry-after": "3600" } }, /rate limit/],
  [{ body: "<html>Sign in</html>" }, /no search results.*SERPAPI_BASE_URL/],
  [{ status: 302, headers: { location: "/elsewhere" }, body: "" }, /HTTP 302/],
])("gives up at once where waiting is no use: %j", async (answer, message) => {
  const { requests } = await searchServer("SerpApi", () => answer);
  await expect(search()).rejects.toThrow(message);
  expect(requests).toHaveLength(1);
});

it("sends the language and a login in the address", async () => {
  const { url, requests } = await searchServer("SearXNG", () => ({ body: { results: [] } }));
  vi.stubEnv("SEARXNG_URL", `${url.replace("//", "//me:pw@")}/searx/`);
  vi.stubEnv("QUORATE_SEARCH_LANGUAGE", "de");
  await search();
  const headers = { authorization: `Basic ${btoa("me:pw")}` };
  expect(requests).toMatchObject([{ path: "/searx/search", params: { language: "de" }, headers }]);
});

it("stops a stalled search when the run is cancelled", async () => {
  const run = new AbortController();
  await searchServer("Serper", () => {
    run.abort(new Error("cancelled"));
    return "stall";
  });
  await expect(search(run.signal)).rejects.toThrow("cancelled");
});

it.each(["", "<html>", "[]", "null", '{"hits":[]}'])("refuses %j as a saved reply", (text) => {
  expect(() => readSavedSearches(text, "saved.json")).toThrow(/saved\.json.*Serper, SerpApi, Brave or SearXNG/);
});

it.each([
  ["zh", "zh-hans"],
  ["zh-TW", "zh-hant"],
  ["pt-BR", "pt-br"],
  ["de-AT", "de"],
])("Brave is asked for %s as %s, and a refusal points at the language", async (language, sent) => {
  const { requests } = await searchServer("Brave", () => ({ status: 422, body: { error: { detail: "Not valid." } } }));
  vi.stubEnv("QUORATE_SEARCH_LANGUAGE", language);
  await expect(search()).rejects.toThrow("QUORATE_SEARCH_LANGUAGE");
  expect(requests[0].params.search_lang).toBe(sent);
});

it("SerpApi's results behind Google's redirect are kept, in their places", async () => {
  const organic_results = [
    { link: "/goto?url=https%3A%2F%2Fa.example%2Ftea" },
    { link: "/goto?url=CAESsealed", displayed_link: "https://b.example › tea" },
    { link: "/goto?url=CAESsealed", displayed_link: "20 comments" },
  ];
  await searchServer("SerpApi", () => ({ body: { organic_results } }));
  expect((await search()).results.map(({ url }) => url)).toEqual([
    "https://a.example/tea",
    "https://b.example/",
    "https://www.google.com/goto?url=CAESsealed",
  ]);
});
