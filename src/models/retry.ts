import { setTimeout as sleep } from "node:timers/promises";
import { abortable } from "./abortable.js";
import { ModelError, type ModelFault } from "./model-error.js";
import { ProviderError } from "./provider-error.js";

// The stated rule is that a server's Retry-After sets the wait. With that written here, a library would add only the loop.
const LONGEST_BACKOFF_MS = 30_000;
const LONGEST_RETRY_AFTER_MS = 120_000;
const LONGEST_TIMER_MS = 2 ** 31 - 1;

/** The server has proved to be of another kind, so the request is made afresh. This uses no attempt. */
export class StartOver extends Error {}

export interface RetryOptions {
  attempts: number;
  /** The first wait. Each later one is twice as long. */
  retryDelayMs: number;
  signal: AbortSignal;
  /** Called before each wait, with the number of the attempt that follows it. */
  onRetry?(retry: Retry): void;
}

interface Retry {
  fault: ModelFault;
  waitMs: number;
  attempt: number;
  attempts: number;
}

export function retryNotice(model: string, agent: string, { fault, waitMs, attempt, attempts }: Retry): string {
  const cause = fault === "rate_limited" ? "is busy" : fault === "timeout" ? "did not answer in time" : "had a fault";
  const seconds = Math.max(1, Math.round(waitMs / 1000));
  const wait = seconds === 1 ? "a second" : `${seconds} seconds`;
  return `The model ${model} ${cause}. Asking again for ${agent} in ${wait} (attempt ${attempt} of ${attempts}).`;
}

/** How long to wait before the next attempt, or undefined if there is no use in one. */
function waitAfter(error: ModelError, backoffMs: number): number | undefined {
  if (!["rate_limited", "server", "timeout"].includes(error.fault)) return undefined;
  const { permanent = false, retryAfterMs = 0 } = error instanceof ProviderError ? error.details : {};
  if (permanent || retryAfterMs > LONGEST_RETRY_AFTER_MS) return undefined;
  // The jitter keeps a panel's calls from coming back together.
  return Math.max(retryAfterMs, Math.min(backoffMs, LONGEST_BACKOFF_MS) * (1 + Math.random() / 4));
}

/** Tries again after a passing fault of the provider's. */
export async function withRetries<T>(options: RetryOptions, attempt: () => Promise<T>): Promise<T> {
  const { attempts, retryDelayMs, signal } = options;
  for (let made = 1; ; ) {
    try {
      return await attempt();
    } catch (error) {
      signal.throwIfAborted();
      if (error instanceof StartOver) continue;
      if (!(error instanceof ModelError)) throw error;
      const wait = made < attempts ? waitAfter(error, retryDelayMs * 2 ** (made - 1)) : undefined;
      if (wait === undefined) throw error;
      made++;
      options.onRetry?.({ fault: error.fault, waitMs: wait, attempt: made, attempts });
      await sleep(wait, undefined, { signal }).catch(() => signal.throwIfAborted());
    }
  }
}

/** Gives the work a signal of its own, so that listeners a client leaves on it do not pile up on the run's. */
export async function withDeadline<T>(
  { model, ms, signal }: { model: string; ms: number; signal: AbortSignal },
  work: (signal: AbortSignal) => Promise<T>,
): Promise<T> {
  signal.throwIfAborted();
  const own = new AbortController();
  const forward = (): void => own.abort(signal.reason);
  const expire = (): void => {
    const fix = "Raise the time limit for a call, or choose a faster model.";
    own.abort(new ModelError("timeout", `The model ${model} gave no whole reply in ${ms / 1000} s. ${fix}`));
  };
  const timer = ms <= LONGEST_TIMER_MS ? setTimeout(expire, ms) : undefined;
  signal.addEventListener("abort", forward);
  try {
    return await abortable(own.signal, () => work(own.signal));
  } finally {
    clearTimeout(timer);
    signal.removeEventListener("abort", forward);
  }
}
