import { QuorateError } from "../errors.js";
import { toModelError } from "./provider-error.js";
import type { ServerAddress } from "./server-address.js";

const LIST_TIMEOUT_MS = 15_000;
/** Where OpenRouter, vLLM, Groq and Mistral each give it. */
const WINDOW_FIELDS = ["context_length", "max_model_len", "context_window", "max_context_length"];

type Listed = Record<string, unknown> | null;

async function listModels(address: ServerAddress, signal: AbortSignal): Promise<Listed[]> {
  const url = new URL(`${address.baseUrl}/models`);
  url.search = new URLSearchParams(address.query).toString();
  let listing: { data?: Listed[] } | undefined;
  try {
    const response = await fetch(url, {
      headers: { authorization: address.authorization },
      signal: AbortSignal.any([signal, AbortSignal.timeout(LIST_TIMEOUT_MS)]),
    });
    listing = await response.json().catch(() => undefined);
    const { ok, status } = response;
    if (!ok && status !== 404 && status !== 405) throw Object.assign(new Error(`HTTP ${status}`), { status });
  } catch (error) {
    signal.throwIfAborted();
    throw toModelError(error, `The model server at ${address.baseUrl}`, address.secrets);
  }
  return Array.isArray(listing?.data) ? listing.data : [];
}

export async function firstModel(address: ServerAddress, signal: AbortSignal): Promise<string> {
  const names = (await listModels(address, signal)).map((entry) => entry?.id);
  const name = names.find((id): id is string => typeof id === "string" && !/embed/i.test(id));
  if (name) return name;
  throw new QuorateError(
    "invalid_option",
    `The server at ${address.baseUrl} lists no chat model. Name one with --model, and check the base URL, which usually ends in /v1.`,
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
