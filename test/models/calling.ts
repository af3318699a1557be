import pLimit from "p-limit";
import { z } from "zod";
import { type CallerOptions, createCaller } from "../../src/models/caller.js";
import { openBackend } from "../../src/models/open-backend.js";
import type { CallRecord, CallRequest, ModelSettings } from "../../src/models/types.js";
import { NO_USAGE } from "../../src/models/usage.js";
import { type ModelHandler, startModelServer } from "../support/model-server.js";

export const Ballot = z.object({ vote: z.enum(["complete", "continue"]), reason: z.string() });
export const ballot = { vote: "continue", reason: "The risks are missing." };

export const request = (changes: Partial<CallRequest<unknown>> = {}): CallRequest<unknown> => ({
  agent: "critic",
  task: "review",
  system: "You review documents.",
  parts: ["# Plan", "Vote on it."],
  reply: { kind: "json", schema: Ballot },
  outputTokens: 100,
  ...changes,
});

/** Gives the replies in turn, and fails on one request too many. */
export const inTurn =
  (...replies: unknown[]) =>
  () => {
    if (replies.length === 0) throw new Error("unexpected request");
    return replies.shift();
  };

export const open = (settings: ModelSettings, notices: string[] = []) =>
  openBackend(settings, { signal: new AbortController().signal, onNotice: ({ message }) => notices.push(message) });

export function callerWith(options: Partial<CallerOptions> = {}, records = new Map<string, CallRecord>()) {
  return createCaller({
    journal: { find: async (key) => records.get(key), record: async (call) => void records.set(call.key, call) },
    spent: NO_USAGE,
    limit: pLimit(4),
    attempts: 3,
    callTimeoutMs: 100_000,
    retryDelayMs: 1,
    signal: new AbortController().signal,
    ...options,
  });
}

/** A caller, and a backend that talks to a new server. */
export async function calling(
  handler: ModelHandler,
  options: Partial<CallerOptions> = {},
  settings: ModelSettings = {},
) {
  const server = await startModelServer(handler);
  const notices: string[] = [];
  const records = new Map<string, CallRecord>();
  const backend = await open({ model: "test-model", baseUrl: server.url, ...settings }, notices);
  const caller = callerWith(options, records);
  const call = (changes?: Partial<CallRequest<unknown>>, step = 1) => caller.call(backend, request(changes), step);
  return { ...server, notices, records, backend, caller, call };
}
