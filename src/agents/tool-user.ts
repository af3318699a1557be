import { z } from "zod";
import type { Source, Tool } from "../crew/crew.js";
import { sourceMaterial } from "./material.js";
import { oneOf, schemaFor } from "./reply-schema.js";
import { type Speaker, speak, taskPrompt } from "./speaker.js";

export interface Toolbox {
  tools: readonly Tool[];
  maxCalls: number;
  /** Runs a tool on arguments in JSON. A failure is an answer too, and never a source. */
  run(tool: Tool, input: string): Promise<{ text: string; failed: boolean }>;
}

function toolSchema(tools: string[]): z.ZodType<{ tool: string; arguments: string }> {
  return z.object({ tool: oneOf([...tools, "none"]), arguments: z.string() });
}

/** Tools are chosen in typed replies, not by a provider's own protocol, so they work on every model. */
export async function useTools(speaker: Speaker, toolbox: Toolbox, material: readonly string[]): Promise<Source[]> {
  const { tools, maxCalls } = toolbox;
  const described = await Promise.all(
    tools.map(async ({ name, description, schema }) => ({ name, description, schema: await argumentsOf(schema) })),
  );
  const names = tools.map((tool) => tool.name);
  const calls: (Source & { failed: boolean })[] = [];
  while (calls.length < maxCalls) {
    const reply = await speak(speaker, {
      task: "tool",
      material: [...material, ...sourceMaterial(calls)],
      instruction: taskPrompt("tool", { tools: described, left: maxCalls - calls.length }),
      reply: { kind: "json", schema: schemaFor(toolSchema, names) },
      outputTokens: 300,
    });
    const tool = tools.find((each) => each.name === reply.tool);
    const name = `${reply.tool} ${reply.arguments}`;
    if (!tool || calls.some((call) => call.name === name)) break;
    calls.push({ name, kind: "tool", ...(await toolbox.run(tool, reply.arguments)) });
  }
  return calls.filter((call) => !call.failed).map(({ name, kind, text }) => ({ name, kind, text }));
}

/** A LangChain tool's schema may be Zod 4, Zod 3 or JSON Schema. */
async function argumentsOf(schema: unknown): Promise<string> {
  const json =
    "_zod" in Object(schema)
      ? z.toJSONSchema(schema as z.ZodType, { io: "input", unrepresentable: "any" })
      : (await import("@langchain/core/utils/json_schema")).toJsonSchema(Object(schema));
  return JSON.stringify(json, (key, value) => (key === "$schema" ? undefined : value));
}
