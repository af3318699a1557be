import type { Store } from "./options.js";
import { openStore as open } from "./store/open-store.js";

export type { Crew, Finding, Measure, Measurement, Subject } from "./crew/crew.js";
export { type CrewGraphOptions, type CrewInterrupt, createCrewGraph, crewChannels } from "./crew-graph.js";
export { type CrewInput, defineCrew, loadCrew } from "./crews.js";
export { QuorateError } from "./errors.js";
export {
  diffRun,
  getCheckpoint,
  getRun,
  listCheckpoints,
  listRuns,
  pruneRuns,
  reportMarkdown,
  reportRun,
} from "./inspect.js";
export type { ForkOptions, ResumeOptions, RunOptions, ScoreOptions, Store } from "./options.js";
export type { RunResult, ScoreResult } from "./report/result.js";
export { forkRun, resumeRun, runCrew } from "./runner.js";
export { scoreDocument } from "./score.js";
export type { RunEvent } from "./store/events.js";
export type { Decision } from "./store/ledger.js";

/** Opens a SQLite file, `memory` or a `postgres://` URL, to share between calls. Close it when you are done. */
export const openStore: (location?: string) => Promise<Store> = open;
