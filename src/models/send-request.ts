import { randomUUID } from "node:crypto";
import { abortable } from "./abortable.js";
import type { Backend, BackendReply, BackendRequest } from "./backend.js";
import { type Budget, estimateTokens, type Need } from "./budget.js";
import { ModelError } from "./model-error.js";
import { cutError, wasCut } from "./prompt-cut.js";
import { ProviderError } from "./provider-error.js";
import { type RetryOptions, StartOver, withDeadline, withRetries } from "./retry.js";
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

/** The start or end of one attempt. An end has `callUsage` if it was paid for, and `error` if it failed. */
export interface Phase {
  phase: "start" | "end";
  callId: string;
  callUsage?: Usage;
  error?: string;
}

/** A reply that was paid for, usable or not. */
export interface Sent {
  callId: string;
  reply: BackendReply;
  /** A refusal, or an answer to a prompt that was cut. */
  unusable?: ModelError;
  usage: Usage;
  ms: number;
}

function needOf({ info, maxOutputTokens, tariff }: Backend, question: Prompt): Need {
  const { system, user, repair, format, outputTokens } = question;
  const texts = [system, user, repair?.reply ?? "", repair?.complaint ?? "", JSON.stringify(format)];
  // A small model that runs on is more likely looping than reasoning, and it is slow.
  const reasoning = info.local || info.tiny ? 512 : info.small ? 2048 : 12_000;
  const most = maxOutputTokens ?? outputTokens + reasoning;
  const input = texts.reduce((sum, text) => sum + estimateTokens(text), FRAMING_TOKENS);
  return { model: info.name, tariff, input, least: Math.min(outputTokens, most), most };
}

/** Gets one reply. Each attempt reserves its budget, then takes a slot, and holds neither while it backs off. */
export function sendRequest(
  backend: Backend,
  question: Prompt,
  options: SendOptions & { budget: Budget; onPhase(phase: Phase): void },
): Promise<Sent> {
  const { budget, limit, signal, onPhase } = options;
  // The built-in model answers one request at a time, and the wait for it is no fault.
  const deadline = { model: backend.info.name, ms: backend.info.local ? Infinity : options.callTimeoutMs, signal };

  return withRetries(options, async () => {
    const need = needOf(backend, question);
    const { turn } = backend;
    const reservation = await budget.reserve(need);
    const callId = randomUUID();
    const end: Phase = { phase: "end", callId };
    let started: number | undefined;
    const paid = (reply: BackendReply, unusable?: ModelError): Sent => {
      const ms = Math.round(performance.now() - (started ?? 0));
      end.callUsage = reservation.charge(reply);
      end.error = unusable?.fault ?? (reply.truncated ? "truncated" : undefined);
      return { callId, reply, unusable, usage: end.callUsage, ms };
    };
    const attempt = (): Promise<BackendReply> =>
      withDeadline(deadline, (own) => {
        if (backend.turn !== turn) throw new StartOver();
        started = performance.now();
        onPhase({ phase: "start", callId });
        return backend.complete({ ...question, maxTokens: reservation.cap, signal: own });
      });
    try {
      // The wait for a server that answers in turn comes before the slot and the deadline.
      const slot = (): Promise<BackendReply> => limit(attempt);
      const reply = await abortable(signal, () => (turn ? turn(slot) : slot()));
      const cut = !backend.info.local && wasCut([question.system, question.user], reply.usage);
      return paid(reply, cut ? cutError(need.model, reply) : undefined);
    } catch (error) {
      if (error instanceof ProviderError && error.details.reply) return paid(error.details.reply, error);
      end.error = error instanceof ModelError ? error.fault : "cancelled";
      throw error;
    } finally {
      reservation.release();
      if (started !== undefined) onPhase(end);
    }
  });
}
