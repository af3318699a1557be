import type { ProviderName } from "./search-reply.js";

export interface SearchQuery {
  q: string;
  key: string;
  /** Two-letter codes; the provider's default when unset. */
  country?: string;
  language?: string;
}

export interface SearchProvider {
  name: ProviderName;
  /** The variable that turns it on. */
  setting: string;
  /** The variable that replaces `base`. Without `base`, the setting is the address. */
  baseSetting: string;
  base?: string;
  path: string;
  request(query: SearchQuery): {
    params?: Record<string, string | undefined>;
    headers?: Record<string, string>;
    json?: object;
  };
}

/** Brave refuses the plain codes of these languages. */
const BRAVE_LANGUAGES: Record<string, string> = {
  zh: "zh-hans",
  "zh-cn": "zh-hans",
  "zh-sg": "zh-hans",
  "zh-tw": "zh-hant",
  "zh-hk": "zh-hant",
  ja: "jp",
  pt: "pt-pt",
  no: "nb",
};

/** Brave knows a region or script only for these. */
const BRAVE_VARIANTS = ["zh-hans", "zh-hant", "pt-br", "pt-pt", "en-gb"];

function braveLanguage(language: string | undefined): string | undefined {
  const code = language?.toLowerCase().replace("_", "-");
  if (!code || BRAVE_VARIANTS.includes(code)) return code;
  const plain = code.replace(/-.*/, "");
  return BRAVE_LANGUAGES[code] ?? BRAVE_LANGUAGES[plain] ?? plain;
}

/** In order of preference. */
export const SEARCH_PROVIDERS: readonly SearchProvider[] = [
  {
    name: "Serper",
    setting: "SERPER_API_KEY",
    baseSetting: "SERPER_BASE_URL",
    base: "https://google.serper.dev",
    path: "/search",
    request: ({ q, key, country, language }) => ({
      headers: { "x-api-key": key },
      json: { q, gl: country, hl: language, num: 10 },
    }),
  },
  {
    name: "SerpApi",
    setting: "SERPAPI_API_KEY",
    baseSetting: "SERPAPI_BASE_URL",
    base: "https://serpapi.com",
    path: "/search",
    request: ({ q, key, country, language }) => ({
      params: { engine: "google", q, gl: country, hl: language, num: "10", api_key: key },
    }),
  },
  {
    name: "Brave",
    setting: "BRAVE_API_KEY",
    baseSetting: "BRAVE_BASE_URL",
    base: "https://api.search.brave.com",
    path: "/res/v1/web/search",
    request: ({ q, key, country, language }) => ({
      headers: { "x-subscription-token": key },
      params: {
        q: q.slice(0, 400),
        country: country?.toUpperCase(),
        search_lang: braveLanguage(language),
        count: "10",
      },
    }),
  },
  {
    name: "SearXNG",
    setting: "SEARXNG_URL",
    baseSetting: "SEARXNG_URL",
    path: "/search",
    request: ({ q, language }) => ({ params: { q, format: "json", language } }),
  },
];
