import { setMaxListeners } from "node:events";
import { hash } from "../store/hash.js";
import type { Backend } from "./backend.js";
import { type BudgetOptions, createBudget } from "./budget.js";
import { ModelError, type ModelFault } from "./model-error.js";
import { backendFormat, parseReply } from "./parse-reply.js";
import { redact } from "./redact.js";
import { retryNotice } from "./retry.js";
import { type Phase, type Prompt, type SendOptions, type Sent, sendRequest } from "./send-request.js";
import { type CallRequest, type Journal, type ModelNotice, NO_REVISION, type Usage } from "./types.js";

export interface CallerOptions extends BudgetOptions, Omit<SendOptions, "onRetry"> {
  journal: Journal;
  onNotice?(notice: ModelNotice): void;
  /** Every request that is sent has a start and an end; a replay has neither. `usage` is the run's total. */
  onCall?(
    event: Phase & { agent: string; task: string; section?: string; model: string; provider?: string; usage: Usage },
  ): void;
}

export interface Caller {
  /** Fails with a ModelError, or with the signal's reason. */
  call<T>(backend: Backend, request: CallRequest<T>, step: number): Promise<T>;
  usage(): Usage;
}

type Outcome<T> = { value: T } | { fault: ModelFault; complaint: string };

const MALFORMED = "malformed: ";
/** A whole prompt can be just the size of a context by chance. With this added, only a cut one counts the same again. */
const PADDING = "\n\n- - - -";

function readOutcome<T>({ reply, unusable }: Sent, request: CallRequest<T>): Outcome<T> {
  if (unusable) return { fault: unusable.fault, complaint: unusable.message };
  if (reply.text === NO_REVISION) return { fault: "no_revision", complaint: NO_REVISION };
  if (!reply.truncated) return parseReply(reply.text, request.reply);
  return {
    fault: "truncated",
    complaint:
      "The reply was cut off. If this recurs, raise --max-output-tokens (maxOutputTokens), or lower --reasoning.",
  };
}

/**
 * An answer is journaled under its request's key, and unusable replies under KEY:N and KEY:N:repair. This finds the
 * first free N, or a malformed reply whose repair is still owed.
 */
async function nextTry(journal: Journal, key: string): Promise<{ failureKey: string; repair?: Prompt["repair"] }> {
  for (let n = 1; ; n++) {
    const failureKey = `${key}:${n}`;
    const failure = await journal.find(failureKey);
    if (!failure) return { failureKey };
    if (failure.error?.startsWith(MALFORMED) && !(await journal.find(`${failureKey}:repair`))) {
      return { failureKey, repair: repairOf(failure.reply, failure.error.slice(MALFORMED.length)) };
    }
  }
}

function repairOf(reply: string, complaint: string): Prompt["repair"] {
  return { reply, complaint: `${complaint}\nSend the whole corrected reply, and nothing else.` };
}

/** Makes every model call of a run: replayed from the journal if it can be, else sent, parsed and repaired once. */
export function createCaller(options: CallerOptions): Caller {
  const { journal, signal, onCall } = options;
  const budget = createBudget(options);
  const inFlight = new Map<string, Promise<unknown>>();
  // Each waiting call listens to the signal, and Node would print a warning at the eleventh.
  setMaxListeners(0, signal);

  async function answer<T>(
    backend: Backend,
    request: CallRequest<T>,
    question: Prompt,
    step: number,
    key: string,
  ): Promise<T> {
    const known = await journal.find(key);
    const replayed = known && !known.error ? parseReply(known.reply, request.reply) : undefined;
    if (replayed && "value" in replayed) return replayed.value;

    const { agent, task, section } = request;
    const model = backend.info.name;
    const onPhase = (phase: Phase): void =>
      onCall?.({ agent, task, section, model, provider: backend.provider, ...phase, usage: budget.usage() });
    const onRetry: SendOptions["onRetry"] = (retry) =>
      options.onNotice?.({ message: retryNotice(model, agent, retry) });
    let { failureKey, repair } = await nextTry(journal, key);
    let { user } = question;
    for (;;) {
      const sent = await sendRequest(backend, { ...question, user, repair }, { ...options, budget, onPhase, onRetry });
      const prompt = [request.system, ...request.parts, ...(repair ? [repair.reply, repair.complaint] : [])];
      const record = {
        callId: sent.callId,
        step,
        agent,
        task,
        section,
        model,
        prompt,
        reply: sent.reply.text,
        usage: sent.usage,
        ms: sent.ms,
      };
      const outcome = readOutcome(sent, request);
      if ("value" in outcome) {
        await journal.record({ ...record, key });
        return outcome.value;
      }
      const complaint = redact(outcome.complaint);
      const error = `${outcome.fault}: ${complaint}`;
      await journal.record({ ...record, key: repair ? `${failureKey}:repair` : failureKey, error });
      if (outcome.fault === "prompt_cut" && user === question.user) {
        user += PADDING;
        ({ failureKey, repair } = await nextTry(journal, key));
        continue;
      }
      if (repair || outcome.fault !== "malformed") {
        throw new ModelError(outcome.fault, redact(`${agent} got no usable reply from ${model}. ${complaint}`));
      }
      repair = repairOf(sent.reply.text, complaint);
    }
  }

  async function call<T>(backend: Backend, request: CallRequest<T>, step: number): Promise<T> {
    const { agent, task, section, system, parts, outputTokens } = request;
    const stable = parts.slice(0, request.stableParts ?? 0).reduce((sum, part) => sum + part.length + 2, 0);
    const question = { system, user: parts.join("\n\n"), stable, format: backendFormat(request), outputTokens };
    const key = `${step}:${hash(`${JSON.stringify([agent, task, section, system, question.format])}${question.user}`)}`;
    // Twin requests share a key, so the second waits and replays the first.
    while (inFlight.has(key)) await inFlight.get(key)?.catch(() => undefined);
    signal.throwIfAborted();
    const result = answer(backend, request, question, step, key).finally(() => inFlight.delete(key));
    inFlight.set(key, result);
    return result;
  }

  return { call, usage: budget.usage };
}
