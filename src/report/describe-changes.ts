import { chooseModel } from "../models/choose-model.js";
import type { Journal, ModelOptions } from "../models/types.js";
import { diffDeadline, hunks, markLines } from "./diff-lines.js";
import type { SectionChange } from "./section-changes.js";

export interface DescribeOptions extends ModelOptions {
  signal?: AbortSignal;
}

/** By change: its description, or nothing where it is only counted, with a note that says why. */
export interface Descriptions {
  words: (string | undefined)[];
  note?: string;
}

const COUNTED = "Some changes have no recorded description, so only their lines are counted.";
const MOST_CHANGES = 40;
const MOST_CHARACTERS = 12_000;

/** Reading a run changes nothing in it, so these calls are not journaled. */
const NO_JOURNAL: Journal = { find: async () => undefined, record: async () => undefined };

/** A sentence for each change from the configured model. The built-in one is used only when it is named. */
export async function describeChanges(changes: SectionChange[], options: DescribeOptions): Promise<Descriptions> {
  const choice = chooseModel(options);
  const { model, baseUrl, apiKey } = choice;
  if (!model && !baseUrl && !apiKey) return { words: [], note: `${COUNTED} Name a model to have them put in words.` };

  const [{ readFile }, { default: pLimit }, { createCaller }, { ModelError }, { openBackend }, { NO_USAGE }] =
    await Promise.all([
      import("node:fs/promises"),
      import("p-limit"),
      import("../models/caller.js"),
      import("../models/model-error.js"),
      import("../models/open-backend.js"),
      import("../models/usage.js"),
    ]);
  const system = await readFile(new URL("../../prompts/tasks/describe-change.md", import.meta.url), "utf8");
  const stop = new AbortController();
  const signal = AbortSignal.any([stop.signal, ...(options.signal ? [options.signal] : [])]);
  const limits = { limit: pLimit(4), attempts: 2, retryDelayMs: 1000, callTimeoutMs: 120_000 };
  const caller = createCaller({ ...limits, journal: NO_JOURNAL, spent: NO_USAGE, signal });
  const deadline = diffDeadline();
  try {
    const backend = await openBackend(choice, { signal, onNotice: () => undefined });
    const describe = async ({ section, title, kind, before, after }: SectionChange): Promise<string | undefined> => {
      const diff = hunks(markLines(before, after, deadline));
      if (diff.length > MOST_CHARACTERS) return undefined;
      const parts = [`The section "${title}" was ${kind}.`, `<diff>\n${diff}</diff>`];
      const request = { agent: "diff", task: "describe", section, system, parts, outputTokens: 120 };
      return (await caller.call<string>(backend, { ...request, reply: { kind: "text", lines: 1 } }, 0)).trim();
    };
    const words = await Promise.all(changes.slice(0, MOST_CHANGES).map(describe));
    const whole = words.filter(Boolean).length === changes.length;
    return { words, note: whole ? undefined : `${COUNTED} They are too many or too large to send to a model.` };
  } catch (error) {
    stop.abort();
    if (error instanceof ModelError) return { words: [], note: `${COUNTED} ${error.message}` };
    throw error;
  }
}
