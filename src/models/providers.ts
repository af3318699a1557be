export type ProviderName = "openai" | "anthropic" | "google" | "azure" | "openrouter" | "ollama";

export interface Provider {
  /** The variables that may hold its key. The first that is set is used. */
  keys: string[];
  /** The variables that may hold its address, and the address without them. */
  addresses: string[];
  address?: string;
  /** The base URL of its API, from that address. */
  baseUrl(address: string, model: string): string;
  /** A model to show in advice. */
  example: string;
}

export const OPENAI_URL = "https://api.openai.com/v1";
export const OPENAI_MODEL = "gpt-5.6-terra";

export const PROVIDERS: Record<ProviderName, Provider> = {
  openai: {
    keys: ["OPENAI_API_KEY"],
    // OPENAI_BASE_URL may be any server's, and so is sent names as they are.
    addresses: ["OPENAI_API_BASE"],
    address: OPENAI_URL,
    baseUrl: (address) => address,
    example: OPENAI_MODEL,
  },
  anthropic: {
    keys: ["ANTHROPIC_API_KEY"],
    addresses: ["ANTHROPIC_BASE_URL", "ANTHROPIC_API_URL"],
    address: "https://api.anthropic.com",
    baseUrl: (address) => `${address.replace(/\/v1$/, "")}/v1`,
    example: "claude-sonnet-5-5",
  },
  google: {
    keys: ["GEMINI_API_KEY", "GOOGLE_API_KEY"],
    addresses: ["GOOGLE_GEMINI_BASE_URL"],
    address: "https://generativelanguage.googleapis.com",
    baseUrl: (address) => `${address.replace(/\/v1beta(?:\/openai)?$/, "")}/v1beta/openai`,
    example: "gemini-3.8-flash",
  },
  azure: {
    keys: ["AZURE_OPENAI_API_KEY"],
    addresses: ["AZURE_OPENAI_ENDPOINT"],
    baseUrl(address, deployment) {
      // The portal shows both the resource's address and whole request URLs.
      const root = `${address.replace(/(?<!\/)\/openai(?:\/.*)?$/, "")}/openai`;
      const version = process.env.AZURE_OPENAI_API_VERSION ?? "";
      if (!/^\d{4}-/.test(version)) return `${root}/v1`;
      return `${root}/deployments/${encodeURIComponent(deployment)}?api-version=${version}`;
    },
    example: "DEPLOYMENT",
  },
  openrouter: {
    keys: ["OPENROUTER_API_KEY"],
    addresses: ["OPENROUTER_BASE_URL"],
    address: "https://openrouter.ai/api/v1",
    baseUrl: (address) => address,
    example: `openai/${OPENAI_MODEL}`,
  },
  ollama: {
    keys: ["OLLAMA_API_KEY"],
    addresses: ["OLLAMA_HOST"],
    address: "127.0.0.1",
    baseUrl(address) {
      // Ollama's own forms: HOST, HOST:PORT, :PORT or a URL.
      const host = address.replace(/^:/, "127.0.0.1:");
      const url = host.includes("://") ? host : `http://${host}${/:\d+(?:\/|$)/.test(host) ? "" : ":11434"}`;
      return `${url.replace("//0.0.0.0", "//127.0.0.1").replace(/\/v1$/, "")}/v1`;
    },
    example: "qwen2.5:14b",
  },
};

/** The provider that `PROVIDER:NAME` names. */
export function prefixOf(model: unknown): ProviderName | undefined {
  const prefix = typeof model === "string" ? (/^(\w+):/.exec(model)?.[1] ?? "") : "";
  return Object.hasOwn(PROVIDERS, prefix) ? (prefix as ProviderName) : undefined;
}

/** The first of these variables that is set. */
export function firstSet(variables: readonly string[]): string | undefined {
  return variables.find((name) => process.env[name]?.trim());
}

/** What to type to use the keys that are in the environment. No key but OpenAI's is used unasked. */
export function unusedKeys(): string | undefined {
  const advice = Object.entries(PROVIDERS).flatMap(([name, { keys, example }]) => {
    const found = name !== "openai" && firstSet(keys);
    return found ? [`To use ${found}, add --model ${name}:${example}.`] : [];
  });
  return advice.length > 0 ? advice.join(" ") : undefined;
}
