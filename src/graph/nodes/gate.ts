import { castBallot } from "../../agents/reviewer.js";
import { applyFixes } from "../../editing/apply-fixes.js";
import { admitRevision, refusalsOf } from "../../editing/revision/admit-revision.js";
import { checkRevision } from "../../editing/revision/check-revision.js";
import { checklistOf } from "../../evaluation/checklist.js";
import {
  checkGate,
  describeCheck,
  hasJudgedThresholds,
  missedChecks,
  strategiesFor,
  strategiesOfTry,
} from "../../evaluation/gate.js";
import { computeScores } from "../../evaluation/scores.js";
import type { Attempt, Ballot, Fault, Ledger, PendingDraft } from "../../ledger/types.js";
import { lineage } from "../../ledger/versions.js";
import { describeAttempt } from "../../report/describe-attempt.js";
import { plural } from "../../report/plural.js";
import { editsWhole } from "../../run/editing-mode.js";
import { assessArtifact, type Examined, recordFindings, recordMeasures, recordScores } from "../../run/examine.js";
import { retryUntilValid, type Session } from "../../run/session.js";
import { stageOf } from "../../run/subject.js";
import { closeCandidate } from "../candidates.js";
import { stopShort } from "../conclude.js";
import { rankCandidates } from "../rank-candidates.js";
import type { NodeOutcome } from "../routes.js";

/** Each costs a revision and a fact check, and a third seldom fixes what two did not. */
const DRAFT_RETRIES = 2;

/** Checks the working version, and sends it on, back up the ladder, or to a person. */
export async function gateNode(session: Session, ledger: Ledger): Promise<NodeOutcome<"gate">> {
  const stage = stageOf(session, ledger);
  if (ledger.draft && (await gateDraft(session, ledger, ledger.draft)) === "retry") return "retry";
  const examined = await recordMeasures(session, ledger);
  const { version } = examined;
  const hasPanel = Object.keys(stage.panel.reviewers).length > 0;
  // An input or a person's edit is only scored: the ladder is for the crew's own work.
  const given = !ledger.tried;
  if (hasJudgedThresholds(stage) && (examined.gate.passed || (given && !hasPanel))) {
    await selfCheck(session, ledger, examined);
  }

  const { passed, checks } = version.gate ?? examined.gate;
  const missed = missedChecks({ checks });
  // A small model makes the same edit again, so its refused ones are dropped at once. A whole revision has had its retries.
  const mayFix =
    ledger.refusals.length > 0 &&
    !(await session.speaker(stage.agent, ledger)).small &&
    !(await editsWhole(session, ledger));
  const retry = !given && (!passed || mayFix) && ledger.attempt < stage.gate.retries;
  const record = recordAttempt(session, ledger, {
    version: version.id,
    passed: passed && ledger.refusals.length === 0,
    checks,
    refusals: ledger.refusals,
    next: retry ? "retry" : passed || given || isAnotherLeft(ledger) ? "continue" : "escalate",
    strategies: retry && !passed ? strategiesFor(stage, ledger.attempt + 1, checks).map((step) => step.name) : [],
  });

  if (stage.artifact === "record" && !given)
    for (const change of version.changes) change.description = describeAttempt(record);

  ledger.attempt = retry ? ledger.attempt + 1 : 0;
  if (!retry) ledger.refusals = [];
  if (retry) return "retry";
  const { contest } = ledger;
  if (await closeCandidate(session, ledger, version)) return "nextCandidate";
  ledger.contest = undefined;
  if (contest?.passed.length) {
    ledger.tried = true;
    return rankCandidates(session, ledger, contest);
  }
  if (record.next === "continue") return hasPanel && !version.ballots ? "passed" : "reviewed";
  ledger.tried = false;
  const message = `The gate failed ${plural(record.attempt + 1, "time")}: ${missed.map(describeCheck).join("; ")}.`;
  return stopShort(session, ledger, { reason: "gate_escalation", action: stage.exits.gate_escalation.action, message });
}

/** A candidate that fails is only left out, while another has passed or is still to come. */
function isAnotherLeft({ contest }: Ledger): boolean {
  return contest !== undefined && (contest.passed.length > 0 || contest.queue.length > 1);
}

/** A whole revision must pass the guards and the fact check before it is a version. Code fixes what the writer does not. */
async function gateDraft(session: Session, ledger: Ledger, draft: PendingDraft): Promise<"retry" | "done"> {
  const stage = stageOf(session, ledger);
  const checked = await checkRevision(session, ledger, draft);
  const { faults, after } = checked;
  if (faults.length === 0 || draft.retries >= Math.min(DRAFT_RETRIES, stage.gate.retries)) {
    const strategies = strategiesOfTry(stage, ledger);
    ledger.refusals = await admitRevision(session, ledger, draft, checked);
    await applyFixes(session, ledger, strategies);
    return "done";
  }
  // What would fail the thresholds afterwards is fixed in the same call.
  const { findings } = await assessArtifact(session, ledger, after);
  const blocking = findings.filter(({ priority }) => priority === "must").slice(0, 12);
  draft.faults = [...faults, ...blocking.map(({ message, quote }): Fault => ({ kind: "other", message, now: quote }))];
  recordAttempt(session, ledger, {
    version: null,
    passed: false,
    checks: [
      { name: "faults", required: "≤ 0", actual: faults.length, passed: false, gap: faults.length, advisory: false },
    ],
    refusals: refusalsOf(faults, after),
    next: "retry",
    strategies: ["fix the faults"],
  });
  draft.retries++;
  return "retry";
}

function recordAttempt(
  session: Session,
  ledger: Ledger,
  result: Omit<Attempt, "stage" | "agent" | "iteration" | "attempt">,
): Attempt {
  const { stage, iteration, attempt } = ledger;
  const record = {
    stage,
    agent: stageOf(session, ledger).agent,
    iteration,
    attempt: attempt + (ledger.draft?.retries ?? 0),
    ...result,
  };
  ledger.attempts.push(record);
  session.emit("gate", record);
  return record;
}

/** The judged thresholds: the stage's own agent answers the checklist, in a fresh context. */
async function selfCheck(session: Session, ledger: Ledger, examined: Examined): Promise<void> {
  const stage = stageOf(session, ledger);
  const { version, subject, measures } = examined;
  const gated = Object.entries(stage.gate.thresholds).map(([name, { of = name }]) => of);
  // A metric with no weight and no threshold is the panel's alone.
  const items = checklistOf(stage, subject.required, stage.agent).filter(
    ({ metric }) => stage.metrics[metric]?.weight !== 0 || gated.includes(metric),
  );
  const last = lineage(ledger, version.id).find((each) => each.selfCheck)?.selfCheck;
  const earlier = last ? await session.get<Ballot>(last) : undefined;
  const answer = async (): Promise<Ballot> => {
    const speaker = await session.speaker(stage.agent, ledger);
    return castBallot(speaker, { subject, items, feedback: [], earlier: earlier?.answers ?? [], objections: 0 });
  };
  const ballot = version.selfCheck && earlier ? earlier : await retryUntilValid(session, stage.agent, answer);
  const scores = computeScores(stage, measures, { items, ballots: [ballot] });
  version.selfCheck = session.put(ballot);
  version.gate = checkGate(stage, { ...computeScores(stage, measures), ...measures }, scores, subject);
  if (!version.ballots) recordScores(stage, examined, { items, ballots: [ballot] });

  await recordFindings(session, ledger, examined);
}
