import { readFileSync } from "node:fs";
import { runCrew } from "../../src/index.js";
import { openBackend } from "../../src/models/open-backend.js";
import type { ModelSettings } from "../../src/models/types.js";

export interface Entry {
  text: string;
  /** How it ended. */
  end: string;
  /** Input tokens that were not cached, and output tokens. */
  tokens: [input: number, output: number];
  seconds: number;
}

export interface Setup extends ModelSettings {
  maxIterations?: number;
}

const IMPROVE = readFileSync(new URL("improve.md", import.meta.url), "utf8");

export async function crew(text: string, setup: Setup): Promise<Entry> {
  const result = await runCrew({ ...setup, crew: "pid", input: { text }, store: "memory", unattended: true });
  if (result.status === "failed" || result.exitReason === "no_model") throw new Error(result.message);
  const { inputTokens, cachedTokens, outputTokens } = result.usage;
  const end = result.exitReason ?? result.status;
  return {
    text: result.text,
    end,
    tokens: [inputTokens - cachedTokens, outputTokens],
    seconds: result.elapsedMs / 1000,
  };
}

/** One request, with room for the document twice over, and new sections. */
export async function prompt(text: string, setup: Setup): Promise<Entry> {
  const { signal } = new AbortController();
  const backend = await openBackend(setup, { signal, onNotice: () => {} });
  const outputTokens = Math.ceil(text.length / 2) + 3000;
  const started = performance.now();
  const reply = await backend.complete({
    system: "You help authors improve their documents.",
    user: `<document>\n${text}\n</document>\n\n${IMPROVE}`,
    format: { kind: "text" },
    outputTokens,
    // A hosted model may reason before it writes.
    maxTokens: outputTokens + 16_000,
    signal,
  });
  const { inputTokens = 0, cachedTokens = 0, outputTokens: written = 0 } = reply.usage ?? {};
  return {
    text: reply.text
      .trim()
      .replace(/^```(?:markdown|md)?\n([\s\S]*?)(?:\n```)?$/, "$1")
      .replace(/^<\/?document>\n?/gm, ""),
    end: reply.truncated ? "cut off" : "complete",
    tokens: [inputTokens - cachedTokens, written],
    seconds: (performance.now() - started) / 1000,
  };
}
