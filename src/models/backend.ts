import type { Tariff } from "./prices.js";
import type { ModelInfo, ModelNotice } from "./types.js";

/** One request, as every kind of model takes it. */
export interface BackendRequest {
  system: string;
  user: string;
  /** How many characters at the start of `user` stay the same through the run. */
  stable?: number;
  /** An earlier reply to this request and what was wrong with it: two more turns of the conversation. */
  repair?: { reply: string; complaint: string };
  format:
    | { kind: "json"; name: string; schema: Record<string, unknown> }
    /** The reply is the bare choice. */
    | { kind: "choice"; choices: readonly string[] }
    /** The reply starts with `prefix`, and ends after `lines` whole lines. */
    | { kind: "text"; lines?: number; prefix?: string };
  /** The most tokens that a sound answer needs, reasoning aside. */
  outputTokens: number;
  /** The most tokens that may be generated, reasoning included. */
  maxTokens: number;
  signal: AbortSignal;
}

/** `inputTokens` includes those read from and written to a cache, and `outputTokens` includes reasoning. */
export interface Tokens {
  inputTokens: number;
  outputTokens: number;
  cachedTokens: number;
  cacheWriteTokens?: number;
  reasoningTokens?: number;
}

export interface BackendReply {
  text: string;
  /** The token limit cut the reply short, so it cannot be used. */
  truncated: boolean;
  /** Absent when the model gave no figures. */
  usage?: Tokens;
}

export interface OpenOptions {
  signal: AbortSignal;
  onNotice(notice: ModelNotice): void;
}

/** A model. It makes one try at a request, and fails with a ModelError; retries are the caller's. */
export interface Backend {
  info: ModelInfo;
  /** Whose server it is, where that is known, or `local`. */
  provider?: string;
  /** It runs on the user's own hardware. */
  free?: boolean;
  /** Its listed price, if it has one. */
  tariff?: Tariff;
  /** For a server that answers requests in turn: runs the task when it is free. */
  turn?<T>(task: () => Promise<T>): Promise<T>;
  /** The user's cap on a reply, reasoning included. It replaces the caller's own. */
  maxOutputTokens?: number;
  /** In tokens, where the user or the server says. */
  contextWindow?(): Promise<number | undefined>;
  /** Only a scripted model has it. */
  knowsTask?(agent: string, task: string): boolean;
  complete(request: BackendRequest): Promise<BackendReply>;
}
