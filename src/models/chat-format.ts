// How a reply format is put to a chat model, which unlike the built-in one cannot be steered token by token.
import type { BackendReply, BackendRequest } from "./backend.js";
import { findJson, stripThinking } from "./reply-text.js";

type Format = BackendRequest["format"];

export function schemaOf(format: Format): Record<string, unknown> | undefined {
  if (format.kind === "text") return undefined;
  if (format.kind === "json") return format.schema;
  const answer = { type: "string", enum: format.choices };
  return { type: "object", properties: { answer }, required: ["answer"], additionalProperties: false };
}

function instructionFor(format: Format, showSchema: boolean): string {
  if (format.kind !== "text") {
    return showSchema ? `Reply with JSON only, matching this JSON Schema:\n${JSON.stringify(schemaOf(format))}` : "";
  }
  const length = format.lines === 1 ? "one line" : `at most ${format.lines} lines`;
  const rules = [format.lines && `Reply with ${length}.`, format.prefix && `Start with "${format.prefix}".`];
  return rules.filter(Boolean).join(" ");
}

/** The conversation. The format's instruction comes last, so that it does not break a cached prefix. */
export function toMessages(request: BackendRequest, showSchema: boolean): [role: string, text: string][] {
  const { system, user, repair, format } = request;
  const join = (...parts: string[]): string => parts.filter(Boolean).join("\n\n");
  const messages: [string, string][] = system ? [["system", system]] : [];
  if (!repair) return [...messages, ["user", join(user, instructionFor(format, showSchema))]];
  const complaint = join(repair.complaint, instructionFor(format, true));
  return [...messages, ["user", user], ["assistant", repair.reply], ["user", complaint]];
}

/**
 * The conversation for a provider that caches by message: the stable material is a message of its own, and its text
 * takes the fields of `breakpoint`. Other servers get `toMessages`, since many templates need roles to alternate.
 */
export function toBlockMessages(
  request: BackendRequest,
  showSchema: boolean,
  breakpoint?: object,
): { role: string; content: string | object[] }[] {
  const { user, stable = 0 } = request;
  const rest = toMessages({ ...request, user: user.slice(stable) }, showSchema);
  const messages: { role: string; content: string | object[] }[] = rest.map(([role, content]) => ({ role, content }));
  const text = user.slice(0, stable).trimEnd();
  const content = breakpoint ? [{ type: "text", text, ...breakpoint }] : text;
  return text ? messages.toSpliced(request.system ? 1 : 0, 0, { role: "user", content }) : messages;
}

function startWith(prefix: string, text: string): string {
  const at = `\n${text}`.indexOf(`\n${prefix.trim()}`);
  return at >= 0 ? text.slice(at) : prefix + text;
}

/** Brings a reply to what the format promises: the bare choice, or text with its prefix and whole lines. */
export function shapeReply(format: Format, reply: BackendReply): BackendReply {
  if (format.kind === "json") return reply;
  const answer = stripThinking(reply.text);
  if (format.kind === "choice") {
    const choice: unknown = Object(findJson(answer)).answer;
    return typeof choice === "string" ? { ...reply, text: choice } : reply;
  }
  if (!answer.trim()) return reply;
  const text = format.prefix ? startWith(format.prefix, answer.trimStart()) : answer;
  if (!format.lines) return { ...reply, text };
  const lines = text.split(/\r?\n/).slice(0, reply.truncated ? -1 : undefined);
  const filled = lines.flatMap((line, index) => (line.trim() ? [index] : [])).slice(0, format.lines);
  const last = filled.at(-1);
  return last === undefined ? reply : { ...reply, text: lines.slice(filled[0], last + 1).join("\n"), truncated: false };
}
