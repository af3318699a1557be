import { documentOf, mainText } from "../document/artifact.js";
import { QuorateError } from "../errors.js";
import type { Ledger, Scores } from "../ledger/types.js";
import { currentVersion } from "../ledger/versions.js";
import type { CallRecord } from "../models/types.js";
import type { RunStore } from "../store/store.js";
import { unifiedDiff } from "./diff-lines.js";
import { type SectionChange, sectionChanges } from "./section-changes.js";
import { readRun, type StoredRun, versionOf } from "./stored-run.js";

/** The graph's state at one step. */
export interface CheckpointValues extends Record<string, unknown> {
  runId: string;
  /** The hash of the ledger. */
  ledger: string;
  next?: string[];
  /** The nodes that just ran. */
  last?: string[];
  stage: string;
  iteration: number;
  scores?: Scores;
  passed?: boolean | null;
  /** Hashes by node, between the panel and the vote. */
  ballots?: Record<string, string>;
}

export interface RawCheckpoint {
  id: string;
  at: string;
  /** Its position among the run's checkpoints, from 0. */
  step: number;
  values: CheckpointValues;
  /** Whether a model's answers are in its scores. */
  judged: boolean;
}

export interface Checkpoint {
  id: string;
  step: number;
  next: string[];
  /** What just ran; a panel's reviewers are joined by commas. Null at the start. */
  node: string | null;
  stage: string;
  iteration: number;
  gate: "passed" | "failed" | null;
  scores: Scores;
  at: string;
}

export interface CheckpointDetail extends Checkpoint {
  state: Ledger;
  /** The working version, and its text. */
  version: string | null;
  text: string;
  /** Since the step before: the keys of `state` that differ, the sections, and a unified diff. */
  changed: { state: string[]; sections: SectionChange[]; diff: string };
  /** The prompts and replies that led here and, on the last step, those of the step that did not end. */
  calls: CallRecord[];
}

/** Entering the graph again stores the step that the run stood at once more. Only its first checkpoint is listed. */
export async function readCheckpoints(store: RunStore, runId: string): Promise<RawCheckpoint[]> {
  const { id: run } = await store.getRun(runId);
  const steps = new Map<string, { step: number; judged: boolean }>();
  const listed = new Map<string, RawCheckpoint>();
  for (const { id, at, values: stored } of await store.listCheckpoints(run)) {
    const values = stored as CheckpointValues;
    if (!values.ledger) continue;
    if (!steps.has(values.ledger)) {
      const ledger: Ledger = JSON.parse(await store.getBlob(run, values.ledger));
      steps.set(values.ledger, { step: ledger.step, judged: currentVersion(ledger)?.judged ?? false });
    }
    const { step, judged = false } = steps.get(values.ledger) ?? {};
    const key = `${step} ${values.last ?? ""}`;
    if (!listed.has(key)) listed.set(key, { id, at, step: listed.size, values, judged });
  }
  return [...listed.values()];
}

/** By step number, id, or a prefix that only one id has. */
export async function findCheckpoint(store: RunStore, runId: string, ref: string | number): Promise<RawCheckpoint> {
  return pick(await readCheckpoints(store, runId), runId, String(ref));
}

export function checkpointOf({ id, step, at, values }: RawCheckpoint): Checkpoint {
  const { next = [], last = [], stage, iteration, passed, scores = {} } = values;
  const gate = typeof passed === "boolean" ? (passed ? "passed" : "failed") : null;
  return { id, step, next, node: last.join(", ") || null, stage, iteration, gate, scores, at };
}

export async function checkpointDetail(
  store: RunStore,
  runId: string,
  ref: string | number,
): Promise<CheckpointDetail> {
  const all = await readCheckpoints(store, runId);
  const raw = pick(all, runId, String(ref));
  const now = await readRun(store, runId, raw.values.ledger);
  const previous = await readRun(store, runId, (all[raw.step - 1] ?? raw).values.ledger);
  const [before, after] = await Promise.all(
    [previous, now].map(({ ledger, artifact }) =>
      ledger.current ? artifact(versionOf(ledger, ledger.current)) : null,
    ),
  );
  const shown = after ?? documentOf("");
  const base = (after && before) ?? documentOf("", shown.main);
  const keys = Object.keys({ ...previous.ledger, ...now.ledger }) as (keyof Ledger)[];
  return {
    ...checkpointOf(raw),
    state: now.ledger,
    version: now.ledger.current,
    text: mainText(shown),
    changed: {
      state: keys.filter((key) => JSON.stringify(previous.ledger[key]) !== JSON.stringify(now.ledger[key])),
      sections: sectionChanges(base, shown),
      diff: unifiedDiff(base, shown),
    },
    calls: [
      ...(await callsBetween(store, previous, now, raw)),
      ...(raw === all.at(-1) ? await unfinishedCalls(store, now, raw) : []),
    ],
  };
}

/** Reviewers leave the ledger as it is, so their calls bear the step of the vote that follows, which makes none. */
async function callsBetween(
  store: RunStore,
  previous: StoredRun,
  now: StoredRun,
  raw: RawCheckpoint,
): Promise<CallRecord[]> {
  const { step, next } = previous.ledger;
  const called = next === "review" ? Object.keys(raw.values.ballots ?? {}).length > 0 : now.ledger.step > step;
  return called ? store.listCalls(now.run.id, { step, prompts: true }) : [];
}

/** A step that failed or was cut off leaves no checkpoint, so its calls are shown on the last one. */
async function unfinishedCalls(store: RunStore, { run, ledger }: StoredRun, raw: RawCheckpoint): Promise<CallRecord[]> {
  const afterPanel = Object.keys(raw.values.ballots ?? {}).length > 0;
  return afterPanel ? [] : store.listCalls(run.id, { step: ledger.step, prompts: true });
}

function pick(all: RawCheckpoint[], runId: string, ref: string): RawCheckpoint {
  const byStep = /^\d{1,6}$/.test(ref);
  const [found, other] = all.filter(({ id, step }) => (byStep ? step === Number(ref) : id.startsWith(ref)));
  if (found && !other) return found;
  const steps = all.length > 0 ? `Give an id, or a step from 0 to ${all.length - 1}.` : "It has kept none.";
  throw new QuorateError(
    "invalid_option",
    `Run ${runId} has ${other ? "more than one" : "no"} checkpoint "${ref}". ${steps}`,
  );
}
