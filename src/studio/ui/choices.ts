import { useEffect, useState } from "preact/hooks";
import type { Choices as Chosen } from "../../editing/decided-text.js";
import type { Preview } from "../../report/preview.js";
import type { DraftSection } from "../views.js";
import { ask } from "./api.js";
import { useUnsent } from "./unsent.js";

/** What a person has decided so far. `rejected` and `comments` are by section, `answers` and `wording` by question. */
export interface Choices {
  rejected: Record<string, boolean>;
  answers: Record<string, string>;
  wording: Record<string, string>;
  comments: Record<string, string>;
}

/** The key of the comment on the whole document. */
export const WHOLE = "";
const TYPING_MS = 150;

export type Choose = <Kind extends keyof Choices>(kind: Kind, id: string, value: Choices[Kind][string]) => void;

/** Choices belong to one pause of one run. */
export function useChoices(key: string): [Choices | undefined, Choose] {
  const [choices, update] = useUnsent<Choices>(key, { rejected: {}, answers: {}, wording: {}, comments: {} });
  return [choices, (kind, id, value) => update((old) => ({ ...old, [kind]: { ...old[kind], [id]: value } }))];
}

/** The text that approving would give, from the code that will make it. */
export function usePreview(runId: string, decision: Chosen): Preview | undefined {
  const [preview, setPreview] = useState<Preview>();
  const { feedback: _, ...textual } = decision;
  useEffect(() => {
    let wanted = true;
    const timer = setTimeout(async () => {
      const reply = await ask(`/runs/${runId}/preview`, textual);
      if (wanted) setPreview(typeof reply === "string" ? JSON.parse(reply) : undefined);
    }, TYPING_MS);
    return () => {
      wanted = false;
      clearTimeout(timer);
    };
  }, [runId, JSON.stringify(textual)]);
  return preview;
}

/** A section's own entry: one named "constructor" must not find the prototype's. */
export function own<T>(record: Record<string, T>, id: string): T | undefined {
  return Object.hasOwn(record, id) ? record[id] : undefined;
}

export function filled(texts: Record<string, string>): [string, string][] {
  return Object.entries(texts).filter(([, text]) => text.trim());
}

export function decisionOf(type: "approve" | "revise", choices: Choices, sections: DraftSection[]): Chosen {
  const rejected = sections.filter(({ id }) => own(choices.rejected, id));
  return {
    type,
    undo: rejected.flatMap(({ changed }) => changed?.undo ?? []),
    answers: Object.fromEntries(filled(choices.answers)),
    wording: Object.fromEntries(filled(choices.wording)),
    feedback: filled(choices.comments).map(([section, text]) => ({ text, section: section || undefined })),
  };
}
