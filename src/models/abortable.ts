/** Starts the work unless the signal has aborted, and rejects with its reason as soon as it does, done or not. */
export function abortable<T>(signal: AbortSignal, work: () => Promise<T>): Promise<T> {
  return new Promise((resolve, reject) => {
    signal.throwIfAborted();
    const abort = (): void => reject(signal.reason);
    signal.addEventListener("abort", abort, { once: true });
    (async () => work())()
      .finally(() => signal.removeEventListener("abort", abort))
      .then(resolve, reject);
  });
}
