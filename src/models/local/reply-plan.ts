import type { BackendReply, BackendRequest } from "../backend.js";
import { choiceGrammar, jsonGrammar } from "./grammar.js";

type Reply = Pick<BackendReply, "text" | "truncated">;

/** How to generate one format of reply. */
export interface ReplyPlan {
  grammar?: string;
  /** Put in the model's mouth. */
  opening: string;
  /** The most tokens to generate. */
  limit: number;
  /** The whole reply, as soon as what was generated settles it. */
  settled(generated: string): string | undefined;
  /** The reply when the model ended by itself, or was `cut` off at the limit. */
  ended(generated: string, cut: boolean): Reply;
}

export function planReply({ format, outputTokens, maxTokens }: BackendRequest): ReplyPlan {
  const asIs = (text: string, truncated: boolean): Reply => ({ text, truncated });
  if (format.kind === "text") return planText(format, Math.min(outputTokens, maxTokens));
  if (format.kind === "json") {
    const limit = Math.min(2 * outputTokens, maxTokens);
    return { grammar: jsonGrammar(format.schema), opening: "", limit, settled: closedJson, ended: asIs };
  }
  const choices = [...new Set(format.choices)];
  return {
    grammar: choiceGrammar(choices),
    opening: "",
    limit: maxTokens,
    settled(generated) {
      // A token may end inside a character.
      const start = generated.replace(/\uFFFD{1,3}$/, "");
      const open = choices.filter((choice) => choice.startsWith(start));
      return open.length === 1 ? open[0] : undefined;
    },
    ended: asIs,
  };
}

function closedJson(text: string): string | undefined {
  if (!/[}\]]$/.test(text)) return undefined;
  try {
    JSON.parse(text);
    return text;
  } catch {
    return undefined;
  }
}

function planText({ lines, prefix = "" }: { lines?: number; prefix?: string }, limit: number): ReplyPlan {
  // A word's token holds the space before it, so a prompt that ends in a space derails the model.
  const opening = prefix.endsWith(" ") ? prefix.slice(0, -1) : prefix;
  const join = (generated: string): string => prefix + (opening === prefix ? generated : generated.replace(/^ /, ""));
  return {
    opening,
    limit,
    settled(generated) {
      if (!lines) return undefined;
      const whole = join(generated).split("\n").slice(0, -1);
      let seen = 0;
      const last = whole.findIndex((line) => line.trim() !== "" && ++seen === lines);
      return last < 0 ? undefined : whole.slice(0, last + 1).join("\n");
    },
    ended(generated, cut) {
      const text = join(generated);
      if (!cut || !lines) return { text, truncated: cut };
      const kept = withoutUnfinished(text);
      return kept.length > prefix.length ? { text: kept, truncated: false } : { text, truncated: true };
    },
  };
}

/** A stop before a new sentence or at the very end, but not that of a list's number, a decimal or "e.g.". */
const SENTENCE_END =
  /(?<!^\W{0,8}\d{1,3}|\.\p{L})(?:[.!?]["'”’)*]{0,3}(?= \P{Ll}| $)|(?<!\d)[.!?]["'”’)*]{0,3}$|[。！？])/gu;

function withoutUnfinished(text: string): string {
  const lineStart = text.lastIndexOf("\n") + 1;
  const end = [...text.slice(lineStart).matchAll(SENTENCE_END)].at(-1);
  return text.slice(0, lineStart + (end ? end.index + end[0].length : 0)).trimEnd();
}
