import { QuorateError } from "../errors.js";
import type { Backend, OpenOptions } from "./backend.js";
import { isBuiltIn, type ModelChoice } from "./choose-model.js";
import { langChainBackend } from "./langchain-backend.js";
import { firstModel } from "./list-models.js";
import { openOllamaBackend } from "./ollama-backend.js";
import { FREE, listedTariff } from "./prices.js";
import { OPENAI_MODEL, OPENAI_URL, PROVIDERS, prefixOf, unusedKeys } from "./providers.js";
import { serverAddress } from "./server-address.js";
import { openServerBackend } from "./server-backend.js";

/** Refuses a name that has nowhere to go. Ollama and a server of the user's own need no key. */
function checkKey({ model, provider, baseUrl, apiKey, keyName, headers }: ModelChoice): void {
  if (apiKey || provider === "ollama") return;
  if (provider) {
    const isOwnServer = provider === "openai" && baseUrl !== OPENAI_URL;
    if (isOwnServer || Object.keys(headers ?? {}).some((name) => /^authorization$|api-key$/i.test(name))) return;
    throw new QuorateError("invalid_option", `${provider}:${model} needs a key: set ${keyName}.`);
  }
  if (baseUrl) return;
  const prefixes = Object.keys(PROVIDERS).join(", ");
  throw new QuorateError(
    "invalid_option",
    `The model "${model}" needs a key or a server. Set OPENAI_API_KEY, or write PROVIDER:NAME (${prefixes}), ` +
      `or name a server with --base-url (OPENAI_BASE_URL), or use --model local. ${unusedKeys() ?? ""}`.trimEnd(),
  );
}

async function open(choice: ModelChoice, options: OpenOptions): Promise<Backend> {
  const { model, provider, temperature } = choice;
  if (model && typeof model !== "string") {
    if (typeof model.invoke === "function") return langChainBackend(model);
    throw new QuorateError("invalid_option", "The model must be a name, or a LangChain chat model.");
  }
  if (isBuiltIn(choice)) {
    const advice = !model && unusedKeys();
    if (advice) options.onNotice({ message: `Using the built-in model, so nothing leaves this machine. ${advice}` });
    const { openLocalBackend } = await import("./local/local-backend.js");
    return Object.assign(await openLocalBackend(model || "local", { temperature, ...options }), { free: true });
  }
  checkKey(choice);
  const address = serverAddress(choice);
  const name = model || (address.baseUrl === OPENAI_URL ? OPENAI_MODEL : await firstModel(address, options.signal));
  if (!provider && prefixOf(name)) {
    options.onNotice({ message: `A base URL is set, so the name ${name} is sent as it is to ${address.baseUrl}.` });
  }
  if (provider === "ollama") return openOllamaBackend(choice, name, options);
  if (provider !== "anthropic") return openServerBackend(choice, name, options);
  return (await import("./anthropic-backend.js")).openAnthropicBackend(choice, name, options);
}

/** The model that `chooseModel` chose, with its listed price. */
export async function openBackend(choice: ModelChoice, options: OpenOptions): Promise<Backend> {
  const backend = await open(choice, options);
  const { name } = backend.info;
  const address = backend.free || typeof choice.model === "object" ? undefined : serverAddress(choice);
  const tariff = backend.free ? FREE : await listedTariff(name, address?.provider, address?.baseUrl);
  return {
    // These are read afresh: the built-in model measures its speed as it goes, and a server may prove to be Ollama.
    get info() {
      const { info } = backend;
      return {
        ...info,
        name: choice.provider ? `${choice.provider}:${name}` : name,
        small: choice.small ?? info.small,
      };
    },
    get tariff() {
      return backend.free ? FREE : tariff;
    },
    get turn() {
      return backend.turn;
    },
    provider: choice.provider ?? address?.provider ?? (backend.info.local ? "local" : undefined),
    maxOutputTokens: choice.maxOutputTokens,
    contextWindow: async () => choice.contextWindow ?? backend.contextWindow?.(),
    knowsTask: backend.knowsTask,
    complete: (request) => backend.complete(request),
  };
}
