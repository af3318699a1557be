import type { Finding, Measure, Subject } from "../../crew/crew.js";
import { wordsOf } from "../../document/plain-text.js";
import { type Section, splitSections } from "../../document/sections.js";
import { newSection } from "../../document/target.js";
import { roleOf } from "./labels.js";
import { readPlan } from "./read-plan.js";
import { type PlannedRequirement, readRequirements, requirementsNamed } from "./read-requirements.js";
import { type Plan, shorten, type Task, taskKey } from "./task.js";

/** `file` is the source that states it, if the plan does not. */
type Stated = PlannedRequirement & { file?: string };

const MOST_PLACED = 30;
const inSources = new WeakMap<object, PlannedRequirement[]>();

/** The share of first-release requirements that a task names by id. Null where no requirement has an id. */
export const planCoverage: Measure = (subject) => {
  const plan = readPlan(subject.sections);
  const own = ownRequirementSections(subject.sections);
  const requirements = requirementsOf(subject, own);
  if (requirements.length === 0) return { value: plan.tasks.length === 0 ? 0 : null };
  const named = namedByTasks(plan, subject.sections, new Set(own.map((section) => section.id)));
  const unmapped = requirements.filter(({ key }) => !named.has(key));
  const newTask = newTasksOf(plan.tasks);
  const findings = unmapped.map(
    ({ id, text, line, file }, index): Finding => ({
      line,
      file,
      message: `Requirement ${id}${file ? ` (${file}:${line})` : ""} has no task: "${shorten(text, 160)}". Name ${id} in the task that delivers it, or add one.`,
      section: (index < MOST_PLACED ? closestTask(plan.tasks, text)?.section : undefined) ?? newTask(text || id),
    }),
  );
  return { value: 100 * (1 - unmapped.length / requirements.length), findings };
};

function ownRequirementSections(sections: readonly Section[]): Section[] {
  const inside = new Set<string | undefined>();
  return sections.filter(
    (section) => (inside.has(section.parent) || roleOf(section.title) === "requirements") && inside.add(section.id),
  );
}

function requirementsOf({ sources }: Subject, own: Section[]): Stated[] {
  const supplied = sources
    .filter((source) => source.kind === "context" || source.kind === "brief")
    .flatMap((source) => {
      const found = inSources.get(source) ?? readRequirements(splitSections(source.text, source.name));
      inSources.set(source, found);
      return found.map((requirement) => ({ ...requirement, file: source.name }));
    });
  const first = new Map<string, Stated>();
  for (const requirement of [...supplied, ...readRequirements(own)]) {
    if (!first.has(requirement.key)) first.set(requirement.key, requirement);
  }
  return [...first.values()];
}

/** Ids in a task, in the text of a phase that has tasks, or on one line with a task's id, as in a coverage table. */
function namedByTasks({ tasks, loose }: Plan, sections: readonly Section[], definitions: Set<string>): Set<string> {
  const named = new Set<string>();
  const add = (text: string): void => {
    // A task for FR-2.1 is work on FR-2.
    for (const key of requirementsNamed(text)) named.add(key).add(key.replace(/\..*/, ""));
  };
  const parents = new Map(sections.map((section) => [section.id, section.parent]));
  const phases = new Set<string | undefined>();
  for (const task of tasks) {
    for (const line of new Set(task.notes.map((note) => note.line))) add(line.text);
    phases.add(task.section).add(parents.get(task.section));
  }
  const keys = new Set(tasks.flatMap((task) => (task.id ? taskKey(task.id) : [])));
  const namesTask = (text: string): boolean =>
    (text.match(/\b(?:Task |T-?)\d[\d.]{0,8}\b|(?<=\| )\d{3}\b/gi) ?? []).some((id) => keys.has(taskKey(id)));
  for (const { id, level, title } of sections) {
    const phase = phases.has(id) && level > 1 && !definitions.has(id) && roleOf(title) !== "tasks";
    for (const { text } of loose.get(id) ?? []) if (phase || namesTask(text)) add(text);
  }
  return named;
}

/** The task that shares at least half of the requirement's longer words. */
function closestTask(tasks: Task[], text: string): Task | undefined {
  const stems = [...new Set(wordsOf(text.slice(0, 300)))]
    .filter((word) => word.length > 3)
    .map((word) => word.slice(0, 5));
  let best: { task?: Task; shared: number } = { shared: Math.max(stems.length / 2, 1) - 0.1 };
  for (const task of tasks.slice(0, 500)) {
    const said = task.notes
      .slice(0, 10)
      .map((note) => note.text.slice(0, 300).toLowerCase())
      .join(" ");
    const shared = stems.filter((stem) => said.includes(stem)).length;
    if (shared > best.shared) best = { task, shared };
  }
  return best.task;
}

/** Where each further task goes: under a heading with the next number, or at the end of the last list. */
function newTasksOf(tasks: Task[]): (title: string) => string {
  const last = tasks.at(-1);
  let number = tasks.reduce((most, task) => Math.max(most, Number.parseInt(taskKey(task.id ?? ""), 10) || 0), 0);
  return (title) => {
    if (last?.form !== "heading") return last?.section ?? newSection("Tasks");
    const id = String(++number).padStart(/\d+/.exec(last.id ?? "")?.[0].length ?? 1, "0");
    return newSection(`Task ${id}: ${shorten(title.replace(/\.$/, ""), 70)}`);
  };
}
