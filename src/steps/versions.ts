import type { Subject } from "../crew/crew.js";
import type { Artifact } from "../document/artifact.js";
import { type Assessment, assess, type LocatedFinding, loadMeasures } from "../evaluation/assess.js";
import { currentVersion } from "../evaluation/best-version.js";
import { openFeedback, syncFindings } from "../evaluation/feedback.js";
import { describeCheck, missedChecks } from "../evaluation/gate.js";
import { askMarked } from "../evaluation/questions.js";
import { computeScores } from "../evaluation/scores.js";
import type { Change, Ledger, Version } from "../store/ledger.js";
import type { Session } from "./session.js";
import { artifactOf, stageOf, subjectOf } from "./subject.js";

export interface Examined extends Assessment {
  version: Version;
  subject: Subject;
}

/** The last examination in each session: the gate, every reviewer and the vote all look at one version. */
const last = new WeakMap<Session, { key: string; result: Promise<Omit<Examined, "version">> }>();

/** Adds a version on top of the working one, and makes it the working one. */
export function addVersion(
  session: Pick<Session, "put">,
  ledger: Ledger,
  artifact: Artifact,
  author: string,
  changes: Omit<Change, "id">[] = [],
): Version {
  const known = ledger.versions.reduce((count, version) => count + version.changes.length, 0);
  const first = author === "input" && ledger.versions.length === 0;
  const version: Version = {
    id: `v${first ? 0 : Number(ledger.versions.at(-1)?.id.slice(1) ?? 0) + 1}`,
    stage: ledger.stage,
    iteration: ledger.iteration,
    parent: ledger.current,
    at: new Date().toISOString(),
    author,
    artifact: session.put(artifact),
    changes: changes.map((change, index) => ({ id: `c${known + index + 1}`, ...change })),
  };
  ledger.versions.push(version);
  ledger.current = version.id;
  return version;
}

/** Measures the working version. It changes nothing. */
export async function examine(session: Session, ledger: Ledger): Promise<Examined> {
  const version = currentVersion(ledger);
  if (!version) throw new Error(`Stage ${ledger.stage} has no version to examine.`);
  const key = JSON.stringify([ledger.stage, version.artifact, ledger.mapping, ledger.settled, ledger.sources]);
  const measure = async (): Promise<Omit<Examined, "version">> => {
    const stage = stageOf(session, ledger);
    const subject = await subjectOf(session, ledger, await artifactOf(session, version));
    return { ...assess(stage, subject, await loadMeasures(stage, session.crew)), subject };
  };
  const known = last.get(session);
  const result = known?.key === key ? known.result : measure();
  last.set(session, { key, result });
  return { ...(await result), version };
}

/** Measures the working version and enters the results. A review's scores are left as they are. */
export async function takeStock(session: Session, ledger: Ledger): Promise<Examined> {
  const examined = await examine(session, ledger);
  const { version, measures, gate } = examined;
  version.measures = measures;
  if (!version.selfCheck) version.gate = gate;
  if (!version.judged) version.scores = computeScores(stageOf(session, ledger), measures);
  enterFindings(ledger, examined);
  return examined;
}

/** Brings the feedback, the questions and the version's blockers in line with what was found. */
export function enterFindings(ledger: Ledger, examined: Examined, more: readonly LocatedFinding[] = []): void {
  const { version, findings, subject, unfilled } = examined;
  syncFindings(ledger, [...findings, ...more], version);
  askMarked(ledger, subject.sections);
  const musts = openFeedback(ledger).filter((item) => item.priority === "must" && item.source !== "agent");
  version.addressed = ledger.feedback.filter((item) => item.status === "addressed").length;
  version.blockers = [
    ...missedChecks(version.gate).map(describeCheck),
    ...unfilled.map((title) => `“${title}” is not filled`),
    ...musts.map((item) => `${item.id} is open`),
  ];
}
