import { messageOf, QuorateError } from "../errors.js";
import type { Status } from "../ledger/types.js";
import { redact } from "../models/redact.js";
import { NO_USAGE } from "../models/usage.js";
import type { RunResult } from "../report/result.js";

/** What a batch keeps of each run. It holds no text, so a long batch stays small. */
export interface BatchItem
  extends Pick<RunResult, "exitReason" | "message" | "iterations" | "scores" | "output" | "warnings" | "usage"> {
  input: string;
  runId: string | null;
  /** `refused` is a bad input or option; `skipped` was not started, because the batch was interrupted. */
  status: Status | "refused" | "skipped";
}

export function itemOf(input: string, result: RunResult): BatchItem {
  const { runId, status, exitReason, message, iterations, scores, output, warnings, usage } = result;
  return { input, runId, status, exitReason, message, iterations, scores, output, warnings, usage };
}

export function bareItem(input: string, status: BatchItem["status"], message = "", runId?: string): BatchItem {
  const nothing = { iterations: 0, scores: {}, output: null, warnings: [], usage: NO_USAGE };
  return { input, runId: runId ?? null, status, exitReason: null, message, ...nothing };
}

export function itemOfError(input: string, error: unknown, runId?: string): BatchItem {
  const isMistake = error instanceof QuorateError && error.code !== "store_failed";
  const status = hasCode(error, "run_busy", "lease_lost") ? "running" : isMistake ? "refused" : "failed";
  return bareItem(input, status, redact(messageOf(error)), runId);
}

export function hasCode(error: unknown, ...codes: QuorateError["code"][]): boolean {
  return error instanceof QuorateError && codes.includes(error.code);
}

/** Whether the run has yet to reach a pause or its end. */
export function isUnderWay({ status }: Pick<BatchItem, "status">): boolean {
  return status === "queued" || status === "running";
}
