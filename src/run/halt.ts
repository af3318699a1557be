import { messageOf } from "../errors.js";
import type { Outcome } from "../ledger/types.js";
import { ModelError } from "../models/model-error.js";
import { redact } from "../models/redact.js";

/** Ends a run in the middle of a step: calls in flight are aborted, and the best version is delivered. */
export class Halt extends Error {
  override readonly name = "Halt";

  constructor(
    readonly reason: "timeout" | "error_threshold" | "cancelled",
    message: string,
  ) {
    super(message);
  }
}

export function outcomeOf(error: unknown): Outcome {
  const message = redact(messageOf(error));
  if (error instanceof Halt)
    return { status: error.reason === "timeout" ? "stopped" : "failed", reason: error.reason, message };
  const fault = error instanceof ModelError ? error.fault : undefined;
  if (fault === "budget") return { status: "stopped", reason: fault, message };
  if (fault === "no_model") return { status: "stopped", reason: fault, message: `No agent ran. ${message}` };
  return { status: "failed", reason: "error_threshold", message };
}
