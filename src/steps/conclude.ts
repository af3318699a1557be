import { render } from "../crew/template.js";
import { mainText } from "../document/artifact.js";
import { bestVersion, compareVersions, contenders, currentVersion } from "../evaluation/best-version.js";
import type { Exit } from "../evaluation/exits.js";
import { rollBack } from "../evaluation/feedback.js";
import type { Ledger, Pause, Version } from "../store/ledger.js";
import type { Session } from "./session.js";
import { acceptStage } from "./stages.js";
import { artifactOf, stageOf } from "./subject.js";
import { takeStock } from "./versions.js";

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

export function isPausing(session: Session, ledger: Ledger): boolean {
  return session.settings.pause ?? stageOf(session, ledger).pause;
}

/** Carries out an exit's action on the best version. */
export async function conclude(session: Session, ledger: Ledger, { reason, action, message }: Exit): Promise<void> {
  const stage = stageOf(session, ledger);
  if (action === "accept") {
    // The accepted version gives way only to one that scores higher and has no blocker either.
    const best = bestVersion(contenders(ledger).filter((version) => version.blockers?.length === 0));
    await returnIfBetter(session, ledger, best);
  } else await returnTo(session, ledger, bestVersion(contenders(ledger)), message);
  session.emit("exit", { stage: ledger.stage, reason, action, message });

  if (action === "accept" && !stage.approval) return acceptStage(session, ledger, reason, message);
  if (action === "accept") return askPerson(session, ledger, "approval", `${message} It needs your approval.`);
  const personDecides = action === "ask" || stage.approval || isPausing(session, ledger);
  if (action !== "reject" && personDecides) return askPerson(session, ledger, reason, message);
  openPause(ledger, reason, message, false);
  ledger.outcome = { status: action === "reject" ? "rejected" : "stopped", reason, message };
  ledger.next = "finish";
}

export async function returnIfBetter(session: Session, ledger: Ledger, best: Version | undefined): Promise<void> {
  const current = currentVersion(ledger);
  if (best && current && compareVersions(best, current) > 0) {
    await returnTo(session, ledger, best, `${current.id} is worse than ${best.id}.`);
  }
}

/** Rolls back to `best`, unless it is the working version. */
export async function returnTo(
  session: Session,
  ledger: Ledger,
  best: Version | undefined,
  reason: string,
): Promise<void> {
  if (!best || !ledger.current || best.id === ledger.current) return;
  session.emit("rollback", { from: ledger.current, to: best.id, reason });
  const round = ledger.rounds.at(-1);
  if (round?.version === ledger.current) round.rolledBackTo = best.id;
  rollBack(ledger, best);
  await takeStock(session, ledger);
}

/** Goes to the human gate. An unattended run stops there instead, with the decision open. */
export function askPerson(
  session: Session,
  ledger: Ledger,
  reason: Pause["reason"],
  prompt: string,
  advice?: string,
): void {
  const { approval } = stageOf(session, ledger);
  openPause(ledger, reason, prompt, approval, advice);
  const stops = session.settings.unattended && !approval;
  ledger.next = stops ? "finish" : "ask";
  const isExit = reason !== "review" && reason !== "questions" && reason !== "approval";
  if (stops) ledger.outcome = { status: "stopped", reason: isExit ? reason : "needs_input", message: prompt };
}

export async function askForReview(session: Session, ledger: Ledger, advice?: string): Promise<void> {
  const version = currentVersion(ledger);
  const preview = version ? previewOf(mainText(await artifactOf(session, version))) : "";
  const prompt = render(stageOf(session, ledger).pausePrompt, { iteration: ledger.iteration, preview });
  askPerson(session, ledger, "review", prompt, advice);
}

/** Before any writing, a person at hand gets the analyst's questions, once. */
export function askOpeningQuestions(session: Session, ledger: Ledger): boolean {
  const { attended, pause, unattended } = session.settings;
  const waiting = ledger.questions.some(
    (each) => each.stage === ledger.stage && !each.marked && each.answer === undefined,
  );
  const asked = ledger.decisions.some(({ decision }) => decision.type !== "restart");
  const due =
    waiting && !asked && !unattended && Boolean(pause ?? attended) && Boolean(stageOf(session, ledger).analyst);
  if (due) askPerson(session, ledger, "questions", "The analyst has questions whose answers would help the writer.");
  return due;
}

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

export function previewOf(text: string): string {
  return text.length > 500 ? `${text.slice(0, 500).trimEnd()}…` : text;
}
