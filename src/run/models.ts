import pLimit from "p-limit";
import type { Speaker } from "../agents/speaker.js";
import type { Crew } from "../crew/crew.js";
import type { CrewDefinition, Stage } from "../crew/schema.js";
import { render } from "../crew/template.js";
import { QuorateError } from "../errors.js";
import type { Backend } from "../models/backend.js";
import { noPriceError } from "../models/budget.js";
import { type Caller, createCaller } from "../models/caller.js";
import { chooseModel, type ModelChoice } from "../models/choose-model.js";
import { openBackend } from "../models/open-backend.js";
import { givenTariff } from "../models/prices.js";
import type { Journal, ModelInfo, ModelNotice, ModelSettings, Usage } from "../models/types.js";
import type { RunSettings } from "../store/store.js";
import { millisecondsOf } from "./duration.js";
import type { Emit } from "./events.js";
import { foreignHeaders, GIVEN_AS_CODE, WITHHELD } from "./settings.js";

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
  const { agents, limits, inputs } = crew.definition;
  const said = new Set<string>();
  const onNotice = (notice: ModelNotice): void => {
    if (notice.progress || !said.has(notice.message)) emit("model:notice", notice);
    said.add(notice.message);
  };
  const leftOut = foreignHeaders(settings, options.given).join(", ");
  if (leftOut) {
    const fix = "To send them to this one, give them again with --header.";
    onNotice({ message: `The run's headers (${leftOut}) were for another server, so they are left out. ${fix}` });
  }
  const backends = new Map<string, Backend>();
  for (const name of castOf(crew.definition)) {
    const choice = choiceFor(name, options);
    if (agents[name]?.apiKeyEnv && !choice.apiKey) {
      throw new QuorateError("invalid_option", `The agent ${name} needs a key: set ${choice.keyName}.`);
    }
    backends.set(name, await openBackend(choice, { signal, onNotice }));
  }
  const infos = [...new Map([...backends.values()].map(({ info }) => [info.name, info])).values()];
  const maxCost = settings.maxCost ?? limits.maxCost;
  for (const { info, tariff } of maxCost === undefined ? [] : backends.values()) {
    if (!tariff && !givenTariff(settings.prices, info.name)) throw noPriceError(info.name);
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
    onNotice: (notice) => emit("model:notice", notice),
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

/** The agents that have a part in some stage. */
export function castOf({ stages }: CrewDefinition): string[] {
  return [...new Set(Object.values(stages).flatMap(agentsOf))];
}

export function agentsOf({ agent, candidates, analyst, factCheck, panel }: Stage): string[] {
  return [agent, candidates?.agents ?? [], analyst ?? [], factCheck ?? [], Object.keys(panel.reviewers)].flat();
}

/** An agent's model, from its own settings, what was given this time, and what the run has stored. */
export function choiceFor(
  name: string,
  { crew, settings, given }: Pick<ModelsOptions, "crew" | "settings" | "given">,
): ModelChoice {
  const agent = crew.definition.agents[name];
  const choice = chooseModel(
    {
      ...settings,
      model: given.model ?? settings.model,
      baseUrl: given.baseUrl ?? settings.baseUrl,
      headers: { ...(foreignHeaders(settings, given).length === 0 && settings.headers), ...given.headers },
      apiKey: given.apiKey,
    },
    { ...agent, model: crew.code.models[name] ?? agent?.model },
  );
  const header = Object.entries(choice.headers ?? {}).find(([, value]) => value === WITHHELD)?.[0];
  const missing =
    (choice.model === GIVEN_AS_CODE && "This run began with a model object. Give it, or another model, to resume.") ||
    (choice.baseUrl === WITHHELD &&
      "This run's server address held a key, so it was not stored. Give it again with --base-url.") ||
    (header && `This run's header ${header} may hold a key, so it was not stored. Give it again with --header.`);
  if (missing) throw new QuorateError("invalid_option", missing);
  return choice;
}
