import type { CodeContext } from "../crew/crew.js";
import { abortable } from "../models/abortable.js";

/** A call of a measure or a fix. */
export type CodeCall<T> = (context: CodeContext) => T | PromiseLike<T>;

/**
 * Calls a measure or a fix. A promise is given up at the deadline or when `signal` aborts, whether or not the code
 * heeds its own signal. A plain result is returned as it is, and costs no timer or listener.
 */
export function withDeadline<T>(call: CodeCall<T>, deadline: () => number, signal?: AbortSignal): T | Promise<T> {
  let made: AbortController | undefined;
  const result = call({
    get signal(): AbortSignal {
      made ??= new AbortController();
      return made.signal;
    },
  });
  if (!isThenable(result)) return result;
  made ??= new AbortController();
  const [stop, ms] = [made, deadline()];
  const pending = Promise.resolve(result);
  const halt = (): void => stop.abort(signal?.reason);
  const late = (): void => stop.abort(new Error(`it took more than ${ms / 1000} s. Raise limits.measureTimeout.`));
  const timer = setTimeout(late, ms);
  signal?.addEventListener("abort", halt);
  const raced = abortable(stop.signal, () => pending);
  if (signal?.aborted) halt();
  return raced.finally(() => {
    clearTimeout(timer);
    signal?.removeEventListener("abort", halt);
  });
}

function isThenable<T>(value: T | PromiseLike<T>): value is PromiseLike<T> {
  return typeof (value as Partial<PromiseLike<T>> | null)?.then === "function";
}
