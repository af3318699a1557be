import type { Subject } from "../crew/crew.js";
import type { Stage } from "../crew/schema.js";
import type { Artifact } from "../document/artifact.js";
import { withProposalsAccepted } from "../document/markers.js";
import { lengthFindings } from "../editing/length.js";
import {
  type Assessment,
  assess,
  type CallMeasure,
  checkMeasurement,
  type LocatedFinding,
} from "../evaluation/assess.js";
import { checklistOf, targetOf } from "../evaluation/checklist.js";
import { describeCheck, missedChecks } from "../evaluation/gate.js";
import type { Judgement } from "../evaluation/scores.js";
import { computeScores } from "../evaluation/scores.js";
import { openFeedback, syncFindings } from "../ledger/feedback.js";
import { askMarked } from "../ledger/questions.js";
import type { Ballot, Ledger, Version } from "../ledger/types.js";
import { currentVersion } from "../ledger/versions.js";
import { callJournaled } from "./call-code.js";
import type { Session } from "./session.js";
import { artifactOf, stageOf, subjectOf } from "./subject.js";

export interface Examined extends Assessment {
  version: Version;
  subject: Subject;
  measuresIfAccepted: Assessment["measures"];
}

/** The last examination in each session: the gate, every reviewer and the vote all look at one version. */
const last = new WeakMap<Session, { key: string; result: Promise<Omit<Examined, "version">> }>();

/** Measures the working version. It changes nothing. */
export async function examine(session: Session, ledger: Ledger): Promise<Examined> {
  const version = currentVersion(ledger);
  if (!version) throw new Error(`Stage ${ledger.stage} has no version to examine.`);
  const key = JSON.stringify([ledger.stage, version.artifact, ledger.mapping, ledger.settled, ledger.sources]);
  const measure = async (): Promise<Omit<Examined, "version">> => {
    const artifact = await artifactOf(session, version);
    const written = await assessArtifact(session, ledger, artifact);
    const files = Object.entries(artifact.files).map(([path, text]) => [path, withProposalsAccepted(text)] as const);
    if (files.every(([path, text]) => text === artifact.files[path]))
      return { ...written, measuresIfAccepted: written.measures };
    const accepted = await assessArtifact(session, ledger, { ...artifact, files: Object.fromEntries(files) });
    // What a proposal already answers is no more work for the writer.
    const left = new Set(accepted.findings.map(({ measure, section }) => `${measure} ${section}`));
    const findings = written.findings.filter(
      (each) => each.priority === "must" || left.has(`${each.measure} ${each.section}`),
    );
    return { ...written, findings, measuresIfAccepted: accepted.measures };
  };
  const known = last.get(session);
  const result = known?.key === key ? known.result : measure();
  last.set(session, { key, result });
  return { ...(await result), version };
}

export async function assessArtifact(
  session: Session,
  ledger: Ledger,
  artifact: Artifact,
): Promise<Assessment & { subject: Subject }> {
  const subject = await subjectOf(session, ledger, artifact);
  const call: CallMeasure = (name, measure) =>
    callJournaled(session, ledger, { kind: "measures", name, subject }, measure, (result) =>
      checkMeasurement(name, Object(result)),
    );
  return { ...(await assess(stageOf(session, ledger), subject, session.crew.code.measures, call)), subject };
}

/** Gives the version both of its scores. Without a judgement, they are the measured part alone. */
export function recordScores(
  stage: Stage,
  { version, measures, measuresIfAccepted }: Examined,
  judgement?: Judgement,
): void {
  version.scores = computeScores(stage, measures, judgement);
  version.scoresIfAccepted = computeScores(stage, measuresIfAccepted, judgement && { ...judgement, ifAccepted: true });
  if (judgement) version.judged = true;
}

/** Measures the working version and enters the results. A review's scores are left as they are. */
export async function recordMeasures(session: Session, ledger: Ledger): Promise<Examined> {
  const examined = await examine(session, ledger);
  const { version, measures, gate } = examined;
  version.measures = measures;
  if (!version.selfCheck) version.gate = gate;
  if (!version.judged) recordScores(stageOf(session, ledger), examined);
  await recordFindings(session, ledger, examined);
  return examined;
}

/** Brings the feedback, the questions and the version's blockers in line with what was found. */
export async function recordFindings(session: Session, ledger: Ledger, examined: Examined): Promise<void> {
  const { version, findings, subject, unfilled } = examined;
  syncFindings(
    ledger,
    [
      ...findings,
      ...lengthFindings(subject, session.settings.words),
      ...(await judgedFindings(session, ledger, examined)),
    ],
    version,
  );
  askMarked(ledger, subject.sections, version.author === "input" || undefined);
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
