import { readLines } from "../document/lines.js";
import { withoutMarkers } from "../document/markers.js";
import { comparable, wordsOf } from "../document/plain-text.js";
import type { Target } from "../document/target.js";
import { isCodeFile, isFrontMatter } from "../document/target.js";
import { reopenedTasks } from "./facts/finished.js";
import { keptIn, lostColumns } from "./facts/kept.js";
import { authorsFacts, type Fact, factsOf, vouchedBy, withoutPlaceholders } from "./facts.js";

export interface ProposedEdit {
  target: Target;
  before: string;
  after: string;
  /** The headings that a model made up to go with it. */
  headings?: string;
  /** It holds only a template's guidance, so nothing in it is the author's. */
  isEmpty?: boolean;
  /** True when a person gave feedback on the section; else the passages that a reviewer or measure asked to remove. */
  mayRemove: true | string[];
}

export interface GuardRules {
  /** Whether any source, and whether the author's own text, holds the fact with this key. */
  isKnown(key: string): boolean;
  isAuthors(key: string): boolean;
  invented: "refuse" | "flag";
}

export interface Verdict {
  /** Why the edit is refused; empty when it is let in. */
  reasons: string[];
  removed: string[];
  flagged: string[];
}

/** A note about the text itself. "Pricing for other plans is unchanged" is a statement, and is let in. */
export const ELISION =
  /(?:\b(?:rest|remainder|remaining|other) (?:of (?:the|this) )?(?:section|document|text|content)s?\b[^.\n]{0,40}|(?:^\W{0,6}|[[(])(?:the )?(?:rest|remainder|everything else) (?:is |left )?|[[(](?:remaining|other) \w+ )\b(?:unchanged|omitted|as before|(?:stays?|remains?) the same)|[[(<](?:\.{3}|…)? ?(?:unchanged|same as (?:above|before)|existing (?:content|text)|content continues|truncated)|^[ \t]*\[(?:\.{3}|…)\][ \t]*$/im;
export const CHATTER =
  /^(?:sure|certainly|of course|okay)[,!]|^here(?: is|'s| are) (?:the|your|an?|my) (?:\w+ )?(?:revised|updated|rewritten|improved|new|draft)\b|<\/?(?:think|thinking|reasoning|document|section)>|\bas an ai(?: language model| assistant)?,|^let me know if|^i hope this helps|^i(?: have|'ve) (?:revised|updated|rewritten)/im;
export const FACT_NAMES = {
  figure: "figure",
  link: "link",
  name: "name",
  row: "table row",
  code: "code block",
  tick: "ticked task",
};
/** Below this many words, halving a section is ordinary editing. */
export const SHORT_SECTION = 16;
const MOST_SEARCH = 1e9;
const vouched = new WeakMap<ProposedEdit, { before: Set<string>; after: Set<string> }>();

/** Judges edits made together. Text may move between them, but only into an edit that is itself let in. */
export function guardEdits(edits: readonly ProposedEdit[], rules: GuardRules): Verdict[] {
  let admitted = edits;
  const verdicts = new Map<ProposedEdit, Verdict>();
  for (;;) {
    for (const edit of admitted) {
      const others = admitted.filter((other) => other !== edit);
      verdicts.set(edit, checkEdit(edit, others, rules));
    }
    const passing = admitted.filter((edit) => verdicts.get(edit)?.reasons.length === 0);
    if (passing.length === admitted.length) return edits.flatMap((edit) => verdicts.get(edit) ?? []);
    admitted = passing;
  }
}

/** The figures and links in a text that no source holds. */
export function inventedIn(text: string, isKnown: (key: string) => boolean): Fact[] {
  return factsOf(text).filter(
    ({ kind, key, orKey }) => (kind === "figure" || kind === "link") && !isKnown(key) && !(orKey && isKnown(orKey)),
  );
}

/** Tasks that `after` shows as done, and `before` does not. An example in a first draft is none. */
export function newlyTicked(before: string, after: string): Fact[] {
  if (!/\[x\]/i.test(after) || !before.includes("[ ]")) return [];
  const wasTicked = keptIn(before, after);
  return factsOf(after).filter((fact) => fact.kind === "tick" && !wasTicked(fact));
}

/** A reason for each finished task that `after` no longer shows as finished, unless a passage that may go covers its mark. */
export function reopenedFaults(before: string, after: string, quotes: true | readonly string[]): string[] {
  return reopenedTasks(before, after)
    .filter(({ mark }) => !isQuoted(mark, quotes))
    .map(
      ({ text, mark }) => `The author marked “${(text || mark).slice(0, 80)}” as finished. Keep it so, with its mark.`,
    );
}

/** Whether one of the passages that may go names this. */
export function isQuoted(text: string, quotes: true | readonly string[]): boolean {
  return quotes === true || quotes.some((quote) => ` ${comparable(quote)} `.includes(` ${comparable(text)} `));
}

/** For a heading, which can be neither refused nor marked. */
export function withoutInvented(heading: string, isKnown: (key: string) => boolean): string {
  const cut = inventedIn(heading, isKnown).reduce((rest, fact) => rest.replace(fact.text, ""), heading);
  return cut.replace(/ {2,}/g, " ").trim();
}

function keysOf(edit: ProposedEdit): { before: Set<string>; after: Set<string> } {
  const keys = vouched.get(edit) ?? { before: vouchedBy(edit.before), after: vouchedBy(edit.after) };
  vouched.set(edit, keys);
  return keys;
}

function checkEdit(edit: ProposedEdit, others: readonly ProposedEdit[], rules: GuardRules): Verdict {
  const reasons = faultsOfForm(edit);
  if (shrinks(edit, others)) reasons.push("It cuts the section by more than half. Keep what the author wrote.");
  if (isCodeFile(edit.target)) return { reasons, removed: [], flagged: [] };

  const missing = missingFacts(edit, others, rules);
  const permitted = edit.mayRemove === true ? undefined : removable(edit.before, edit.mayRemove);
  const lost = missing.filter((fact) => permitted && !permitted.has(fact.key));
  if (lost.length > 0) reasons.push(`It drops the author's ${list(lost)}. Keep each exactly as written.`);

  if (permitted && !edit.isEmpty) {
    const after = [edit, ...others].map((each) => each.after).join("\n\n");
    const columns = lostColumns(withoutPlaceholders(edit.before), after).filter(
      ({ heading }) => !isQuoted(heading, edit.mayRemove),
    );
    for (const { heading } of columns) reasons.push(`It drops the table's column “${heading}”. Keep it.`);
    reasons.push(...reopenedFaults(edit.before, after, edit.mayRemove));
  }
  const ticked = newlyTicked(edit.before, edit.after);
  if (permitted && ticked.length > 0) reasons.push(`It ticks a task that the author had not: “${ticked[0]?.text}”.`);

  const isKnown = (key: string): boolean => rules.isKnown(key) || keysOf(edit).before.has(key);
  const invented = [edit.headings ?? "", edit.after].flatMap((text) => inventedIn(text, isKnown));
  if (invented.length > 0 && rules.invented === "refuse") {
    reasons.push(`No source holds the ${list(invented)}. Leave it out, or use [proposed: …] or [open question: …].`);
  }
  return { reasons, removed: textsOf(missing), flagged: textsOf(invented) };
}

function faultsOfForm({ before, after, target }: ProposedEdit): string[] {
  const brings = (pattern: RegExp): boolean => pattern.test(after) && !pattern.test(before);
  const breaks = (text: string): boolean => readLines(`${text}\n\n# end`).at(-1)?.kind !== "heading";
  const faults: [boolean, string][] = [
    [brings(ELISION), "It leaves text out with a note such as “rest unchanged”. Write the whole section."],
    [brings(CHATTER), "It holds chatter or reasoning. Write only the section's text."],
    [!isCodeFile(target) && breaks(after) && !breaks(before), "It leaves a code block or a comment open."],
    [
      isFrontMatter(target) && readLines(after).some((line) => line.kind !== "front"),
      "Front matter must be YAML between two lines of three hyphens.",
    ],
  ];
  return faults.filter(([holds]) => holds).map(([, reason]) => reason);
}

function missingFacts(edit: ProposedEdit, others: readonly ProposedEdit[], rules: GuardRules): Fact[] {
  if (edit.isEmpty) return [];
  const isKept = keptIn(edit.after, edit.before);
  const moved = (key: string): boolean =>
    others.some((other) => keysOf(other).after.has(key) && !keysOf(other).before.has(key));
  return authorsFacts(edit.before).filter((fact) => !isKept(fact) && rules.isAuthors(fact.key) && !moved(fact.key));
}

/** The facts inside the quoted passages, and the rows that they name. */
function removable(before: string, quotes: string[]): Set<string> {
  const found = quotes.filter((quote) => comparable(quote) && comparable(before).includes(comparable(quote)));
  const blocks = factsOf(before).filter(
    ({ kind, text }) =>
      ["row", "code", "tick"].includes(kind) && found.some((quote) => comparable(quote).includes(comparable(text))),
  );
  return new Set([...found.flatMap((quote) => [...vouchedBy(quote)]), ...blocks.map((fact) => fact.key)]);
}

function shrinks(edit: ProposedEdit, others: readonly ProposedEdit[]): boolean {
  const stated = withoutMarkers(edit.after);
  if (edit.isEmpty || edit.mayRemove === true || (stated.length > edit.before.length * 0.9 && !stated.includes("<!--")))
    return false;
  const elsewhere = [...edit.mayRemove, ...others.map((other) => other.after)];
  const [whole, excused] = [
    new Set(elsewhere.flatMap((text) => text.split("\n")).map(comparable)),
    elsewhere.map(comparable),
  ];
  // Searching long texts for each line of a long section would take minutes; there, only whole lines count as moved.
  const searched = edit.before.length * excused.join("").length < MOST_SEARCH ? excused : [];
  const quotes = edit.mayRemove.map(comparable).filter(Boolean);
  const owed = withoutPlaceholders(edit.before)
    .split("\n")
    .map(comparable)
    .filter((line) => !whole.has(line) && !searched.some((text) => text.includes(line)))
    .map((line) => quotes.reduce((rest, quote) => rest.replace(quote, ""), line));
  const words = wordsOf(owed.join(" ")).length;
  const left = wordsOf(stated.replace(/<!--.*?-->/gs, "")).length;
  return words >= (edit.after.trim() && left === wordsOf(stated).length ? SHORT_SECTION : 4) && left * 2 < words;
}

function textsOf(facts: Fact[]): string[] {
  return [...new Set(facts.map((fact) => fact.text))];
}

function list(facts: Fact[]): string {
  return [...new Set(facts.map((fact) => `${FACT_NAMES[fact.kind]} “${fact.text.slice(0, 80)}”`))]
    .slice(0, 8)
    .join(", ");
}
