import type { Subject } from "../crew/crew.js";
import { type Assessment, assess, type LocatedFinding } from "../evaluation/assess.js";
import { checklistOf, targetOf } from "../evaluation/checklist.js";
import { describeCheck, missedChecks } from "../evaluation/gate.js";
import { computeScores } from "../evaluation/scores.js";
import { openFeedback, syncFindings } from "../ledger/feedback.js";
import { askMarked } from "../ledger/questions.js";
import type { Ballot, Ledger, Version } from "../ledger/types.js";
import { currentVersion } from "../ledger/versions.js";
import type { Session } from "./session.js";
import { artifactOf, stageOf, subjectOf } from "./subject.js";

export interface Examined extends Assessment {
  version: Version;
  subject: Subject;
}

/** The last examination in each session: the gate, every reviewer and the vote all look at one version. */
const last = new WeakMap<Session, { key: string; result: Promise<Omit<Examined, "version">> }>();

/** Measures the working version. It changes nothing. */
export async function examine(session: Session, ledger: Ledger): Promise<Examined> {
  const version = currentVersion(ledger);
  if (!version) throw new Error(`Stage ${ledger.stage} has no version to examine.`);
  const key = JSON.stringify([ledger.stage, version.artifact, ledger.mapping, ledger.settled, ledger.sources]);
  const measure = async (): Promise<Omit<Examined, "version">> => {
    const stage = stageOf(session, ledger);
    const subject = await subjectOf(session, ledger, await artifactOf(session, version));
    return { ...assess(stage, subject, session.crew.code.measures), subject };
  };
  const known = last.get(session);
  const result = known?.key === key ? known.result : measure();
  last.set(session, { key, result });
  return { ...(await result), version };
}

/** Measures the working version and enters the results. A review's scores are left as they are. */
export async function recordMeasures(session: Session, ledger: Ledger): Promise<Examined> {
  const examined = await examine(session, ledger);
  const { version, measures, gate } = examined;
  version.measures = measures;
  if (!version.selfCheck) version.gate = gate;
  if (!version.judged) version.scores = computeScores(stageOf(session, ledger), measures);
  await recordFindings(session, ledger, examined);
  return examined;
}

/** Brings the feedback, the questions and the version's blockers in line with what was found. */
export async function recordFindings(session: Session, ledger: Ledger, examined: Examined): Promise<void> {
  const { version, findings, subject, unfilled } = examined;
  syncFindings(ledger, [...findings, ...(await judgedFindings(session, ledger, examined))], version);
  askMarked(ledger, subject.sections);
  const musts = openFeedback(ledger).filter((item) => item.priority === "must" && item.source !== "agent");
  version.addressed = ledger.feedback.filter((item) => item.status === "addressed").length;
  version.blockers = [
    ...missedChecks(version.gate).map(describeCheck),
    ...unfilled.map((title) => `“${title}” is not filled`),
    ...musts.map((item) => `${item.id} is open`),
  ];
}

/** What the gate's judged thresholds found. They stand for as long as the version does. */
async function judgedFindings(session: Session, ledger: Ledger, examined: Examined): Promise<LocatedFinding[]> {
  const { version, subject, gate } = examined;
  if (!version.selfCheck || missedChecks(version.gate).length <= missedChecks(gate).length) return [];
  const stage = stageOf(session, ledger);
  const ballot = await session.get<Ballot>(version.selfCheck);
  const asked = ballot.feedback.filter((item) => !item.needsAnswer);
  const fixes = checklistOf(stage, subject.required, stage.agent)
    .filter((item) => item.fix && ballot.answers.some((answer) => answer.item === item.id && !answer.yes))
    .map((item) => ({ section: targetOf(item.section, subject), text: item.fix ?? "" }));
  return (asked.length > 0 ? asked : fixes).map(({ section, text }) => ({
    measure: stage.agent,
    line: 1,
    priority: "must",
    idle: false,
    section,
    message: text,
  }));
}
