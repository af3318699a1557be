import { z } from "zod";
import type { BackendRequest } from "./backend.js";
import { findJson, stripThinking } from "./reply-text.js";
import type { CallRequest, ReplyFormat } from "./types.js";

/** `complaint` is worded for the model, which gets it in the repair request. */
export type Parsed<T> = { value: T } | { fault: "empty" | "malformed"; complaint: string };

const jsonSchemas = new WeakMap<z.ZodType, Record<string, unknown>>();

function jsonSchemaOf(schema: z.ZodType): Record<string, unknown> {
  const known = jsonSchemas.get(schema);
  if (known) return known;
  const { $schema, ...converted } = z.toJSONSchema(schema, { io: "input", unrepresentable: "any" });
  jsonSchemas.set(schema, converted);
  return converted;
}

export function backendFormat<T>({ reply, task }: CallRequest<T>): BackendRequest["format"] {
  if (reply.kind !== "json") return reply;
  const name = task.replace(/[^\w-]/g, "_").slice(0, 64) || "reply";
  return { kind: "json", name, schema: jsonSchemaOf(reply.schema) };
}

/** A strict schema makes the model write null for a field that it would leave out. */
function dropRejectedNulls(data: unknown, issues: readonly z.core.$ZodIssue[]): void {
  for (const { path } of issues) {
    const parent = Object(path.slice(0, -1).reduce((value, key) => Object(value)[key], data));
    const field = path.at(-1);
    if (typeof field === "string" && parent[field] === null) delete parent[field];
  }
}

function parseJson<T>(text: string, schema: z.ZodType<T>): Parsed<T> {
  const data = findJson(text, jsonSchemaOf(schema).type === "array" ? "array" : "object");
  if (data === undefined) return { fault: "malformed", complaint: "The reply holds no complete JSON value." };
  const first = schema.safeParse(data);
  if (first.success) return { value: first.data };
  dropRejectedNulls(data, first.error.issues);
  const second = schema.safeParse(data);
  if (second.success) return { value: second.data };
  const problems = second.error.issues
    .slice(0, 8)
    .map(({ path, message }) => `${path.join(".") || "reply"}: ${message}`);
  return { fault: "malformed", complaint: `The JSON does not fit the schema. ${problems.join("; ").slice(0, 1500)}` };
}

function parseChoice<T>(text: string, choices: readonly (T & string)[]): Parsed<T> {
  const bare = (word: string): string =>
    word
      .replace(/["'`*.!]/g, "")
      .trim()
      .toLowerCase();
  const value = choices.find((choice) => choice === text) ?? choices.find((choice) => bare(choice) === bare(text));
  if (value !== undefined) return { value };
  return { fault: "malformed", complaint: `The answer must be exactly one of: ${choices.join(", ")}.` };
}

/** Reads a reply that was not cut off. */
export function parseReply<T>(reply: string, format: ReplyFormat<T>): Parsed<T> {
  const text = stripThinking(reply);
  if (!text.trim()) return { fault: "empty", complaint: "The reply is empty." };
  if (format.kind === "json") return parseJson(text, format.schema);
  if (format.kind === "choice") return parseChoice(text, format.choices);
  // A text format carries no type of its own: its T is string.
  return { value: text as T };
}
