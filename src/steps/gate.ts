import { castBallot } from "../agents/reviewer.js";
import type { LocatedFinding } from "../evaluation/assess.js";
import { lineage } from "../evaluation/best-version.js";
import { checklistOf, targetOf } from "../evaluation/checklist.js";
import { checkGate, describeCheck, hasJudgedThresholds, missedChecks, strategiesFor } from "../evaluation/gate.js";
import { computeScores } from "../evaluation/scores.js";
import { plural } from "../plural.js";
import type { Attempt, Ballot, Ledger } from "../store/ledger.js";
import { conclude } from "./conclude.js";
import { insist, type Session } from "./session.js";
import { stageOf } from "./subject.js";
import { type Examined, enterFindings, takeStock } from "./versions.js";

/** Checks the working version, and sends it on, back up the ladder, or to a person. */
export async function gateStep(session: Session, ledger: Ledger): Promise<void> {
  const stage = stageOf(session, ledger);
  const examined = await takeStock(session, ledger);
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
  const mayMend = ledger.refusals.length > 0 && !(await session.speaker(stage.agent, ledger)).small;
  const retry = !given && (!passed || mayMend) && ledger.attempt < stage.gate.retries;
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
  if (retry) ledger.next = "produce";
  else if (record.next === "continue") ledger.next = hasPanel && !version.ballots ? "review" : "vote";
  else {
    ledger.tried = false;
    const message = `The gate failed ${plural(record.attempt + 1, "time")}: ${missed.map(describeCheck).join("; ")}.`;
    await conclude(session, ledger, { reason: "gate_escalation", action: stage.exits.gate_escalation.action, message });
  }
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
  const judge = async (): Promise<Ballot> => {
    const speaker = await session.speaker(stage.agent, ledger);
    return castBallot(speaker, { subject, items, feedback: [], earlier: earlier?.answers ?? [], objections: 0 });
  };
  const ballot = version.selfCheck && earlier ? earlier : await insist(session, stage.agent, judge);
  const scores = computeScores(stage, measures, { items, ballots: [ballot] });
  version.selfCheck = session.put(ballot);
  version.gate = checkGate(stage, { ...computeScores(stage, measures), ...measures }, scores, subject);
  if (!version.ballots) Object.assign(version, { scores, judged: true });

  const fixes = items
    .filter((item) => item.fix && ballot.answers.some((answer) => answer.item === item.id && !answer.yes))
    .map((item) => ({ section: targetOf(item.section, subject), text: item.fix ?? "" }));
  const asked = ballot.feedback.filter((item) => !item.needsAnswer);
  const failed = missedChecks(version.gate).length > missedChecks(examined.gate).length;
  const findings = (asked.length > 0 ? asked : fixes).map(
    ({ section, text }): LocatedFinding => ({
      measure: stage.agent,
      line: 1,
      priority: "must",
      idle: !failed,
      section,
      message: text,
    }),
  );
  enterFindings(ledger, examined, findings);
}
