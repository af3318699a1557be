import { QuorateError } from "../errors.js";
import { ModelError } from "./model-error.js";
import { toModelError } from "./provider-error.js";
import { addressed, outsideRuns, type ServerAddress } from "./server-address.js";

const LIST_TIMEOUT_MS = 15_000;
/** Where OpenRouter, vLLM, Groq, Mistral and Anthropic each give it. */
const WINDOW_FIELDS = ["context_length", "max_model_len", "context_window", "max_context_length", "max_input_tokens"];
const NOT_FOR_CHAT = /embed|whisper|tts|dall-e|image|audio|realtime|transcribe|moderation|sora|babbage|davinci/i;
const MOST_NAMED = 12;
const AZURE_ADVICE = "Name a deployment, as Azure's portal lists them under Deployments; it may differ from its model.";

type Listed = Record<string, unknown> | null;

async function listModels(address: ServerAddress, signal: AbortSignal): Promise<Listed[]> {
  // Azure lists what could be deployed, not what is.
  if (address.provider === "azure") return [];
  const url = new URL(`${address.baseUrl}/models`);
  url.search = new URLSearchParams(address.query).toString();
  let listing: { data?: Listed[] } | undefined;
  try {
    const init = addressed(address, { signal: AbortSignal.any([signal, AbortSignal.timeout(LIST_TIMEOUT_MS)]) });
    const response = await outsideRuns.runInAsyncScope(fetch, null, url, init);
    listing = await response.json().catch(() => undefined);
    const { ok, status } = response;
    const said = Object([listing].flat()[0]).error?.message ?? "";
    if (!ok && status !== 404 && status !== 405) throw Object.assign(new Error(`HTTP ${status} ${said}`), { status });
  } catch (error) {
    signal.throwIfAborted();
    throw toModelError(error, `The model server at ${address.baseUrl}`, address);
  }
  return Array.isArray(listing?.data) ? listing.data : [];
}

export async function firstModel(address: ServerAddress, signal: AbortSignal): Promise<string> {
  const names = (await listModels(address, signal)).map((entry) => entry?.id);
  const name = names.find((id): id is string => typeof id === "string" && !/embed/i.test(id));
  if (name) return name;
  throw new QuorateError(
    "invalid_option",
    address.provider === "azure"
      ? `Azure does not list deployments, so --model is needed. ${AZURE_ADVICE}`
      : `The server at ${address.baseUrl} lists no chat model. Name one with --model, and check the base URL, which usually ends in /v1.`,
  );
}

/** The model's context in tokens, if the server says. A server that is down is reported by the first call. */
export async function listedWindow(
  address: ServerAddress,
  model: string,
  signal: AbortSignal,
): Promise<number | undefined> {
  const entry = (await listModels(address, signal).catch(() => [])).find((each) => each?.id === model);
  return WINDOW_FIELDS.map((field) => entry?.[field]).find(
    (value): value is number => typeof value === "number" && value > 0,
  );
}

/** Names a server's failure. For a model that is unknown or retired, it adds the newest that the key can use. */
export async function explainFailure(
  error: unknown,
  model: string,
  address: ServerAddress,
  signal: AbortSignal,
): Promise<ModelError> {
  const failure = toModelError(error, `The model ${model} at ${address.baseUrl}`, address);
  if (failure.fault !== "unknown_model") return failure;
  const names = (await listModels(address, signal).catch(() => []))
    .toSorted((a, b) => Number(b?.created ?? 0) - Number(a?.created ?? 0))
    .map((entry) => String(entry?.id ?? "").replace(/^models\//, ""))
    .filter((name) => name && name !== model && !NOT_FOR_CHAT.test(name));
  const advice = [
    failure.message,
    address.provider === "azure" && AZURE_ADVICE,
    address.provider === "ollama" && `To download it: ollama pull ${model}.`,
    names.length > 0 && `Models that you can use there: ${names.slice(0, MOST_NAMED).join(", ")}.`,
  ];
  return new ModelError("unknown_model", advice.filter(Boolean).join(" "));
}
