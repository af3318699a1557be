import { basename } from "node:path";
import { QuorateError } from "../errors.js";
import { deliverable } from "../evaluation/best-version.js";
import { approvalNotice, UNSETTLED } from "../graph/publish-version.js";
import { enterAtHumanGate, hasArrived } from "../graph/routes.js";
import { rollBack } from "../ledger/feedback.js";
import { openPause } from "../ledger/pauses.js";
import type { Decision, Ledger } from "../ledger/types.js";
import { withoutHistory } from "../report/history-table.js";
import { addContext } from "./add-context.js";
import { checkDecision } from "./decision.js";
import type { ResumeOptions } from "./options.js";
import { checkOutOption, checkOutput, editedFiles } from "./output-path.js";
import type { RunSession } from "./run-session.js";
import { settingsWith } from "./settings.js";
import { artifactOf, capOf, stageOf } from "./subject.js";

/** Checks that the run can go on as asked, and readies its record and ledger. Nothing is stored yet. */
export async function reopen(session: RunSession, options: ResumeOptions): Promise<void> {
  const { run } = session;
  const ledger = await session.load(run.ledger);
  const refuse = (why: string): never => {
    throw new QuorateError("not_resumable", `Run ${run.id} ${why}`);
  };
  if (run.settings.embedded) refuse("is part of another graph. Resume that graph.");
  if (run.status === "accepted") {
    // A result that the panel accepted may still hold markers, which approval settles.
    const settles = options.decision?.type === "approve" && (await approvalNotice(session, ledger)) !== "";
    if (!settles && !["edit", "revise", "answer"].includes(options.decision?.type ?? ""))
      refuse("is already accepted. To go on from it, hand in a file with --edit, or give feedback with --revise.");
    reopenAccepted(ledger, "This version was accepted.");
    run.warnings = run.warnings.filter((warning) => !warning.startsWith(UNSETTLED));
    session.stage(ledger);
  }
  if (run.status === "rejected" && options.decision?.type !== "restart")
    refuse("was rejected. Use --restart with a changed brief.");
  if (run.decision && options.decision) refuse("already has its decision. Resume it without one.");

  const before = run.settings;
  run.settings = settingsWith(before, options);
  const stage = stageOf(session, ledger);
  const start = ledger.versions[0] && (await artifactOf(session, ledger.versions[0]));
  const isFolder =
    Object.values(session.crew.definition.stages).at(-1)?.artifact === "folder" || Boolean(start?.shards);
  checkOutOption(options, isFolder);
  if (!run.settings.queued) checkOutput(run.settings, isFolder);
  const raisedCap = ledger.pause?.reason === "max_iterations" && capOf(session, ledger) > ledger.iteration;
  const hasMore = Boolean(options.context?.length) && ledger.pause !== undefined && hasArrived(ledger, run.decision);
  const given: Decision | undefined =
    options.decision ?? ((raisedCap || hasMore) && !run.decision ? { type: "continue" } : undefined);
  const decision = given && checkDecision(given, ledger);

  // All that is left is to write the output, which a killed process may have done without noting it.
  const arrived = hasArrived(ledger, run.decision);
  const [edited] = editedFiles(run);
  if (edited && !options.force && !["edit", "reject"].includes(decision?.type ?? "") && (decision || !arrived)) {
    const advice = "Hand it in with --edit FILE, or use --force to go on without it; a copy is then kept.";
    throw new QuorateError("output_edited", `${basename(edited)} was edited after the run wrote it. ${advice}`);
  }
  if (decision?.type === "edit") {
    if (stage.historyTable) decision.text = withoutHistory(decision.text, stage.historyTable);
    if (stage.approval)
      decision.text = decision.text.replace(/^---\ndraft: true\n---\n\n|(?<=^\ufeff?---\r?\n)draft: true\r?\n/, "");
    session.crew.code.records[stage.record ?? ""]?.parse(decision.text);
    // A repeat is known by the text as it was applied, which is without the run's own additions.
    if (decision.text.trim()) checkDecision({ ...decision, at: given?.at }, ledger);
  }

  await addContext(session, ledger, options);
  if (decision) {
    run.decision = decision;
    if (ledger.next !== "ask") session.stage(atHumanGate(ledger));
  } else if (run.status === "stopped" || (run.status === "failed" && ledger.next !== "finish")) {
    const limit = { timeout: ["timeout"], budget: ["maxTokens", "maxCost"] } as const;
    const names = run.exitReason === "timeout" || run.exitReason === "budget" ? limit[run.exitReason] : undefined;
    const unraised = names?.every((name) => run.settings[name] === before[name]);
    if (ledger.next === "finish" || unraised)
      refuse(`has stopped (${run.exitReason}). Resume it with a decision, or a higher limit.`);
    session.stage({ ...ledger, outcome: undefined, pause: ledger.next === "ask" ? ledger.pause : undefined });
  }
}

/** Opens the decision on an accepted version again. Its answers and dropped proposals still hold. */
export function reopenAccepted(ledger: Ledger, prompt: string): void {
  openPause(ledger, "review", prompt, false, "Give feedback, or approve it again.");
  enterAtHumanGate(ledger);
  delete ledger.accepted[ledger.stage];
}

/** A decision on a run that has ended, or was halted mid-step, is taken on the version that it delivered. */
function atHumanGate(ledger: Ledger): Ledger {
  const shown = deliverable(ledger);
  if (shown) rollBack(ledger, shown);
  enterAtHumanGate(ledger);
  return ledger;
}
