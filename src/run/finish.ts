import { mainText } from "../document/artifact.js";
import { applyFixes } from "../editing/apply-fixes.js";
import { messageOf } from "../errors.js";
import { deliverable } from "../evaluation/best-version.js";
import { previewOf } from "../graph/conclude.js";
import { hasArrived } from "../graph/routes.js";
import { openPause } from "../ledger/pauses.js";
import type { ExitReason, Ledger } from "../ledger/types.js";
import { ModelError } from "../models/model-error.js";
import type { RunResult } from "../report/result.js";
import { storedRun } from "../report/stored-run.js";
import { summarise } from "../report/summarise.js";
import { deliver } from "./deliver.js";
import { recordMeasures } from "./examine.js";
import { outcomeOf } from "./halt.js";
import type { RunSession } from "./run-session.js";
import { artifactOf, stageOf } from "./subject.js";

/** Ends this go at a run, at a pause, an exit or a halt: writes the best version and stores the status. */
export async function finish(session: RunSession, halted?: { error: unknown }): Promise<RunResult> {
  const { run, crew, lease } = session;
  session.clock.stop();
  const ledger = await session.load(run.ledger);
  // A step may have reached the pause or the end just before the halt.
  const arrived = hasArrived(ledger, run.decision);
  if (halted && !arrived) await recordHalt(session, ledger, halted.error);

  const { outcome, pause } = ledger;
  run.status = outcome?.status ?? "waiting";
  run.exitReason = outcome?.reason ?? exitBehind(ledger);
  run.message = outcome?.message ?? pause?.prompt ?? "";
  run.next = outcome ? [] : run.next;

  const stored = storedRun(run, crew.definition, ledger, session.get);
  const version = deliverable(ledger);
  // A worker cannot reach the submitter's paths. The batch writes the files of a run that has no output yet.
  const { queued } = run.settings;
  if (queued) run.output = null;
  const undelivered = queued ? undefined : await deliver(stored).catch((error: unknown) => ({ error }));
  // An end whose output is missing can be resumed, which only writes it.
  if (undelivered && ledger.next === "finish")
    Object.assign(run, { status: "failed", message: messageOf(undelivered.error) });
  const { iteration: iterations } = ledger;
  if (outcome) {
    session.emit("refinement:complete", {
      versionId: version?.id ?? null,
      iterations,
      status: run.status,
      summary: run.message,
    });
  } else {
    const preview = version ? previewOf(mainText(await artifactOf(session, version))) : "";
    session.emit("review:pause", { iteration: iterations, preview });
  }
  await session.flush();
  if (undelivered) throw undelivered.error;

  const result = await summarise(stored);
  const { retention } = crew.definition;
  if (outcome && outcome.status !== "failed" && retention !== "all")
    await (retention === "none" && !queued ? lease.erase() : lease.dropHistory());
  return result;
}

/** The ledger keeps its place, so that the run can go on from the step that was cut off. */
async function recordHalt(session: RunSession, ledger: Ledger, error: unknown): Promise<void> {
  const outcome = outcomeOf(error);
  if (ledger.current && ledger.next !== "ask") {
    try {
      await recordMeasures(session, ledger);
      if (error instanceof ModelError && error.fault === "no_model") await fixInCode(session, ledger);
    } catch {
      // A measure that throws may be the very fault that ended the run, and the outcome names that.
    }
  }
  ledger.outcome = outcome;
  if (ledger.next !== "ask") {
    openPause(
      ledger,
      outcome.reason,
      outcome.message,
      false,
      outcome.status === "failed" ? "Fix the cause, then resume." : undefined,
    );
    if (ledger.pause) ledger.pause.version = deliverable(ledger)?.id ?? null;
  }
  session.emit("exit", {
    stage: ledger.stage,
    reason: outcome.reason,
    action: outcome.status,
    message: outcome.message,
  });
  session.stage(ledger);
}

/** What code alone can do for a document that fails its gate. */
async function fixInCode(session: RunSession, ledger: Ledger): Promise<void> {
  if ((await recordMeasures(session, ledger)).gate.passed) return;
  await applyFixes(session, ledger, stageOf(session, ledger).gate.ladder);
  await recordMeasures(session, ledger);
}

/** The exit that led to the open pause, if one did. */
function exitBehind({ pause, rounds }: Ledger): ExitReason | null {
  if (!pause || pause.reason === "review" || pause.reason === "questions") return null;
  return pause.reason === "approval" ? (rounds.at(-1)?.exit ?? null) : pause.reason;
}
