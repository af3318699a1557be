import type { RecordKind } from "../agents/record-kind.js";
import type { Artifact } from "../document/artifact.js";
import type { Section } from "../document/sections.js";
import type { ChatModel } from "../models/types.js";
import type { CrewDefinition, RequiredSection } from "./schema.js";

export type Priority = "must" | "should" | "could";
export type Inputs = Record<string, string | number>;

/** Text that may be cited as fact. */
export interface Source {
  name: string;
  kind: "input" | "brief" | "context" | "file" | "search" | "tool" | "answer" | "stage";
  text: string;
}

/** A required section, and the ids of the document's sections that serve it. */
export interface Requirement extends RequiredSection {
  key: string;
  sections: string[];
  /** A person said that it does not apply, or that its facts are unknown. */
  settled?: "waived" | "unknown";
  /** The template's own text under this heading, which fills nothing. */
  guidance?: string;
}

/** All that a measure may look at. */
export interface Subject {
  /** The main file. */
  text: string;
  artifact: Artifact;
  sections: readonly Section[];
  required: readonly Requirement[];
  /** The crew's inputs. A file input holds the file's name; its text is the `file` source named after the input. */
  inputs: Inputs;
  sources: readonly Source[];
  /** The data of earlier stages' records, by stage. */
  records: Record<string, unknown>;
  /** The stage's input, if it had one. */
  original?: Artifact;
}

export interface Finding {
  /** From 1. */
  line: number;
  message: string;
  /** The default is the main file. */
  file?: string;
  /** The default is `should`, or `must` while the measure fails the gate. */
  priority?: Priority;
  /** Where to fix it, if not where the line is: a section's id, `new:TITLE` or `file:PATH`. */
  section?: string;
  /** The sentence or line at fault, as it is written. */
  quote?: string;
  /** Only the quote's wording is at fault, so new words replace it and are no proposal. */
  wording?: boolean;
  /** True asks for the quoted text to go, with its figures and links. A list only permits those passages to go. */
  remove?: boolean | string[];
  /** Only the author can act on it, so the writer is not told. */
  forAuthor?: boolean;
}

export interface Measurement {
  /** Null when the measure does not apply, or its input was not supplied. */
  value: number | null;
  findings?: Finding[];
}

/** A pure function of an artifact. `options` come from the stage's `measures`. */
export type Measure = (subject: Subject, options: Record<string, unknown>) => Measurement;

/** What a measure or a fix is given besides its subject. */
export interface CodeContext {
  /** Aborts at `limits.measureTimeout`, and when the run halts. */
  signal: AbortSignal;
}

/** A measure that may wait, as for a command or a server. A run journals its result, which must be JSON. */
export type AsyncMeasure = (
  subject: Subject,
  options: Record<string, unknown>,
  context: CodeContext,
) => Measurement | PromiseLike<Measurement>;

export type Fixed = { artifact: Artifact; rationale: string } | null;

/** A ladder step that needs no model. It returns the fixed artifact and says why, or null if it has nothing to do. */
export type Fix = (subject: Subject, context: CodeContext) => Fixed | PromiseLike<Fixed>;

/** The code that a crew's stages name. A user's is registered under the crew keys of the same names. */
export interface Parts {
  measures: Record<string, AsyncMeasure>;
  fixes: Record<string, Fix>;
  records: Record<string, RecordKind>;
}

/** Built-in parts. They load on demand, so that a command pays only for its crew's. */
export type Pack = { [Kind in keyof Parts]: Record<string, () => Promise<Parts[Kind][string]>> };

/** A LangChain tool, by the parts that are used. */
export interface Tool {
  name: string;
  description: string;
  schema?: unknown;
  invoke(input: never, options?: { signal?: AbortSignal }): Promise<unknown>;
}

/** A checked crew. `definition` is plain data, and is stored with each run; `code` cannot be. */
export interface Crew<Data = unknown> {
  /** The type of its results' `data`. It is never set. */
  readonly "~data"?: Data;
  definition: CrewDefinition;
  code: Parts & { tools: Record<string, Tool>; models: Record<string, ChatModel> };
  /** The file that it came from, if any. */
  file?: string;
}
