import type { Finding, Measure } from "../../crew/crew.js";
import { withoutMarkers } from "../../document/markers.js";
import { fieldIn } from "./labels.js";
import { type Dependency, readDependencies } from "./read-dependencies.js";
import { readPlan } from "./read-plan.js";
import { type Note, nameOf, type Plan, type Task } from "./task.js";

const SIZE = /\b(?:complexity|size):/i;
const SIZE_NAME = /^(?:(x{0,2}[sl]|m)\b|(s)mall|(m)edium|(l)arge)/i;
const DEPENDS = /^(?:depends(?: on)?|dependenc(?:y|ies)|blocked by):/i;

/** In how many ways the overview table disagrees with the tasks: a size, a dependency, a missing row or a spare one. */
export const planOverview: Measure = ({ sections }) => {
  const plan = readPlan(sections);
  const rows = overviewOf(plan);
  const last = rows.at(-1)?.row;
  if (!last) return { value: 0 };
  const { edges } = readDependencies(plan);
  const listed = new Set(rows.map(({ task }) => task));
  const covers = (task: Task): boolean => [...listed].some((each) => each?.id && task.id?.startsWith(`${each.id}.`));
  const findings = rows.flatMap(({ row, task }) =>
    (task ? differences(row, task, edges) : [`The overview lists ${nameOf(row)}, which is not among the tasks.`]).map(
      (message): Finding => ({ line: row.line.number, message, remove: [row.line.text] }),
    ),
  );
  for (const task of plan.tasks.filter((each) => each.form !== "row" && !listed.has(each) && !covers(each)))
    findings.push({ line: last.line.number, message: `The overview has no row for ${nameOf(task)}. Add one.` });
  return { value: findings.length, findings };
};

/** The rows of the tables that, between them, list at least half of the tasks that are written out. */
function overviewOf({ rows, tasks }: Plan): Plan["rows"] {
  const described = rows.filter(({ row }) => row.notes.some(({ text }) => SIZE.test(text) || DEPENDS.test(text)));
  const matched = new Set(described.flatMap(({ task }) => task ?? [])).size;
  return matched > 0 && matched * 2 >= tasks.filter(({ form }) => form !== "row").length ? described : [];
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
  const [value = ""] = notes.flatMap(({ text }) => fieldIn(withoutMarkers(text, true), SIZE) ?? []);
  return SIZE_NAME.exec(value)?.slice(1).find(Boolean)?.toUpperCase();
}
