import type { Line } from "../../document/lines.js";
import { plainText } from "../../document/plain-text.js";
import type { Section } from "../../document/sections.js";
import { labelOf, type Role, roleOf } from "./labels.js";
import { append, indentOf, type Note, noteOf, type Plan, type Task, taskKey } from "./task.js";

const NUMBER = String.raw`\d{1,5}(?:\.\d{1,3}){0,3}[a-z]?`;
const TASK_ID = new RegExp(
  String.raw`^[^\p{L}\p{N}]{0,4}(?:Task[ #-]{0,2}(${NUMBER})|(T-?${NUMBER}))\b\]?[ :.)–—-]*`,
  "iu",
);
const STEP_ID = new RegExp(String.raw`^[^\p{L}\p{N}]{0,4}Step (${NUMBER})\b[ :.)–—-]*`, "iu");
const ROW_ID = new RegExp(`^#?(${NUMBER})(?:$|[:.)] )`);
const NUMBERED_BOX = /^(\d{1,3}(?:\.\d{1,3}){1,3})\.? |^(\d{1,3})[.)] /;
const CHECKBOX = /^(?:[-*+•]|\d{1,3}[.)]) +\[[ xX~-]\]/;
const PHASE = /^\W{0,4}(phase|milestone|stage|sprint|week|wave)\b/i;

const plans = new WeakMap<readonly Section[], Plan>();

/** Reads the tasks. Only where there are none otherwise do "Step N" headings, and plain lists under phases, count. */
export function readPlan(sections: readonly Section[]): Plan {
  let plan = plans.get(sections);
  if (!plan) {
    plan = read(sections, false);
    if (plan.tasks.length === 0) plan = read(sections, true);
    plans.set(sections, plan);
  }
  return plan;
}

function read(sections: readonly Section[], lenient: boolean): Plan {
  const plan: Plan = { tasks: [], rows: [], loose: new Map() };
  const idOf = (title: string): RegExpExecArray | null => TASK_ID.exec(title) ?? (lenient ? STEP_ID.exec(title) : null);
  const headed = sections.some((section) => idOf(section.title));
  const owners = new Map<string | undefined, Task>();
  const roles = new Map<string | undefined, Role | undefined>();
  for (const section of sections) {
    const heading = headingOf(section);
    const id = idOf(section.title);
    const owner = id ? taskOf(id, noteOf(heading), "heading", section) : owners.get(section.parent);
    if (owner) {
      owners.set(section.id, owner);
      if (id) plan.tasks.push(owner);
      else owner.notes.push(noteOf(heading));
      for (const line of section.lines) if (isText(line)) owner.notes.push(noteOf(line));
      continue;
    }
    const phase = lenient && PHASE.test(section.title) ? "tasks" : undefined;
    roles.set(section.id, roleOf(section.title) ?? phase ?? roles.get(section.parent));
    append(plan.loose, section.id, noteOf(heading));
    readList(section, roles.get(section.id), headed, plan);
  }
  return { ...plan, ...mergeRows(plan.tasks) };
}

/** Where tasks are headings, an item elsewhere is a task only if it has an id such as T001. */
function readList(section: Section, sectionRole: Role | undefined, headed: boolean, plan: Plan): void {
  let role = sectionRole;
  let current: Task | undefined;
  let columns: string[] | undefined;
  for (const [index, line] of section.lines.entries()) {
    if (line.kind !== "row" && line.kind !== "rule") columns = undefined;
    if (!isText(line)) continue;
    const note = noteOf(line);
    const wraps = line.kind === "prose" && section.lines[index - 1]?.kind !== "blank" && !isBoldLabel(line);
    const inside = current !== undefined && (indentOf(line) > indentOf(current.line) || wraps);
    let task: Task | undefined;
    if (line.kind === "item") task = itemTask(note, section, role, { inside, headed });
    else if (line.kind === "row" && columns) task = rowTask(line, columns, section);
    else if (line.kind === "row") columns = cellsOf(line);

    if (task) plan.tasks.push(task);
    else if (inside) current?.notes.push(note);
    else append(plan.loose, section.id, note);
    if (task || !inside) current = task?.form === "item" ? task : undefined;
    if (line.kind === "prose" && !inside) role = roleAfter(note, role, sectionRole);
  }
}

function roleAfter(note: Note, role: Role | undefined, sectionRole: Role | undefined): Role | undefined {
  const { label = note.text, value = "" } = labelOf(note.text) ?? {};
  if (value !== "") return isBoldLabel(note.line) ? sectionRole : role;
  return roleOf(label) ?? (isBoldLabel(note.line) ? sectionRole : role);
}

function itemTask(
  note: Note,
  section: Section,
  role: Role | undefined,
  { inside, headed }: { inside: boolean; headed: boolean },
): Task | undefined {
  const box = CHECKBOX.test(note.line.text);
  const id = TASK_ID.exec(note.text);
  // "Validation" may head a list of criteria, or a phase of tasks such as T031.
  if (role !== undefined && role !== "tasks" && !(box && id?.[2])) return undefined;
  const defines = id && (box || (!headed && !inside && /[:–—]/.test(id[0]) && !/depend/i.test(section.title)));
  if (defines) return taskOf(id, note, "item", section);
  if (headed) return undefined;
  const numbered = box ? NUMBERED_BOX.exec(note.text) : null;
  if (numbered && (numbered[1] || !inside)) return taskOf(numbered, note, "item", section);
  if (inside || !(box || role === "tasks") || !/\p{L}/u.test(note.text)) return undefined;
  const task = taskOf(id, note, "item", section);
  return { ...task, id: task.id ?? /^\d{1,3}/.exec(note.line.text)?.[0] };
}

function rowTask(line: Line, columns: string[], section: Section): Task | undefined {
  if (!/^(id|#|no\.?|task(?: id| #)?)$/i.test(columns[0] ?? "") || columns.length > 30) return undefined;
  const names = columns.join("|");
  if (
    !(
      /\btask\b|complexity|\bsize\b|depend/i.test(names) ||
      (/effort|estimate/i.test(names) && TASK_ID.test(cellsOf(line)[0] ?? ""))
    ) ||
    /^(requirements|aside)$/.test(roleOf(section.title) ?? "")
  ) {
    return undefined;
  }
  const cells = cellsOf(line);
  const [first = "", second = ""] = cells;
  const id = TASK_ID.exec(first) ?? ROW_ID.exec(first);
  if (!id && !(/^task$/i.test(columns[0] ?? "") && first !== "")) return undefined;
  const title = first.slice(id?.[0].length) || second;
  const fields = columns.slice(1).map((column, index) => ({ text: `${column}: ${cells[index + 1] ?? ""}`, line }));
  const isTitle = ({ text }: Note): boolean =>
    text.endsWith(`: ${title}`) && !/^(size|complexity|estimate|effort|dep)/i.test(text);
  const notes = [{ text: title, line }, ...fields.filter((field) => !isTitle(field))];
  return { id: id?.[1] ?? id?.[2], title, form: "row", line, section: section.id, notes, columns };
}

/** An overview's row adds to the task that it lists, and is a task itself only if the plan says no more of it. */
function mergeRows(tasks: Task[]): Pick<Plan, "tasks" | "rows"> {
  const rows: Plan["rows"] = [];
  const known = new Map<string, Task>();
  const keyOf = (task: Task): string => (task.id ? taskKey(task.id) : task.title.toLowerCase());
  for (const task of tasks) if (task.form !== "row") known.set(keyOf(task), task).set(task.title.toLowerCase(), task);
  const merged = tasks.filter((task) => {
    if (task.form !== "row") return true;
    const detailed = known.get(keyOf(task));
    if (detailed) detailed.notes.push(...task.notes.slice(1));
    else known.set(keyOf(task), task);
    rows.push({ row: task, task: detailed?.form === "row" ? undefined : detailed });
    return !detailed;
  });
  return { tasks: merged, rows };
}

function taskOf(id: RegExpExecArray | null, note: Note, form: Task["form"], section: Section): Task {
  const title = note.text.slice(id?.[0].length).replace(/^(?:\[(?:P|US\d{1,3})\] ?){1,5}/, "");
  return { id: id?.[1] ?? id?.[2], title, form, line: note.line, section: section.id, notes: [note] };
}

function headingOf({ line, heading, title, level }: Section): Line {
  return { number: line, raw: heading, text: heading.trim(), kind: "heading", heading: { level, title } };
}

function cellsOf(line: Line): string[] {
  return line.text
    .replace(/^\||\|$/g, "")
    .split(/(?<!\\)\|/)
    .map((cell) => plainText(cell.trim()));
}

function isText(line: Line): boolean {
  return line.kind === "prose" || line.kind === "item" || line.kind === "row";
}

function isBoldLabel(line: Line): boolean {
  return /^(\*\*|__)[^*_]{2,60}(:\1|\1:|\1$)/.test(line.text);
}
