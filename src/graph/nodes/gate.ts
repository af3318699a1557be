import { castBallot } from "../../agents/reviewer.js";
import { checklistOf } from "../../evaluation/checklist.js";
import { checkGate, describeCheck, hasJudgedThresholds, missedChecks, strategiesFor } from "../../evaluation/gate.js";
import { computeScores } from "../../evaluation/scores.js";
import type { Attempt, Ballot, Ledger } from "../../ledger/types.js";
import { lineage } from "../../ledger/versions.js";
import { plural } from "../../report/plural.js";
import { type Examined, recordFindings, recordMeasures } from "../../run/examine.js";
import { retryUntilValid, type Session } from "../../run/session.js";
import { stageOf } from "../../run/subject.js";
import { stopShort } from "../conclude.js";
import type { NodeOutcome } from "../routes.js";

/** Checks the working version, and sends it on, back up the ladder, or to a person. */
export async function gateNode(session: Session, ledger: Ledger): Promise<NodeOutcome<"gate">> {
  const stage = stageOf(session, ledger);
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
  // A small model makes the same edit again, so its refused ones are dropped at once.
  const mayFix = ledger.refusals.length > 0 && !(await session.speaker(stage.agent, ledger)).small;
  const retry = !given && (!passed || mayFix) && ledger.attempt < stage.gate.retries;
  const record: Attempt = {
    stage: ledger.stage,
    agent: stage.agent,
    iteration: ledger.iteration,
    attempt: ledger.attempt,
    version: version.id,
    passed: passed && ledger.refusals.length === 0,
    checks,
    refusals: ledger.refusals,
    next: retry ? "retry" : passed || given ? "continue" : "escalate",
    strategies: retry && !passed ? strategiesFor(stage, ledger.attempt + 1, checks).map((step) => step.name) : [],
  };
  ledger.attempts.push(record);
  session.emit("gate", record);

  ledger.attempt = retry ? ledger.attempt + 1 : 0;
  if (!retry) ledger.refusals = [];
  if (retry) return "retry";
  if (record.next === "continue") return hasPanel && !version.ballots ? "passed" : "reviewed";
  ledger.tried = false;
  const message = `The gate failed ${plural(record.attempt + 1, "time")}: ${missed.map(describeCheck).join("; ")}.`;
  return stopShort(session, ledger, { reason: "gate_escalation", action: stage.exits.gate_escalation.action, message });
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
  if (!version.ballots) {
    version.scores = scores;
    version.judged = true;
  }

  await recordFindings(session, ledger, examined);
}
