import { QuorateError } from "../errors.js";
import { firstSet, OPENAI_URL, PROVIDERS, type ProviderName, prefixOf } from "./providers.js";
import type { ModelOptions, ModelSettings } from "./types.js";

/** A model's settings, with all that the environment adds. */
export interface ModelChoice extends ModelSettings {
  /** Set when the name's prefix chose it. `model` is then without the prefix, and `baseUrl` is the provider's. */
  provider?: ProviderName;
  /** The variable that the key is, or should be, in. */
  keyName?: string;
}

export type AgentModel = Omit<ModelSettings, "apiKey"> & { apiKeyEnv?: string };

const variable = (name: string | undefined): string | undefined => process.env[name ?? ""]?.trim() || undefined;

/**
 * The provider that a name's prefix chooses. A base URL overrules the prefix, since gateways take such names. One that
 * is only in the environment gives way to the provider's own address, but never to a key.
 */
function providerFor(run: ModelOptions, agent: AgentModel): ProviderName | undefined {
  const prefix = prefixOf(agent.model ?? run.model);
  if (!prefix || agent.baseUrl || run.baseUrl) return undefined;
  const server = run.baseUrl ?? variable("OPENAI_BASE_URL");
  const isGateway = server && !server.startsWith(OPENAI_URL);
  return !isGateway || firstSet(PROVIDERS[prefix].addresses) ? prefix : undefined;
}

function withEnvironment(options: ModelOptions): ModelOptions {
  return { ...options, model: options.model ?? variable("QUORATE_MODEL") };
}

/** Where requests go, as a text to compare. A change of model or of the credentials in a URL leaves it the same. */
export function destinationOf(options: ModelOptions, agent: AgentModel = {}): string {
  const run = withEnvironment(options);
  const provider = providerFor(run, agent);
  const address = provider
    ? (variable(firstSet(PROVIDERS[provider].addresses)) ?? PROVIDERS[provider].address ?? "")
    : (agent.baseUrl ?? run.baseUrl ?? variable("OPENAI_BASE_URL")) || OPENAI_URL;
  return `${provider ?? "openai"} ${address.replace(/\/\/[^/]*@/, "//").replace(/\/?(?:\?.*)?$/, "")}`;
}

function providerUrl(provider: ProviderName, model: string): string {
  const { addresses, address, baseUrl, example } = PROVIDERS[provider];
  const found = variable(firstSet(addresses)) ?? address;
  if (!model) throw new QuorateError("invalid_option", `Name a model after the colon, as in ${provider}:${example}.`);
  if (!found) throw new QuorateError("invalid_option", `${provider}:${model} needs an address: set ${addresses[0]}.`);
  return baseUrl(found.replace(/\/+$/, ""), model);
}

/** An agent's own settings come first, then the run's, then the environment. It makes no request. */
export function chooseModel(options: ModelOptions, agent: AgentModel = {}): ModelChoice {
  const run = withEnvironment(options);
  const provider = providerFor(run, agent);
  const named = agent.model ?? run.model;
  const model = provider ? String(named).slice(provider.length + 1) : named;
  if (agent.apiKeyEnv && !agent.model && provider && provider !== "openai") {
    throw new QuorateError(
      "invalid_option",
      `An agent has apiKeyEnv: ${agent.apiKeyEnv} but no model of its own, so that key may not be for ${provider}. ` +
        `Give the agent the model that the key is for, such as ${named}, or remove its apiKeyEnv.`,
    );
  }
  const baseUrl = provider
    ? providerUrl(provider, String(model))
    : (agent.baseUrl ?? run.baseUrl ?? variable("OPENAI_BASE_URL"));

  // The run's key and headers are for the run's server, and no key goes to a server that only a crew file names.
  const shared = !agent.baseUrl && destinationOf(run, agent) === destinationOf(run);
  const { keys } = PROVIDERS[provider ?? "openai"];
  const keyName = agent.apiKeyEnv ?? (agent.baseUrl ? undefined : (firstSet(keys) ?? keys[0]));
  const givenKey = shared && !agent.apiKeyEnv ? run.apiKey : undefined;
  return {
    provider,
    model,
    baseUrl,
    apiKey: givenKey ?? variable(keyName),
    keyName: givenKey === undefined ? keyName : undefined,
    headers: { ...(shared && run.headers), ...agent.headers },
    small: agent.small ?? (agent.model ? undefined : run.small),
    contextWindow: agent.contextWindow ?? (agent.model ? undefined : run.contextWindow),
    maxOutputTokens: agent.maxOutputTokens ?? run.maxOutputTokens,
    reasoning: agent.reasoning ?? run.reasoning,
    temperature: agent.temperature,
  };
}

export function isBuiltIn({ model, provider, baseUrl, apiKey }: ModelChoice): boolean {
  if (provider || typeof model === "object") return false;
  return model ? /^local(?::|$)/.test(model) : !baseUrl && !apiKey;
}
