import type { BaseCheckpointSaver } from "@langchain/langgraph-checkpoint";
import type { Inputs } from "../crew/crew.js";
import type { Decision, ExitReason, Scores, Status } from "../ledger/types.js";
import type { CallRecord, ModelOptions, Price, Usage } from "../models/types.js";
import type { RunEvent } from "../run/events.js";

/** What a run was told to do. It never holds a key. */
export interface RunSettings {
  inputs: Inputs;
  model?: string;
  baseUrl?: string;
  small?: boolean;
  contextWindow?: number;
  maxOutputTokens?: number;
  reasoning?: ModelOptions["reasoning"];
  /** A value is kept only if it names a variable. */
  headers?: Record<string, string>;
  /** A hash of the server that `headers` were given for. No other gets them. */
  headersFor?: string;
  editing?: "document" | "sections";
  words?: number;
  maxIterations?: number;
  timeout?: string;
  maxTokens?: number;
  maxCost?: number;
  prices?: Record<string, Price>;
  pause?: boolean;
  /** A person is at hand, so the analyst's questions come first. */
  attended?: boolean;
  unattended?: boolean;
  /** Only the author's review ends the run, as with one started in the studio. */
  review?: boolean;
  /** Absolute paths. */
  input?: string;
  out?: string;
  install?: string;
  force?: boolean;
  /** How the input was saved. */
  encoding?: string;
  /** The guidance under each heading of the user's template, by required section. */
  guidance?: Record<string, string>;
  /** Workers drive it, so a decision puts it back on the queue. */
  queued?: boolean;
  /** A node of someone else's graph, whose checkpointer holds its steps. */
  embedded?: boolean;
}

export interface RunRecord {
  id: string;
  crew: string;
  /** The input's file name, or the start of the brief. */
  title: string;
  status: Status;
  exitReason: ExitReason | null;
  message: string;
  createdAt: string;
  updatedAt: string;
  /** The hashes of the crew's definition and of the latest ledger. */
  definition: string;
  ledger: string;
  crewFile?: string;
  settings: RunSettings;
  /** The nodes that come next. */
  next: string[];
  iterations: number;
  scores: Scores;
  usage: Usage;
  /** Time spent running; waiting is free. */
  elapsedMs: number;
  /** Accepted, and not yet applied by the graph. */
  decision?: Decision;
  /** Hashes of the files last written, by absolute path, to notice a person's edits. */
  written: Record<string, string>;
  output: string | null;
  warnings: string[];
  /** How often a worker has been lost while it held the run, since the run was last queued. */
  crashes?: number;
  forkedFrom?: { runId: string; checkpoint: string };
}

/** Written whole or not at all. A blob, call or event whose key is already there is left as it is. */
export interface Batch {
  /** Text by its `hash`. */
  blobs?: ReadonlyMap<string, string>;
  calls?: readonly CallRecord[];
  events?: readonly { key: string; event: RunEvent }[];
  run?: RunRecord;
}

/** The right to write to one run. Once it is lost, every write throws `lease_lost` and changes nothing. */
export interface Lease {
  /** The run as it stood when the lease was taken. */
  readonly run: RunRecord;
  /** Aborts, with a `lease_lost` error, when the holder finds that it has lost the lease. */
  readonly signal: AbortSignal;
  /** Writes apply in the order called. */
  write(batch: Batch): Promise<void>;
  /** LangGraph's own checkpointer, under this lease. The thread is the run's id. */
  checkpointer(): Promise<BaseCheckpointSaver>;
  /** Deletes the run's checkpoints, calls (with their prompts) and events, and keeps its other blobs. */
  dropHistory(): Promise<void>;
  /** Deletes the run and all that belongs to it. */
  erase(): Promise<void>;
  /** Harmless when it is already lost or released. */
  release(): Promise<void>;
}

/** The engine's view of a store. Users get it as the opaque `Store`. */
export interface RunStore {
  /** `memory`, an absolute path, or a URL without credentials. */
  readonly location: string;
  /** Adds the run with its blobs and holds it. Throws `run_busy` if the id is taken. */
  create(run: RunRecord, batch: Batch): Promise<Lease>;
  /** Throws `run_busy` while a live holder has it, and `run_not_found`. A dead local process frees it at once. */
  acquire(id: string, options?: { /** Takes it from a live holder too. */ force?: boolean }): Promise<Lease>;
  /** Whether a live holder has it. */
  isHeld(id: string): Promise<boolean>;
  /** By id, or by a prefix that only one run has. Throws `run_not_found`. */
  getRun(id: string): Promise<RunRecord>;
  /** Newest first. */
  listRuns(filter?: { status?: Status; limit?: number }): Promise<RunRecord[]>;
  getBlob(runId: string, hash: string): Promise<string>;
  /** With `prompt` empty, since a replay does not need it. */
  findCall(runId: string, key: string): Promise<CallRecord | undefined>;
  /** In the order recorded. `prompt` is empty unless asked for. */
  listCalls(runId: string, filter?: { step?: number; prompts?: boolean }): Promise<CallRecord[]>;
  /** In the order recorded, after the given `seq`. */
  listEvents(runId: string, after?: number): Promise<{ seq: number; event: RunEvent }[]>;
  /** Oldest first, with each checkpoint's channel values. */
  listCheckpoints(runId: string): Promise<{ id: string; at: string; values: Record<string, unknown> }[]>;
  /** Gives freed space back to the file system, where the database does not do so itself. */
  compact(): Promise<void>;
  close(): Promise<void>;
}
