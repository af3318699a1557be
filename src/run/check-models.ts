import { z } from "zod";
import { loadCrew } from "../crew/load-crew.js";
import { messageOf, QuorateError } from "../errors.js";
import { createCaller } from "../models/caller.js";
import { isBuiltIn, type ModelChoice } from "../models/choose-model.js";
import { hasCatalogFile } from "../models/local/model-files.js";
import { loadRuntime } from "../models/local/runtime.js";
import { openBackend } from "../models/open-backend.js";
import { givenTariff } from "../models/prices.js";
import { unusedKeys } from "../models/providers.js";
import { quoteFor } from "../models/quote.js";
import { redact } from "../models/redact.js";
import { serverAddress } from "../models/server-address.js";
import type { ModelOptions, Price, Usage } from "../models/types.js";
import { NO_USAGE } from "../models/usage.js";
import { tinyWarning } from "./estimate.js";
import { castOf, choiceFor } from "./models.js";
import { settingsWith } from "./settings.js";

/** One of a crew's models, and how a call to it went. It holds no key. */
export interface ModelCheck extends Pick<ModelOptions, "small" | "contextWindow" | "reasoning" | "maxOutputTokens"> {
  agents: string[];
  model?: string;
  server?: string;
  /** The variable that the key was read from. */
  key?: string;
  /** Their names. */
  headers: string[];
  price?: Price & Pick<Usage, "currency">;
  notes: string[];
  /** Of the call, if it was answered. */
  usage?: Usage;
  problem?: string;
}

interface CheckOptions extends ModelOptions {
  signal: AbortSignal;
}

const CALL_TIMEOUT_MS = 120_000;
const PROBE = {
  agent: "doctor",
  task: "check",
  system: "You check that a connection works.",
  parts: ["Is water wet? Give your answer."],
  reply: { kind: "json", schema: z.object({ answer: z.enum(["yes", "no"]) }) },
  outputTokens: 50,
} as const;

/** Makes one small typed call to each model that a run of the crew would use. */
export async function checkModels(source: string, options: CheckOptions): Promise<ModelCheck[]> {
  const crew = await loadCrew(source);
  const settings = settingsWith({ inputs: {} }, options);
  const checks = new Map<string, ModelCheck>();
  for (const agent of castOf(crew.definition)) {
    const check: ModelCheck = { agents: [], headers: [], notes: [] };
    let identity: string;
    try {
      const choice = choiceFor(agent, { crew, settings, given: options });
      identity = JSON.stringify({ ...choice, temperature: undefined });
      if (crew.definition.agents[agent]?.apiKeyEnv && !choice.apiKey) {
        throw new QuorateError("invalid_option", `It needs a key: set ${choice.keyName}.`);
      }
      if (!checks.has(identity)) await probe(check, choice, settings.prices, options.signal).catch(noteIn(check));
    } catch (error) {
      identity = noteIn(check)(error);
    }
    options.signal.throwIfAborted();
    checks.set(identity, checks.get(identity) ?? check);
    checks.get(identity)?.agents.push(agent);
  }
  return [...checks.values()];
}

function noteIn(check: ModelCheck): (error: unknown) => string {
  return (error) => {
    check.problem = redact(messageOf(error));
    return check.problem;
  };
}

/** Fills the check in as it goes, so that a failure leaves what was learnt before it. */
async function probe(
  check: ModelCheck,
  choice: ModelChoice,
  prices: Record<string, Price> | undefined,
  signal: AbortSignal,
): Promise<void> {
  const { reasoning, maxOutputTokens } = choice;
  const builtIn = isBuiltIn(choice);
  const { name } = await quoteFor(choice);
  Object.assign(check, { model: name, reasoning, maxOutputTokens, headers: Object.keys(choice.headers ?? {}) });
  check.server = builtIn || typeof choice.model === "object" ? undefined : serverAddress(choice).baseUrl;
  check.key = choice.apiKey && !builtIn ? choice.keyName : undefined;
  if (builtIn && !choice.model && !hasCatalogFile()) {
    check.notes.push("A run would first download the built-in model, so no call was made. --model local tries it now.");
    check.notes.push(unusedKeys() ?? "For a hosted model, set its key and add --model PROVIDER:NAME.");
    await loadRuntime();
    return;
  }
  const backend = await openBackend(choice, {
    signal,
    onNotice: ({ message, progress }) => void (progress || check.notes.push(message)),
  });
  const { info } = backend;
  const describe = async (): Promise<void> => {
    const tariff = givenTariff(prices, info.name) ?? backend.tariff;
    check.price = tariff && { ...tariff.at(0), currency: tariff.currency };
    Object.assign(check, { model: info.name, small: info.small, contextWindow: await backend.contextWindow?.() });
  };
  await describe();
  if (info.tiny) check.notes.push(tinyWarning(info));
  const caller = createCaller({
    journal: { find: async () => undefined, record: async () => {} },
    spent: NO_USAGE,
    limit: (task) => task(),
    attempts: 1,
    retryDelayMs: 0,
    callTimeoutMs: CALL_TIMEOUT_MS,
    prices,
    signal,
  });
  await caller.call(backend, PROBE, 0);
  // The reply may have shown the server to be Ollama.
  await describe();
  check.usage = caller.usage();
  if (check.usage.calls > 1) check.notes.push("Its first reply did not fit the schema, and had to be asked for again.");
  if (check.usage.estimated)
    check.notes.push("The server counts no tokens, so a prompt that it cuts cannot be noticed.");
}
