import type { Finding, Measure } from "../../crew/crew.js";
import { withoutMarkers } from "../../document/markers.js";
import { wordsOf } from "../../document/plain-text.js";
import type { Section } from "../../document/sections.js";
import { labelOf, roleOf } from "./labels.js";
import { readPlan } from "./read-plan.js";
import { append, findingsBySection, indentOf, isOpen, type Note, shareOf, shorten, type Task } from "./task.js";

/** A phase's criteria earn this much for each of its tasks, and one criterion reaches so many tasks. */
const SHARED = { credit: 0.75, reach: 4 };
const INLINE = /\b(?:done when:?|acceptance(?: criteria)?:|expected:|verify:) (.{1,1000})/i;
const VAGUE =
  /\b(?:(?:works?|functions?|runs?|behaves?) (?:well|fine|ok)|works\W{0,3}$|is (?:done|complete|implemented)\W{0,3}$|correctly|properly|as expected|as intended|appropriately|smoothly|gracefully|fast|quickly|good|nice|user-friendly|intuitive|robust|reliabl[ey]|acceptable)(?![\w-])/i;
const EMPTY = /^(?:\[[^\]]{0,200}\]|tbd|todo|none|n\/a)?\W{0,9}$/i;

interface Cover {
  task: Task;
  criteria: Note[];
  credit: number;
}

const covers = new WeakMap<readonly Section[], Cover[]>();

/** The share of tasks that have acceptance criteria. */
export const planCriteria: Measure = ({ sections }) => {
  const all = coversOf(sections);
  const bare = all.filter((cover) => cover.credit < SHARED.credit).map((cover) => cover.task);
  return {
    value: shareOf(
      all.map((cover) => cover.credit),
      readPlan(sections),
    ),
    findings: findingsBySection(
      bare,
      (names) => `No acceptance criteria for ${names}. Add "Acceptance criteria:" with a result that can be checked.`,
    ),
  };
};

/** As `planCriteria`, but a criterion such as "works correctly", with no value to check, earns nothing. */
export const planCheckable: Measure = ({ sections }) => {
  const all = coversOf(sections);
  const findings: Finding[] = [];
  const checkable = new Map<Note[], number>();
  for (const criteria of new Set(all.map((cover) => cover.criteria))) {
    const vague = criteria.filter(
      ({ text, line }) => VAGUE.test(text) && !/[\d"“]/.test(text) && !line.text.includes("`"),
    );
    checkable.set(criteria, 1 - vague.length / Math.max(criteria.length, 1));
    for (const { text, line } of vague) {
      const message = `"${shorten(text)}" cannot be checked. Name the input and the expected value or behaviour.`;
      findings.push({ line: line.number, message, quote: line.text });
    }
  }
  return {
    value: shareOf(
      all.map((cover) => cover.credit * (checkable.get(cover.criteria) ?? 0)),
      readPlan(sections),
    ),
    findings,
  };
};

function coversOf(sections: readonly Section[]): Cover[] {
  const known = covers.get(sections);
  if (known) return known;
  const { tasks, loose } = readPlan(sections);
  const parents = new Map(sections.map((section) => [section.id, section.parent]));
  const byScope = new Map<string, Note[]>();
  for (const section of sections) {
    // Criteria under a heading of their own belong to the section above it.
    const scope = roleOf(section.title) === "criteria" ? (section.parent ?? "") : section.id;
    for (const note of criteriaIn(loose.get(section.id) ?? [])) append(byScope, scope, note);
  }
  const sharing = new Map<Note[], Cover[]>();
  const all = tasks.filter(isOpen).map((task): Cover => {
    const own = criteriaIn(task.notes);
    if (own.length > 0) return { task, criteria: own, credit: 1 };
    let scope = task.section;
    while (scope && !byScope.has(scope)) scope = parents.get(scope) ?? "";
    const cover = { task, criteria: byScope.get(scope) ?? [], credit: 0 };
    append(sharing, cover.criteria, cover);
    return cover;
  });
  for (const [criteria, group] of sharing) {
    for (const cover of group)
      cover.credit = SHARED.credit * Math.min(1, (SHARED.reach * criteria.length) / group.length);
  }
  covers.set(sections, all);
  return all;
}

/** What follows a label such as "Acceptance criteria:", on its line or in the list below it. */
function criteriaIn(notes: Note[]): Note[] {
  const criteria: Note[] = [];
  let opener: Note | undefined;
  for (const note of notes) {
    const { line } = note;
    const { label = note.text, value = "" } = (line.heading ? undefined : labelOf(note.text)) ?? {};
    const named = roleOf(label) === "criteria";
    const leaves = opener?.line.kind === "item" && indentOf(line) <= indentOf(opener.line);
    if (leaves || line.heading || line.kind === "row" || (line.kind === "prose" && /^(\*\*|__)|:$/.test(line.text))) {
      opener = undefined;
    }
    const inline = named ? value : INLINE.exec(note.text)?.[1];
    if (named && value === "") opener = note;
    else if (inline) criteria.push({ text: inline, line });
    else if (opener && (line.kind === "item" || criteria.at(-1)?.line.kind !== "item")) criteria.push(note);
  }
  return criteria.filter(({ text }) => {
    const stated = withoutMarkers(text, true).trim();
    return !EMPTY.test(stated.replace(/[^ -~]/g, "x")) && wordsOf(stated).length > 0;
  });
}
