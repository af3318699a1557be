import { QuorateError } from "../errors.js";
import type { Backend } from "./backend.js";
import { langChainBackend } from "./langchain-backend.js";
import { openServerBackend } from "./server-backend.js";
import type { ModelNotice, ModelSettings } from "./types.js";

interface OpenOptions {
  signal: AbortSignal;
  onNotice(notice: ModelNotice): void;
}

async function open({ model, baseUrl, apiKey, temperature }: ModelSettings, options: OpenOptions): Promise<Backend> {
  if (model && typeof model !== "string") {
    if (typeof model.invoke === "function") return langChainBackend(model);
    throw new QuorateError("invalid_option", "The model must be a name, or a LangChain chat model.");
  }
  if (model ? /^local(?::|$)/.test(model) : !baseUrl && !apiKey) {
    const { openLocalBackend } = await import("./local/local-backend.js");
    return openLocalBackend(model || "local", { temperature, ...options });
  }
  if (!baseUrl && !apiKey) {
    throw new QuorateError(
      "invalid_option",
      `The model "${model}" needs a key or a server. Set OPENAI_API_KEY, or name a server with --base-url (OPENAI_BASE_URL), or use --model local.`,
    );
  }
  return openServerBackend({ model, baseUrl, apiKey, temperature }, options);
}

/** The model that the settings name. They are taken as they are: the environment is not read here. */
export async function openBackend(settings: ModelSettings, options: OpenOptions): Promise<Backend> {
  const backend = await open(settings, options);
  return {
    // The built-in model measures its speed as it goes, so its info is read afresh.
    get info() {
      return { ...backend.info, small: settings.small ?? backend.info.small };
    },
    maxOutputTokens: settings.maxOutputTokens,
    contextWindow: async () => settings.contextWindow ?? backend.contextWindow?.(),
    knowsTask: backend.knowsTask,
    complete: (request) => backend.complete(request),
  };
}
