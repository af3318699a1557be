// What the server sends to the pages.
import type { CrewDefinition, Stage } from "../crew/schema.js";
import type { Topology } from "../graph/topology.js";
import type { Attempt, Change, Feedback, Status } from "../ledger/types.js";
import type { Checkpoint } from "../report/checkpoints.js";
import type { ReportedRound } from "../report/report.js";
import type { RunResult } from "../report/result.js";
import type { SectionChange } from "../report/section-changes.js";
import type { RunRecord } from "../store/store.js";

/** `interrupted` is a run whose process has gone. */
export type ShownStatus = Status | "interrupted";

/** `judged` says whether a model's answers are in the scores. */
export interface TimelineStep extends Checkpoint {
  judged: boolean;
}

export interface Problem {
  code: string;
  message: string;
}

export interface InboxRow
  extends Pick<RunRecord, "id" | "crew" | "title" | "message" | "iterations" | "updatedAt" | "exitReason"> {
  status: ShownStatus;
  overall: number | null;
  isFork: boolean;
}

export interface CrewChoice extends Pick<CrewDefinition, "name" | "description" | "inputs"> {
  takesDocument: boolean;
  takesFolder: boolean;
}

export interface Series {
  name: string;
  max: number;
  target: number | null;
  /** The score of the best version, which need not be the last. */
  best: number | null;
  points: { iteration: number; value: number | null }[];
}

export interface RunView extends Omit<RunResult, "status" | "text"> {
  status: ShownStatus;
  /** Changes with every step. */
  stamp: string;
  brief: string;
  stages: string[];
  graph: Topology;
  active: string[];
  series: Series[];
  rounds: ReportedRound[];
  attempts: Attempt[];
  /** The names that a fork may give a new value. */
  thresholds: string[];
  thresholdValues: Record<string, number | null>;
  models: string[];
  /** What the stage makes, and whether the input was a Word file. */
  artifact: Stage["artifact"];
  isWord: boolean;
  forkedFrom?: string;
  /** Set while this studio drives the run. */
  driven?: { notice: string; silentMs?: number };
  /** Why this studio's last go at it broke off. */
  problem?: Problem;
}

/** All that happened to one section. A later change builds on an earlier one, so they stand or fall together. */
export interface ChangedSection extends SectionChange {
  /** What a decision's `undo` needs in order to take it back. Empty where it cannot be. */
  undo?: string[];
  moved?: boolean;
  changes: (Omit<Change, "feedback"> & { feedback: Pick<Feedback, "id" | "from" | "priority" | "text">[] })[];
}

export interface DraftSection {
  id: string;
  title: string;
  level: number;
  text: string;
  changed?: ChangedSection;
}

export interface DraftView {
  stamp: string;
  /** In the document's order, and then the removed ones. */
  sections: DraftSection[];
  /** The document's link definitions, which each section needs in order to be rendered alone. */
  definitions: string;
  /** Whether there is an earlier version to compare with. */
  compared: boolean;
}
