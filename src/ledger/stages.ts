import type { Ledger } from "./types.js";
import { startingPoint } from "./versions.js";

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

/** Accepts the working version as its stage's result. */
export function acceptVersion(ledger: Ledger): void {
  if (ledger.current) ledger.accepted[ledger.stage] = ledger.current;
}

/** Moves on to a stage that has no version yet. */
export function beginStage(ledger: Ledger, stage: string): void {
  ledger.stage = stage;
  ledger.since = startingPoint(ledger);
  ledger.iteration = 0;
  ledger.granted = 0;
  ledger.current = null;
  ledger.mapping = {};
  ledger.evidence = [];
  ledger.reading = undefined;
  ledger.unserved = undefined;
  clearAttempt(ledger);
}

export function clearAttempt(ledger: Ledger): void {
  ledger.attempt = 0;
  ledger.tried = false;
  ledger.refusals = [];
  ledger.draft = undefined;
  ledger.contest = undefined;
}

/** Goes back to the input and the user's own sources. The record of decisions stays. */
export function restart(ledger: Ledger, stage: string, brief: string): void {
  const input = ledger.versions.find((version) => version.id === "v0");
  ledger.brief = brief;
  ledger.versions = [];
  ledger.rounds = [];
  ledger.rankings = undefined;
  ledger.attempts = [];
  ledger.feedback = [];
  ledger.questions = [];
  ledger.settled = {};
  ledger.accepted = {};
  ledger.sources = ledger.sources.filter(
    ({ kind }, index) => kind === "context" || kind === "file" || (index === 0 && input !== undefined),
  );
  beginStage(ledger, stage);
  if (!input) return;
  ledger.versions.push({
    ...input,
    scores: undefined,
    scoresIfAccepted: undefined,
    judged: false,
    ballots: undefined,
    selfCheck: undefined,
  });
  if (input.stage === stage) ledger.current = input.id;
  else ledger.accepted[input.stage] = input.id;
}
