import { useState } from "preact/hooks";
import type { Decision } from "../../ledger/types.js";
import type { DraftSection } from "../views.js";

/** What a person has decided so far. `rejected` and `comments` are by section, `answers` by question. */
export interface Choices {
  rejected: Record<string, boolean>;
  answers: Record<string, string>;
  comments: Record<string, string>;
}

/** The key of the comment on the whole document. */
export const WHOLE = "";

export type Choose = <Kind extends keyof Choices>(kind: Kind, id: string, value: Choices[Kind][string]) => void;

/** Choices belong to one pause of one run, and outlast a reload. */
export function useChoices(key: string): [Choices, Choose] {
  const [choices, setChoices] = useState<Choices>(
    () => JSON.parse(sessionStorage.getItem(key) ?? "null") ?? { rejected: {}, answers: {}, comments: {} },
  );
  const choose: Choose = (kind, id, value) =>
    setChoices((old) => {
      const next = { ...old, [kind]: { ...old[kind], [id]: value } };
      sessionStorage.setItem(key, JSON.stringify(next));
      return next;
    });
  return [choices, choose];
}

/** A section's own entry: one named "constructor" must not find the prototype's. */
export function own<T>(record: Record<string, T>, id: string): T | undefined {
  return Object.hasOwn(record, id) ? record[id] : undefined;
}

export function filled(texts: Record<string, string>): [string, string][] {
  return Object.entries(texts).filter(([, text]) => text.trim());
}

export function decisionOf(type: "approve" | "revise", choices: Choices, sections: DraftSection[]): Decision {
  const rejected = sections.filter(({ id }) => own(choices.rejected, id));
  return {
    type,
    undo: rejected.flatMap(({ changed }) => changed?.changes.map(({ id }) => id) ?? []),
    answers: Object.fromEntries(filled(choices.answers)),
    feedback: filled(choices.comments).map(([section, text]) => ({ text, section: section || undefined })),
  };
}
