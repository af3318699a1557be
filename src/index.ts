import type { Store } from "./run/options.js";
import { openStore as open } from "./store/open-store.js";

export type { AsyncMeasure, Crew, Finding, Measure, Measurement, Subject } from "./crew/crew.js";
export type { CrewInput } from "./crew/crew-input.js";
export { defineCrew } from "./crew/define-crew.js";
export { loadCrew } from "./crew/load-crew.js";
export { QuorateError } from "./errors.js";
export { type CrewGraphOptions, type CrewInterrupt, createCrewGraph, crewChannels } from "./graph/crew-graph.js";
export type { Decision } from "./ledger/types.js";
export {
  diffRun,
  getCheckpoint,
  getRun,
  listCheckpoints,
  listRuns,
  pruneRuns,
  reportMarkdown,
  reportRun,
} from "./report/inspect.js";
export type { ReviewResult, RunResult, ScoreResult } from "./report/result.js";
export type { RunEvent } from "./run/events.js";
export type { ForkOptions, ResumeOptions, RunOptions, ScoreOptions, Store } from "./run/options.js";
export { reviewDocument } from "./run/review-document.js";
export { scoreDocument } from "./run/score.js";
export { type VoteOptions, type VoteResult, voteOn } from "./run/vote-on.js";
export { forkRun, resumeRun, runCrew } from "./runner.js";

/** Opens a SQLite file, `memory` or a `postgres://` URL, to share between calls. Close it when you are done. */
export const openStore: (location?: string) => Promise<Store> = open;
export { type ExportOptions, exportRun } from "./export/export-run.js";
