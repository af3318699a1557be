import type { z } from "zod";
import type { Inputs, Source } from "../crew/crew.js";
import type { Strategy } from "../crew/schema.js";
import type { Artifact } from "../document/artifact.js";
import type { Check } from "../ledger/types.js";
import type { ReplyFormat } from "../models/types.js";

export interface RecordContext {
  inputs: Inputs;
  sources: readonly Source[];
  /** The data of earlier stages' records, by stage. */
  records: Record<string, unknown>;
  /** The last try, on a retry or a revision. */
  previous?: Artifact;
  /** What the last try missed, and the ladder's answer to it. */
  missed: readonly Check[];
  strategies: readonly Strategy[];
  /** The open feedback of people and reviewers, and what measures have found. */
  feedback: readonly string[];
  findings: readonly string[];
  /** The agent's model needs one short task at a time. */
  small: boolean;
  /** Calls the stage's agent. `data` is quoted for it, after any `material` that is quoted already; `instruction` comes last, after the agent's role. */
  ask<T>(request: {
    task: string;
    data?: string;
    material?: readonly string[];
    instruction: string;
    reply: ReplyFormat<T>;
    outputTokens: number;
  }): Promise<T>;
  /** Does work with side effects once, such as a search: a resumed step gets the stored JSON result. */
  once<T>(name: string, work: (signal: AbortSignal) => Promise<T>): Promise<T>;
}

/** Makes a stage's typed data. `main` is its readable form; other files are written beside it. */
export interface RecordKind {
  /** What its data must fit. */
  schema?: z.ZodType;
  /** Its readable form is its data as JSON. It reads an input document as a source, and is a source for later stages. */
  json?: boolean;
  /** Throws a QuorateError, before any model call, if the record cannot be made from what the user gave. */
  check?(given: Pick<RecordContext, "inputs" | "sources">): Promise<void>;
  /** `sources` are the facts that it found, which later stages may cite. */
  produce(context: RecordContext): Promise<{ artifact: Artifact; sources?: Source[] }>;
  /** Reads back a readable form that this kind wrote, for `--from` and `--edit`. */
  parse(text: string): Artifact;
}

/** What a record's data offers a later stage that names it in `outlineFrom`. */
export interface Outline {
  title: string;
  /** `notes` tells the writer what the section covers. */
  outline: { heading: string; notes: string; words?: number }[];
  frontMatter?: Record<string, string>;
}
