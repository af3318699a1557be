import { setImmediate as yieldToTimers } from "node:timers/promises";
import { messageOf } from "../errors.js";
import { ModelError } from "../models/model-error.js";
import type { ChatModel } from "../models/types.js";
import { KNOWS_TASK } from "../models/types.js";
import { hasTask, playScript, type Script, type ScriptedCall } from "./script.js";

export type { Script, ScriptedCall } from "./script.js";

export interface ScriptedModel extends ChatModel {
  /** Its name, for `prices`. */
  readonly model: "scripted";
  /** Every call so far, in order. */
  readonly calls: readonly ScriptedCall[];
}

/**
 * A model for testing crews. It is strict: a call that the script does not expect fails the run, and is named. So does
 * an error thrown in the script, unless it has an HTTP `status`, with which it stands for a provider's fault.
 * A script without `revise` gets editing by section.
 */
export function scriptedModel(script: Script): ScriptedModel {
  const { calls, answer } = playScript(script);
  return {
    model: "scripted",
    calls,
    ...{ [KNOWS_TASK]: (agent: string, task: string): boolean => hasTask(script, agent, task) },
    async invoke(messages) {
      await yieldToTimers();
      const reply = await answer(messages.find(([role]) => role !== "system")?.[1] ?? "").catch((cause: unknown) => {
        if (cause instanceof ModelError || "status" in Object(cause)) throw cause;
        throw new ModelError("script", `The script threw: ${messageOf(cause)}`, { cause });
      });
      return { content: typeof reply === "string" ? reply : JSON.stringify(reply) };
    },
  };
}
