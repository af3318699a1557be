/** Faults that another try at the same request cannot fix. They end the run at once. */
const FATAL = [
  "auth",
  "unknown_model",
  "quota",
  "unreachable",
  "context_exceeded",
  "prompt_cut",
  "budget",
  "no_model",
  "script",
  "no_revision",
] as const;

export type ModelFault =
  (typeof FATAL)[number] | "rate_limited" | "server" | "timeout" | "refusal" | "empty" | "truncated" | "malformed";

/** A call gave no usable answer. The message names the cause and the fix, and holds no key. */
export class ModelError extends Error {
  override readonly name = "ModelError";

  constructor(
    readonly fault: ModelFault,
    message: string,
    options?: ErrorOptions,
  ) {
    super(message, options);
  }

  get fatal(): boolean {
    return FATAL.some((fault) => fault === this.fault);
  }
}
