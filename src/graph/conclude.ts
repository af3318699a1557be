import { render } from "../crew/template.js";
import { mainText } from "../document/artifact.js";
import { bestVersion, compareVersions } from "../evaluation/best-version.js";
import type { Exit } from "../evaluation/exits.js";
import { rollBack } from "../ledger/feedback.js";
import { BEFORE_WRITING, openPause } from "../ledger/pauses.js";
import type { Ledger, Pause, Version } from "../ledger/types.js";
import { contenders, currentVersion } from "../ledger/versions.js";
import { recordMeasures } from "../run/examine.js";
import type { Session } from "../run/session.js";
import { artifactOf, stageOf } from "../run/subject.js";
import { acceptStage } from "./accept-stage.js";
import { approvalNotice, UNSETTLED } from "./publish-version.js";

export function isPausing(session: Session, ledger: Ledger): boolean {
  return session.settings.pause ?? stageOf(session, ledger).pause;
}

/** Carries out an exit's action on the best version. */
export async function conclude(
  session: Session,
  ledger: Ledger,
  exit: Exit,
): Promise<"nextStage" | "escalate" | "exit"> {
  const { reason, action, message } = exit;
  if (action !== "accept") return stopShort(session, ledger, exit);
  // These exits were earned by the working version. Any other accepts the best that has no blocker.
  if (!["quality_threshold", "consensus", "convergence"].includes(reason)) {
    await returnIfBetter(
      session,
      ledger,
      bestVersion(contenders(ledger).filter(({ blockers }) => blockers?.length === 0)),
    );
  }
  session.emit("exit", { stage: ledger.stage, reason, action, message });
  const isLast = Object.keys(session.crew.definition.stages).at(-1) === ledger.stage;
  const reviewed = session.settings.review && (isLast || session.settings.pause);
  const notice = await approvalNotice(session, ledger);
  const installsMarkers = notice !== "" && session.settings.install !== undefined;
  if (!stageOf(session, ledger).approval && !reviewed && !installsMarkers) {
    const advice = session.settings.embedded ? "" : " Answer them, or settle them with `quorate resume RUN --approve`.";
    if (notice && isLast) session.warn(UNSETTLED + advice + (advice && notice));
    return acceptStage(session, ledger, reason, message);
  }
  return askPerson(session, ledger, "approval", `${message} It needs your approval.${notice}`);
}

/** Carries out an exit that accepts nothing. */
export async function stopShort(session: Session, ledger: Ledger, exit: Exit): Promise<"escalate" | "exit"> {
  const { reason, action, message } = exit;
  await returnTo(session, ledger, bestVersion(contenders(ledger)), message);
  session.emit("exit", { stage: ledger.stage, reason, action, message });
  const personDecides = action === "ask" || stageOf(session, ledger).approval || isPausing(session, ledger);
  if (session.settings.review || (action !== "reject" && personDecides))
    return askPerson(session, ledger, reason, message + (await approvalNotice(session, ledger)));
  openPause(ledger, reason, message, false);
  ledger.outcome = { status: action === "reject" ? "rejected" : "stopped", reason, message };
  return "exit";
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
  await recordMeasures(session, ledger);
}

/** Opens a pause for the human gate. An unattended run stops there instead, with the decision open. */
function askPerson(
  session: Session,
  ledger: Ledger,
  reason: Pause["reason"],
  prompt: string,
  advice?: string,
): "escalate" | "exit" {
  const { approval } = stageOf(session, ledger);
  openPause(ledger, reason, prompt, approval, advice);
  if (!session.settings.unattended || approval) return "escalate";
  const isExit = reason !== "review" && reason !== "questions" && reason !== "approval";
  ledger.outcome = { status: "stopped", reason: isExit ? reason : "needs_input", message: prompt };
  return "exit";
}

export async function askForReview(session: Session, ledger: Ledger, advice?: string): Promise<"escalate" | "exit"> {
  const version = currentVersion(ledger);
  const preview = version ? previewOf(mainText(await artifactOf(session, version))) : "";
  const prompt = render(stageOf(session, ledger).pausePrompt, { iteration: ledger.iteration, preview });
  return askPerson(session, ledger, "review", prompt + (await approvalNotice(session, ledger)), advice);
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
  else if (session.settings.review && pause && !asked) askPerson(session, ledger, "questions", BEFORE_WRITING);
  else return false;
  return true;
}

export function previewOf(text: string): string {
  return text.length > 500 ? `${text.slice(0, 500).trimEnd()}…` : text;
}
