import { defineCrew } from "../../src/index.js";
import { runScripted } from "../support/runs.js";

/** A writer that drafts three sections and then appends a sentence, and a critic that confirms every item. */
export const DRAFTING = {
  outline: { title: "Table", outline: ["Purpose", "Props", "States"].map((heading) => ({ heading, notes: "" })) },
  place: { section: "props" },
  write: ({ current, section }) => (current ? `${current} More.` : `This is the first text about ${section}.`),
  review: {},
};

/** The doc crew, with changes, from a brief. */
export function draft(script = {}, changes = {}, options = {}) {
  const crew = defineCrew({ extends: "doc", ...changes });
  return runScripted({ ...DRAFTING, ...script }, { crew, input: undefined, brief: "A table spec.", ...options });
}

export const revise = (feedback) => ({ type: "revise", feedback });

/** A critic that gives these rulings by feedback id, and "no" to the rest. */
export const ruling =
  (given, section = null) =>
  ({ feedback }) => ({ rulings: feedback.map((id) => ({ feedback: id, addressed: given[id] ?? "no", section })) });
