import pLimit from "p-limit";
import type { Speaker } from "../agents/speaker.js";
import type { Crew } from "../crew/crew.js";
import { render } from "../crew/template.js";
import { QuorateError } from "../errors.js";
import type { Backend } from "../models/backend.js";
import { type Caller, createCaller } from "../models/caller.js";
import { openBackend } from "../models/open-backend.js";
import type { Journal, ModelInfo, ModelSettings, Usage } from "../models/types.js";
import type { RunSettings } from "../store/store.js";
import { millisecondsOf } from "./duration.js";
import type { Emit } from "./events.js";
import { GIVEN_AS_CODE, WITHHELD } from "./settings.js";

/** Caps the calls in flight. A batch shares one between its runs. */
export type Limit = <T>(task: () => Promise<T>) => Promise<T>;

export interface ModelsOptions {
  crew: Crew;
  settings: RunSettings;
  /** What the user gave this time, with the key and model objects that are never stored. */
  given: ModelSettings;
  journal: Journal;
  spent: Usage;
  limit?: Limit;
  signal: AbortSignal;
  emit: Emit;
}

export interface Models {
  infos: ModelInfo[];
  usage: Caller["usage"];
  speaker(agent: string, step: number, brief: string): Speaker;
}

/** Opens the model of each agent that has a part, behind one caller. */
export async function openModels(options: ModelsOptions): Promise<Models> {
  const { crew, settings, signal, emit, journal, spent } = options;
  const { agents, stages, limits, inputs } = crew.definition;
  const cast = Object.values(stages).flatMap((stage) =>
    [stage.agent, stage.analyst ?? [], stage.factCheck ?? [], Object.keys(stage.panel.reviewers)].flat(),
  );
  const backends = new Map<string, Backend>();
  for (const name of new Set(cast)) {
    backends.set(
      name,
      await openBackend(settingsFor(name, options), { signal, onNotice: (notice) => emit("model:notice", notice) }),
    );
  }
  const infos = [...new Map([...backends.values()].map(({ info }) => [info.name, info])).values()];
  const maxCost = settings.maxCost ?? limits.maxCost;
  const unpriced = infos.find(({ name }) => maxCost !== undefined && !settings.prices?.[name]);
  if (unpriced) {
    const message = `A cost limit needs a price for "${unpriced.name}". Add it to QUORATE_PRICES, or the prices option.`;
    throw new QuorateError("invalid_option", message);
  }
  const caller = createCaller({
    journal,
    spent,
    signal,
    maxTokens: settings.maxTokens ?? limits.maxTokens,
    maxCost,
    prices: settings.prices,
    limit: options.limit ?? pLimit(infos.every((info) => info.local) ? 1 : limits.concurrency),
    attempts: limits.attempts,
    callTimeoutMs: millisecondsOf(limits.callTimeout),
    retryDelayMs: millisecondsOf(limits.retryDelay),
    onCall: (event) => emit("model:call", event),
  });
  const variables = Object.fromEntries(Object.keys(inputs).map((name) => [name, settings.inputs[name]]));

  const speaker = (name: string, step: number, brief: string): Speaker => {
    const [agent, backend] = [agents[name], backends.get(name)];
    if (!agent || !backend) throw new Error(`The crew has no agent ${name}.`);
    const { small } = backend.info;
    const role = render((small && agent.shortPrompt) || agent.prompt, { ...variables, brief }).trim();
    const shown = small && !agent.shortPrompt ? (role.split(/\n\s*\n/)[0] ?? role) : role;
    const { contextWindow, knowsTask } = backend;
    const scripted = knowsTask && ((task: string): boolean => knowsTask(name, task));
    return {
      name,
      small,
      role: shown,
      contextWindow,
      scripted,
      call: (request) => caller.call(backend, request, step),
    };
  };
  return { infos, usage: caller.usage, speaker };
}

/** An agent's own model and server come first, then the options, then the environment. */
function settingsFor(name: string, { crew, settings, given }: ModelsOptions): ModelSettings {
  const { model, baseUrl, apiKeyEnv, temperature, maxOutputTokens, small, contextWindow } =
    crew.definition.agents[name] ?? {};
  const { env } = process;
  const own = crew.code.models[name] ?? model;
  const chosen = own ?? given.model ?? settings.model ?? (env.QUORATE_MODEL || undefined);
  if (chosen === GIVEN_AS_CODE) {
    throw new QuorateError(
      "invalid_option",
      "This run began with a model object. Give it, or another model, to resume.",
    );
  }
  const server = baseUrl ?? given.baseUrl ?? settings.baseUrl ?? (env.OPENAI_BASE_URL || undefined);
  if (server === WITHHELD) {
    throw new QuorateError(
      "invalid_option",
      "This run's server address held a key, so it was not stored. Give it again with --base-url.",
    );
  }
  if (apiKeyEnv && !env[apiKeyEnv])
    throw new QuorateError("invalid_option", `The agent ${name} needs a key: set ${apiKeyEnv}.`);
  return {
    model: chosen,
    baseUrl: server,
    // The user's general key never goes to a server that only a crew file names.
    apiKey: apiKeyEnv ? env[apiKeyEnv] : baseUrl ? undefined : (given.apiKey ?? (env.OPENAI_API_KEY || undefined)),
    small: small ?? (own ? undefined : settings.small),
    contextWindow: contextWindow ?? (own ? undefined : settings.contextWindow),
    temperature,
    maxOutputTokens,
  };
}
