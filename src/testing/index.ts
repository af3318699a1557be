import { setImmediate as yieldToTimers } from "node:timers/promises";
import type { ChatModel } from "../models/types.js";
import { playScript, type Script, type ScriptedCall } from "./script.js";

export type { Script, ScriptedCall } from "./script.js";

export interface ScriptedModel extends ChatModel {
  /** Every call so far, in order. */
  readonly calls: readonly ScriptedCall[];
}

/** A model for testing crews. It is strict: a call that the script does not expect fails the run, and is named. */
export function scriptedModel(script: Script): ScriptedModel {
  const { calls, answer } = playScript(script);
  return {
    calls,
    async invoke(messages) {
      await yieldToTimers();
      const reply = await answer(messages.find(([role]) => role !== "system")?.[1] ?? "").catch((cause: Error) => {
        // The status tells the caller that asking again is no use.
        throw Object.assign(new Error(cause.message, { cause }), { status: 404 });
      });
      return { content: typeof reply === "string" ? reply : JSON.stringify(reply) };
    },
  };
}
