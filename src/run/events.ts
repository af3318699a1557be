import type { StageRanking } from "../ledger/ranking.js";
import type { Attempt, Ballot, ExitReason, Feedback, Scores, Status } from "../ledger/types.js";
import type { ModelNotice, Usage } from "../models/types.js";

export interface EventData {
  "run:start": { crew: string; resumed: boolean };
  /** Measured findings of the input, before any model call. */
  findings: { scores: Scores; findings: { line: number; message: string; file?: string }[] };
  "model:ready": { model: string; estimate?: string };
  "model:notice": ModelNotice;
  "model:call": {
    agent: string;
    task: string;
    section?: string;
    phase: "start" | "end";
    /** The run's total so far. */
    usage: Usage;
    model?: string;
    provider?: string;
    /** One request's start and end have the same. */
    callId?: string;
    /** At the end: what this request used, or else the kind of fault that ended it. */
    callUsage?: Usage;
    error?: string;
  };
  "model:error": { agent: string; fault: string; message: string };
  "node:start": { node: string; stage: string; iteration: number };
  "iteration:start": { stage: string; iteration: number; cap: number };
  /** What a try redoes and keeps, with the last score and the target. */
  "edit:plan": { redo: string[]; kept: number; score: number | null; target: number | null };
  "tool:call": { agent: string; tool: string; error?: string };
  gate: Attempt;
  ballot: Pick<Ballot, "reviewer" | "vote" | "reason">;
  vote: { stage: string; iteration: number; votes: Record<string, Ballot["vote"]>; carried: boolean; scores: Scores };
  ranking: Omit<StageRanking, "candidates">;
  rollback: { from: string; to: string; reason: string };
  "iteration:complete": { stage: string; iteration: number; versionId: string; changes: number };
  "convergence:detected": { score: number; iterations: number };
  exit: { stage: string; reason: ExitReason; action: string; message: string };
  "review:pause": { iteration: number; preview: string };
  "review:resume": { iteration: number; feedback: Feedback[] };
  "refinement:complete": { versionId: string | null; iterations: number; status: Status; summary: string };
}

export type RunEvent = {
  [Type in keyof EventData]: { type: Type; runId: string; time: string } & EventData[Type];
}[keyof EventData];

export type Emit = <Type extends keyof EventData>(type: Type, data: EventData[Type]) => void;
