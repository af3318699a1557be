import type { Finding } from "../../crew/crew.js";
import { groupedBy } from "../../document/grouped-by.js";
import type { Line } from "../../document/lines.js";
import { plainText } from "../../document/plain-text.js";
import { isMarkedFinished, statesFinished } from "../../editing/facts/finished.js";

/** A line without its markup, or one cell of a table as "Column: value". */
export interface Note {
  text: string;
  line: Line;
}

export interface Task {
  /** As written, such as `T014` or `2.1`. */
  id?: string;
  title: string;
  form: "heading" | "item" | "row";
  line: Line;
  /** The id of the section that it starts in. */
  section: string;
  /** All that is said about it, from its first line on, and in the overview table. */
  notes: Note[];
  /** For a row: its table's headings. */
  columns?: string[];
}

export interface Plan {
  tasks: Task[];
  /** Each row of a table of tasks, with the task that says more of it, if there is one. */
  rows: { row: Task; task?: Task }[];
  /** What stands outside every task, by section. */
  loose: Map<string, Note[]>;
}

export function noteOf(line: Line): Note {
  return { text: line.heading?.title ?? plainText(line.text), line };
}

/** The form in which ids are compared: `T002`, `Task 2` and `002` are one task. */
export function taskKey(id: string): string {
  return id
    .toLowerCase()
    .replace(/^(?:tasks?|steps?|t)[ #-]{0,2}|^#/, "")
    .replace(/(?<!\d)0{1,8}(?=\d)/g, "");
}

export function nameOf(task: Task): string {
  if (!task.id) return `"${shorten(task.title)}"`;
  return /^\d/.test(task.id) ? `Task ${task.id}` : task.id;
}

export function shorten(text: string, length = 60): string {
  return text.length > length ? `${text.slice(0, length).trimEnd()}…` : text;
}

export function indentOf(line: Line): number {
  return /^[ \t\u00a0]*/.exec(line.raw)?.[0].replaceAll("\t", "    ").length ?? 0;
}

/** A finished task must not be changed, so the measures leave it out. */
export function isOpen({ form, line, notes }: Task): boolean {
  const isMarked = form !== "row" && isMarkedFinished(line.text);
  return !isMarked && !notes.some((note) => statesFinished(note.text) && !/`status:/i.test(note.line.text));
}

/** The open tasks' mean credit as 0-100. A plan without tasks earns nothing, and a finished one all. */
export function shareOf(credits: number[], { tasks }: Plan): number {
  if (credits.length === 0) return tasks.length === 0 ? 0 : 100;
  return (100 * credits.reduce((sum, credit) => sum + credit, 0)) / credits.length;
}

/** One finding a section, so that a phase of twenty tasks does not give twenty. */
export function findingsBySection(tasks: Task[], message: (names: string) => string): Finding[] {
  return [...groupedBy(tasks, ({ section }) => section).values()].map((group) => ({
    line: group[0]?.line.number ?? 1,
    message: message(namesOf(group)),
  }));
}

export function namesOf(tasks: Task[], separator = ", "): string {
  const names = tasks.slice(0, 8).map(nameOf).join(separator);
  return tasks.length > 8 ? `${names} and ${tasks.length - 8} more` : names;
}

export function append<K, V>(groups: Map<K, V[]>, key: K, value: V): void {
  const group = groups.get(key);
  if (group) group.push(value);
  else groups.set(key, [value]);
}
