import type { z } from "zod";

/** A LangChain chat model, by the one method that is used, so that any copy of @langchain/core will do. */
export interface ChatModel {
  invoke(messages: [role: string, text: string][], options?: { signal?: AbortSignal }): Promise<unknown>;
}

/** Which model an agent talks to. With nothing set, here or in the environment, it is the built-in one. */
export interface ModelSettings {
  /** `PROVIDER:NAME`, a name on the server, `local`, `local:PATH`, `local:hf:OWNER/REPO/FILE`, or a LangChain chat model. */
  model?: string | ChatModel;
  baseUrl?: string;
  apiKey?: string;
  temperature?: number;
  /** The cap on each reply, reasoning included. */
  maxOutputTokens?: number;
  /** How hard a reasoning model thinks. The default is the provider's. */
  reasoning?: "none" | "minimal" | "low" | "medium" | "high" | "xhigh" | "max";
  /** Sent with every request. `${NAME}` in a value stands for that environment variable. */
  headers?: Record<string, string>;
  /** Whether to ask one short thing at a time. The default follows from the model's size, where that is known. */
  small?: boolean;
  /** In tokens. The default is what the server says, if it does. */
  contextWindow?: number;
}

/** What may be said of the model for a whole run. */
export type ModelOptions = Omit<ModelSettings, "temperature">;

/** A scripted model's way to say which tasks its script has, so that an older script meets no new kind of call. */
export const KNOWS_TASK = Symbol.for("quorate.knowsTask");

/** The same from behind a server, where it cannot be asked first: its reply to a `revise` that its script lacks. */
export const NO_REVISION = "This script edits by section.";

/** What a reply must be: typed JSON, one of a few strings, or plain text. */
export type ReplyFormat<T> =
  | { kind: "json"; schema: z.ZodType<T> }
  | { kind: "choice"; choices: readonly (T & string)[] }
  /** Plain text. With `lines`, the reply ends after that many whole lines, and an unfinished one is dropped. */
  | { kind: "text"; lines?: number; prefix?: string };

export interface CallRequest<T> {
  agent: string;
  task: string;
  section?: string;
  system: string;
  /** Joined by blank lines into the user's message. What requests share comes first, so that caches hit. */
  parts: readonly string[];
  /** How many of the first parts stay the same through the run. */
  stableParts?: number;
  reply: ReplyFormat<T>;
  /** The most tokens that a sound answer needs, reasoning aside. */
  outputTokens: number;
}

export interface Usage {
  calls: number;
  inputTokens: number;
  outputTokens: number;
  /** Input tokens that the provider, or the built-in model, took from its cache. */
  cachedTokens: number;
  /** True when a server gave no figures, so that some are estimates. */
  estimated: boolean;
  /** Of the calls whose price is known; null if none is. */
  cost: number | null;
  /** Set when the whole cost is at the built-in table's prices. Otherwise it is in the currency of the user's. */
  currency?: "USD";
  /** How many calls `cost` leaves out, when it is not null and leaves out any. */
  unpricedCalls?: number;
}

/** One answered request, as the journal keeps it. */
export interface CallRecord {
  /** The step and a hash of the request. */
  key: string;
  /** That of the request's `model:call` events. */
  callId?: string;
  step: number;
  agent: string;
  task: string;
  section?: string;
  model: string;
  /** The system prompt, then the parts of the user's message. */
  prompt: string[];
  reply: string;
  /** Why the reply could not be used. It was paid for all the same, and is never replayed as an answer. */
  error?: string;
  usage: Usage;
  ms: number;
}

export interface Journal {
  find(key: string): Promise<CallRecord | undefined>;
  record(call: CallRecord): Promise<void>;
}

/** Per million tokens. */
export interface Price {
  input: number;
  output: number;
  /** Input that is read from the provider's cache, and written to it. The default for both is `input`. */
  cachedInput?: number;
  cacheWrite?: number;
  /** The default is `output`. */
  reasoning?: number;
}

/** What the engine needs to know of a model. */
export interface ModelInfo {
  name: string;
  /** Runs in this process: slow, so it gets longer time limits. */
  local: boolean;
  /** Needs one short task at a time. */
  small: boolean;
  /** Under a billion parameters: its edits, votes and judged scores are unreliable. */
  tiny: boolean;
  /** Tokens a second on this machine, where measured. */
  speed?: { input: number; output: number };
}

/** Something that the user should hear about a model: a fallback, or the progress of a download. */
export interface ModelNotice {
  message: string;
  progress?: { done: number; total: number };
}
