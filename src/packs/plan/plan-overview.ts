import type { Finding, Measure } from "../../crew/crew.js";
import { withoutMarkers } from "../../document/markers.js";
import { comparable, wordsOf } from "../../document/plain-text.js";
import type { Section } from "../../document/sections.js";
import { fieldIn } from "./labels.js";
import { SIZE_FIELD } from "./plan-sizes.js";
import { type Dependency, readDependencies } from "./read-dependencies.js";
import { readPlan } from "./read-plan.js";
import { type Note, nameOf, type Plan, shorten, type Task } from "./task.js";

const SIZE_NAME = /^(?:(x{0,2}[sl]|m)\b|(s)mall|(m)edium|(l)arge)/i;
const DEPENDS = /^(?:depends(?: on)?|dependenc(?:y|ies)|deps|blocked by):/i;
const TITLE_COLUMN = /^(?:(?:task )?(?:title|name|description)|task|what|summary|deliverable)$/i;
const FILLER = /^(?:an?|and|at|by|for|from|in|of|on|or|the|to|with)$/;

/** In how many ways the overview table disagrees with the tasks: a title, a size, a dependency, a missing row or a spare one. */
export const planOverview: Measure = ({ sections }) => {
  const plan = readPlan(sections);
  const { rows, isWhole } = overviewOf(plan, sections);
  const last = rows.at(-1)?.row;
  if (!last) return { value: 0 };
  const { edges } = readDependencies(plan);
  const listed = new Set(rows.map(({ task }) => task));
  const covers = (task: Task): boolean => [...listed].some((each) => each?.id && task.id?.startsWith(`${each.id}.`));
  const findings = rows.flatMap(({ row, task }) =>
    (task
      ? [...titleFaults(row, task, plan), ...differences(row, task, edges)]
      : [`The overview lists ${nameOf(row)}, which is not among the tasks.`]
    ).map((message): Finding => ({ line: row.line.number, message, remove: [row.line.text] })),
  );
  for (const task of plan.tasks.filter((each) => isWhole && each.form !== "row" && !listed.has(each) && !covers(each)))
    findings.push({ line: last.line.number, message: `The overview has no row for ${nameOf(task)}. Add one.` });
  return { value: findings.length, findings };
};

/**
 * The rows that give a size or a dependency. They stand for the whole plan if they list half of the tasks that are
 * written out, or are headed as its overview. Fewer may be a selection, or number something else, such as phases.
 */
function overviewOf({ rows, tasks }: Plan, sections: readonly Section[]): { rows: Plan["rows"]; isWhole: boolean } {
  const described = rows.filter(({ row }) => row.notes.some(({ text }) => SIZE_FIELD.test(text) || DEPENDS.test(text)));
  const matched = new Set(described.flatMap(({ task }) => task ?? [])).size;
  if (matched > 0 && matched * 2 >= tasks.filter(({ form }) => form !== "row").length)
    return { rows: described, isWhole: true };
  const few = described.filter(
    ({ row, task }) => task && /\btask\b|^\W*t-?\d/i.test(`${row.line.text} ${row.columns?.[0]} ${row.columns?.[1]}`),
  );
  const isHeaded = ({ id, title }: Section): boolean =>
    /^\W*(?:(?:task|plan) )?(?:overview|summary)$/i.test(title) && few.some(({ row }) => row.section === id);
  return { rows: few, isWhole: sections.some(isHeaded) };
}

/** A row may put its task in other words, so it is at fault only if it has another task's title, or no word of its own task's. */
function titleFaults(row: Task, task: Task, { tasks }: Plan): string[] {
  const isTitled =
    TITLE_COLUMN.test(row.columns?.[1] ?? "") || row.line.text.split("|").find(Boolean)?.includes(row.title);
  const stems = stemsOf(row.title);
  const shares = (text: string): boolean => stemsOf(text).some((stem) => stems.includes(stem));
  if (!isTitled || stems.length === 0 || !task.title || shares(task.title)) return [];
  const isAnothers = tasks.some(({ title }) => comparable(title) === comparable(row.title));
  if (!isAnothers && task.notes.some(({ text, line }) => line.kind !== "row" && shares(text))) return [];
  return [`The overview calls ${nameOf(task)} "${shorten(row.title)}", and the task is "${shorten(task.title)}".`];
}

function stemsOf(text: string): string[] {
  return wordsOf(text).flatMap((word) => (FILLER.test(word) ? [] : word.replace(/s$/, "").slice(0, 4)));
}

/** Only what both state is compared. */
function differences(row: Task, task: Task, edges: readonly Dependency[]): string[] {
  const own = task.notes.filter(({ line }) => line.kind !== "row");
  const messages: string[] = [];
  const [listed, stated] = [sizeIn(row.notes), sizeIn(own)];
  if (listed && stated && listed !== stated)
    messages.push(`The overview gives ${nameOf(task)} the size ${listed}, and the task says ${stated}.`);

  const needs = (isMeant: (edge: Dependency) => boolean): string => {
    const names = edges.filter((edge) => edge.from === task && isMeant(edge));
    return [...new Set(names.map(({ to, name }) => (to ? nameOf(to) : name)))].sort().join(", ") || "nothing";
  };
  const [inRow, inTask] = [needs(({ line }) => line === row.line), needs(({ line }) => line.kind !== "row")];
  const says = inTask !== "nothing" || own.some(({ text }) => DEPENDS.test(text));
  if (says && row.notes.some(({ text }) => DEPENDS.test(text)) && inRow !== inTask)
    messages.push(`The overview has ${nameOf(task)} depend on ${inRow}, and the task says ${inTask}.`);
  return messages;
}

function sizeIn(notes: readonly Note[]): string | undefined {
  const [value = ""] = notes.flatMap(({ text }) => fieldIn(withoutMarkers(text, true), SIZE_FIELD) ?? []);
  return SIZE_NAME.exec(value)?.slice(1).find(Boolean)?.toUpperCase();
}
