import { messageOf } from "../errors.js";
import type { BackendReply } from "./backend.js";
import { ModelError, type ModelFault } from "./model-error.js";
import { PROVIDERS } from "./providers.js";
import { redact } from "./redact.js";
import type { ServerAddress } from "./server-address.js";

interface Details {
  /** The same request would fail again, though others may not. */
  permanent?: boolean;
  retryAfterMs?: number;
  /** A reply that cannot be used, and is paid for all the same. */
  reply?: BackendReply;
}

/** A ModelError with what the caller needs to retry it or account for it. */
export class ProviderError extends ModelError {
  constructor(
    fault: ModelFault,
    message: string,
    readonly details: Details = {},
  ) {
    super(fault, message);
  }
}

/** The fields in which the common clients describe a failure. */
interface ClientError {
  name?: string;
  message?: string;
  code?: unknown;
  param?: unknown;
  status?: unknown;
  statusCode?: unknown;
  status_code?: unknown;
  $metadata?: { httpStatusCode?: number };
  headers?: Headers | Record<string, string>;
  /** The body. OpenRouter gives the reason in `metadata.raw`, and Gemini the wait in `details`. */
  error?: { metadata?: { raw?: unknown }; details?: unknown };
  response?: ClientError;
  cause?: ClientError;
}

const UNREACHABLE = /ECONNREFUSED|ENOTFOUND|EHOSTUNREACH|ENETUNREACH|CONNECT_TIMEOUT|CERT_|_CERT|ERR_SSL|bad port/;
const QUOTA =
  /insufficient[_ ](?:quota|credits|balance)|credit balance|out of credits|Request too large.{0,300}per minute|billing_hard_limit/i;
const CONTEXT = /context[_ ]?(?:length|window|size|overflow)|prompt is too long|input (?:token count|is too long)/i;
const NO_MODEL =
  /model_not_found|(?:unknown|invalid|no such|valid) model|model.{0,120}(?:not found|not exist|been (?:deprecated|retired|decommissioned))/i;
const BAD_KEY = /(?:valid|incorrect)[_ ]api[_ ]key|api[_ ]key[_ ](?:not valid|invalid|expired)/i;

function chainOf(error: unknown): ClientError[] {
  const chain: ClientError[] = [];
  for (let link = error as ClientError | undefined; link && chain.length < 5; link = link.cause) chain.push(link);
  return chain;
}

function upstreamReason({ error }: ClientError): string | undefined {
  const raw = error?.metadata?.raw;
  return typeof raw === "string" ? raw : JSON.stringify(raw);
}

/** The HTTP status, and all that the error and its causes say, codes included. */
export function inspectFailure(error: unknown): { status: number | undefined; text: string } {
  const chain = chainOf(error);
  const status = chain
    .flatMap((e) => [e.status, e.statusCode, e.status_code, e.response?.status, e.$metadata?.httpStatusCode, e.code])
    .find((value): value is number => typeof value === "number" && value >= 400 && value < 600);
  const words = chain
    .flatMap((e) => [e.name, e.code, e.param, e.message, upstreamReason(e)])
    .filter((word) => typeof word === "string");
  return { status, text: words.join(" ").slice(0, 4000) };
}

function retryAfterMs(error: unknown): number | undefined {
  const headers = chainOf(error)
    .map((link) => link.headers ?? link.response?.headers)
    .find(Boolean);
  const value = typeof headers?.get === "function" ? headers.get("retry-after") : Object(headers)["retry-after"];
  if (!value) {
    const seconds = /"retryDelay":"([\d.]+)s"/.exec(JSON.stringify(chainOf(error).map((link) => link.error?.details)));
    return seconds ? Number(seconds[1]) * 1000 : undefined;
  }
  const wait = Number.isNaN(Number(value)) ? Date.parse(value) - Date.now() : Number(value) * 1000;
  return wait >= 0 ? wait : undefined;
}

function faultOf(status: number | undefined, text: string): ModelFault {
  if (status === 402 || QUOTA.test(text)) return "quota";
  if (status === 401 || status === 403 || BAD_KEY.test(text)) return "auth";
  if (status === 429) return "rate_limited";
  if (status === 413 || CONTEXT.test(text)) return "context_exceeded";
  if (status === 404 || ((status ?? 0) < 500 && NO_MODEL.test(text))) return "unknown_model";
  if (!status && UNREACHABLE.test(text)) return "unreachable";
  if (status === 408 || (!status && /timeout|timed out/i.test(text))) return "timeout";
  return "server";
}

const ADVICE: Partial<Record<ModelFault, [what: string, fix: string]>> = {
  auth: ["refused the credentials", "Set a valid key (OPENAI_API_KEY, the apiKey option, or an agent's apiKeyEnv)."],
  quota: ["has no quota left", "Add credit to the account, or choose another model with --model."],
  rate_limited: ["is rate limited", "Try again later, or lower the concurrency."],
  context_exceeded: ["cannot fit the request in its context", "Choose a model with a larger one, or send less text."],
  unknown_model: ["was not found", "Check --model (QUORATE_MODEL), and the base URL, which usually ends in /v1."],
  unreachable: ["cannot be reached", "Start the server, or check --base-url (OPENAI_BASE_URL) and the network."],
  timeout: ["timed out", "Try again later."],
};

type Server = Pick<ServerAddress, "secrets" | "provider" | "keyName">;

/** Advice that depends on whose server it is, or on what it said. */
function particularFix(fault: ModelFault, text: string, { provider, keyName }: Server): string | undefined {
  if (fault === "auth" && keyName) return `Set a valid key in ${keyName}.`;
  if (fault === "quota" && /per minute/.test(text)) {
    return "One request is more than the plan allows in a minute. Raise the plan's limit, or choose another model.";
  }
  if (fault === "unknown_model" && provider) {
    return `Check --model (QUORATE_MODEL)${provider === "ollama" ? "" : "; the model may have been retired"}.`;
  }
  if (fault !== "unreachable" || !provider || !keyName || !PROVIDERS[provider].keys.includes(keyName)) return undefined;
  const check = `${PROVIDERS[provider].addresses[0]} and the network`;
  return provider === "ollama" ? `Start it with ollama serve, or check ${check}.` : `Check ${check}.`;
}

/** Names a client's failure. The original is not kept as the cause, since it may hold a key. */
export function toModelError(error: unknown, subject: string, server: Server): ModelError {
  if (error instanceof ModelError) return error;
  const { secrets } = server;
  const { status, text } = inspectFailure(error);
  const fault = faultOf(status, text);
  const [what, usualFix] = ADVICE[fault] ?? ["failed", "Try again later, or choose another model."];
  const fix = particularFix(fault, text, server) ?? usualFix;
  const said = (status ? undefined : chainOf(error).findLast((link) => link.message)?.message) ?? messageOf(error);
  const detail = redact([said, ...chainOf(error).flatMap((link) => upstreamReason(link) ?? [])].join(": "), secrets)
    .replace(/\s+Troubleshooting URL: \S+\s*/g, "")
    .replace(/\s+/g, " ")
    .slice(0, 400);
  return new ProviderError(fault, redact(`${subject} ${what} (${detail}). ${fix}`, secrets), {
    permanent: fault === "server" && status !== undefined && status < 500 && status !== 409,
    retryAfterMs: retryAfterMs(error),
  });
}

export function refusalError(model: string, reply: BackendReply): ProviderError {
  const reason = redact(reply.text).slice(0, 400) || "its content filter gave no reason";
  return new ProviderError("refusal", `The model ${model} refused to answer: ${reason}`, { reply });
}
