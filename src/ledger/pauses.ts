import { hash } from "../store/hash.js";
import { clearAttempt } from "./stages.js";
import type { Decision, Ledger, Pause } from "./types.js";

const ADVICE: Partial<Record<Pause["reason"], string>> = {
  questions: "Answer what you can, or skip them.",
  review: "Give feedback, or approve.",
  approval: "Approve it, send it back with feedback, or reject it.",
  needs_input: "Answer the open questions. “unknown” and “n/a” are answers too.",
  gate_escalation: "Supply what the missed thresholds need, as feedback or an edited file, or approve it as it is.",
  below_minimum: "Restart with a changed brief.",
  timeout: "Resume with a longer timeout, or approve the best version.",
  budget: "Resume with a higher budget, or approve the best version.",
  no_model: "Resume with a model.",
};

export const BEFORE_WRITING = "Nothing is written yet. Is there anything that the writer should know first?";

export function openPause(
  ledger: Ledger,
  reason: Pause["reason"],
  prompt: string,
  required: boolean,
  advice?: string,
): void {
  const recommendation = advice ?? ADVICE[reason] ?? "Approve the best version, give more guidance, or restart.";
  ledger.pause = { id: `p${++ledger.pauses}`, reason, version: ledger.current, prompt, recommendation, required };
}

/** Logs a person's decision, and closes the pause that it answers. */
export function recordDecision(ledger: Ledger, decision: Decision): void {
  const { iteration, current: version, pause } = ledger;
  // The edited text is in its version; the log keeps only a hash, by which a repeat is known.
  const logged =
    decision.type === "edit"
      ? { decision: { type: decision.type, text: "", at: decision.at }, edit: editHash(decision) }
      : { decision };
  ledger.decisions.push({ pause: pause?.id ?? "", version, iteration, at: new Date().toISOString(), ...logged });
  ledger.pause = undefined;
  ledger.outcome = undefined;
  clearAttempt(ledger);
}

export function editHash({ text, files, comments }: Extract<Decision, { type: "edit" }>): string {
  return hash(JSON.stringify(comments ? [text, files, comments] : [text, files]));
}
