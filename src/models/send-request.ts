import { abortable } from "./abortable.js";
import type { Backend, BackendReply, BackendRequest } from "./backend.js";
import { type Budget, estimateTokens, type Need } from "./budget.js";
import type { ModelError } from "./model-error.js";
import { ProviderError } from "./provider-error.js";
import { type RetryOptions, withDeadline, withRetries } from "./retry.js";
import type { Usage } from "./types.js";

/** For the chat template and a format's instruction. */
const FRAMING_TOKENS = 64;

export interface SendOptions extends RetryOptions {
  /** A p-limit, which several runs may share. */
  limit: <T>(task: () => Promise<T>) => Promise<T>;
  /** For each attempt, from the moment that it gets its slot. */
  callTimeoutMs: number;
}

export type Prompt = Omit<BackendRequest, "maxTokens" | "signal">;

/** A reply that was paid for, usable or not. */
export interface Sent {
  reply: BackendReply;
  refusal?: ModelError;
  usage: Usage;
  ms: number;
}

function needOf({ info, maxOutputTokens }: Backend, question: Prompt): Need {
  const { system, user, repair, format, outputTokens } = question;
  const texts = [system, user, repair?.reply ?? "", repair?.complaint ?? "", JSON.stringify(format)];
  // A small model that runs on is more likely looping than reasoning, and it is slow.
  const reasoning = info.local || info.tiny ? 512 : info.small ? 2048 : 12_000;
  const most = maxOutputTokens ?? outputTokens + reasoning;
  const input = texts.reduce((sum, text) => sum + estimateTokens(text), FRAMING_TOKENS);
  return { model: info.name, input, least: Math.min(outputTokens, most), most };
}

/** Gets one reply. Each attempt reserves its budget, then takes a slot, and holds neither while it backs off. */
export function sendRequest(
  backend: Backend,
  question: Prompt,
  options: SendOptions & { budget: Budget; onPhase(phase: "start" | "end"): void },
): Promise<Sent> {
  const { budget, limit, signal, onPhase } = options;
  const need = needOf(backend, question);
  // The built-in model answers one request at a time, and the wait for it is no fault.
  const deadline = { model: need.model, ms: backend.info.local ? Infinity : options.callTimeoutMs, signal };

  return withRetries(options, async () => {
    const reservation = await budget.reserve(need);
    let started: number | undefined;
    const paid = (reply: BackendReply, refusal?: ModelError): Sent => {
      const ms = Math.round(performance.now() - (started ?? 0));
      return { reply, refusal, usage: reservation.charge(reply), ms };
    };
    const attempt = (): Promise<BackendReply> =>
      withDeadline(deadline, (own) => {
        started = performance.now();
        onPhase("start");
        return backend.complete({ ...question, maxTokens: reservation.cap, signal: own });
      });
    try {
      return paid(await abortable(signal, () => limit(attempt)));
    } catch (error) {
      if (error instanceof ProviderError && error.details.reply) return paid(error.details.reply, error);
      throw error;
    } finally {
      reservation.release();
      if (started !== undefined) onPhase("end");
    }
  });
}
