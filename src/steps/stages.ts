import type { Stage } from "../crew/schema.js";
import { mainText } from "../document/artifact.js";
import { currentVersion } from "../evaluation/best-version.js";
import type { ExitReason, Ledger, Step } from "../store/ledger.js";
import type { Session } from "./session.js";
import { addSources, artifactOf, stageOf, storeSource } from "./subject.js";
import { addVersion } from "./versions.js";

export function emptyLedger(stage: string, brief: string): Ledger {
  return {
    step: 0,
    node: null,
    next: "produce",
    brief,
    stage,
    iteration: 0,
    attempt: 0,
    tried: false,
    granted: 0,
    current: null,
    since: { version: 0, round: 0 },
    versions: [],
    rounds: [],
    attempts: [],
    refusals: [],
    feedback: [],
    questions: [],
    sources: [],
    mapping: {},
    evidence: [],
    settled: {},
    accepted: {},
    decisions: [],
    pauses: 0,
  };
}

/** An input is scored before anything is written. */
export function firstStep(stage: Stage, ledger: Pick<Ledger, "current">): Step {
  return stage.analyst ? "analyse" : ledger.current ? "gate" : "produce";
}

export function capOf(session: Pick<Session, "crew" | "settings">, ledger: Ledger): number {
  return (session.settings.maxIterations ?? stageOf(session, ledger).maxIterations) + ledger.granted;
}

/** Accepts the working version, and starts the next stage or ends the run. */
export async function acceptStage(
  session: Session,
  ledger: Ledger,
  reason: ExitReason,
  message: string,
): Promise<void> {
  const version = currentVersion(ledger);
  const names = Object.keys(session.crew.definition.stages);
  const following = names[names.indexOf(ledger.stage) + 1];
  if (version) ledger.accepted[ledger.stage] = version.id;
  if (!following || !version) {
    ledger.outcome = { status: "accepted", reason, message };
    ledger.next = "finish";
    return;
  }

  const artifact = await artifactOf(session, version);
  const stage = stageOf(session, { stage: following });
  // A record gives its own sources, more briefly than its readable form; only an outline is needed whole.
  if (artifact.data === undefined || stage.outlineFrom === ledger.stage) {
    const kind = stage.refines ? "input" : "stage";
    addSources(ledger, [storeSource(session, { name: ledger.stage, kind, text: mainText(artifact) })]);
  }
  const since = { version: ledger.versions.length, round: ledger.rounds.length };
  const fresh = { iteration: 0, attempt: 0, granted: 0, current: null, mapping: {}, evidence: [], refusals: [] };
  Object.assign(ledger, { ...fresh, stage: following, since });
  if (stage.refines) addVersion(session, ledger, artifact, "input");
  ledger.next = firstStep(stage, ledger);
}
