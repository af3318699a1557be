import { jsonrepair } from "jsonrepair";

const OPENING = /^\s*<(think|thinking|reasoning)>/i;
// Some chat templates open the block themselves. Inside a JSON string, neither ending can follow the tag.
const LONE_CLOSING = /<\/think>[ \t]{0,9}(?=\r?\n|\{\s{0,9}")/;

/** Drops the reasoning that precedes an answer. Tags inside the answer stay. */
export function stripThinking(reply: string): string {
  let text = reply;
  for (let open = OPENING.exec(text); open; open = OPENING.exec(text)) {
    const close = new RegExp(`</${open[1]}>`, "i").exec(text);
    text = close ? text.slice(close.index + close[0].length).trimStart() : "";
  }
  const lone = text === reply ? LONE_CLOSING.exec(text) : null;
  if (!lone || text.lastIndexOf("<think>", lone.index) >= 0) return text;
  return text.slice(lone.index + lone[0].length).trimStart();
}

/** The index after the bracket that closes the one at `start`, or -1. */
function endOfValue(text: string, start: number): number {
  let depth = 0;
  let quoted = false;
  for (let at = start; at < text.length; at++) {
    const char = text[at];
    if (char === "\\") at++;
    else if (char === '"') quoted = !quoted;
    else if (quoted) continue;
    else if (char === "{" || char === "[") depth++;
    else if ((char === "}" || char === "]") && --depth === 0) return at + 1;
  }
  return -1;
}

/**
 * The JSON value in a reply that may have fences or prose around it: the last one, since drafts and quoted samples
 * come before an answer. Slips such as a trailing comma are fixed. An unclosed value never is: it gives undefined.
 */
export function findJson(text: string, root: "object" | "array" = "object"): unknown {
  try {
    return JSON.parse(text);
  } catch {
    // Not bare JSON, so look inside.
  }
  const opening = root === "array" ? /\[/g : /\{\s{0,200}(?:["'/]|\w{1,80}:)/g;
  let last: string | undefined;
  for (let match = opening.exec(text); match; match = opening.exec(text)) {
    const end = endOfValue(text, match.index);
    if (end < 0) return undefined;
    last = text.slice(match.index, end);
    opening.lastIndex = end;
  }
  for (const fix of [String, jsonrepair]) {
    try {
      return JSON.parse(fix(last ?? ""));
    } catch {
      // The next way may read it.
    }
  }
  return undefined;
}

/** The text of a message's content, which is a string or a list of parts. Reasoning parts are left out. */
export function contentText(content: unknown): string {
  if (!Array.isArray(content)) return typeof content === "string" ? content : "";
  return content
    .map((part: string | { type?: string; text?: string; thought?: boolean } | null) => {
      if (typeof part === "string") return part;
      return /^(?:output_)?text$/.test(part?.type ?? "text") && !part?.thought ? (part?.text ?? "") : "";
    })
    .join("");
}
