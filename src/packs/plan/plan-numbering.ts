import type { Finding, Measure } from "../../crew/crew.js";
import { readPlan } from "./read-plan.js";
import { isOpen, nameOf, taskKey } from "./task.js";

const STARTED =
  /^\S+ +\[[xX~-]\]|✅|\((?:done|finished|completed?)\)|^\W*status\W+(?:done|finished|complete|in progress)/i;

/**
 * The share of tasks whose ids rise in reading order. A section may start again at 1, and a task that is finished or
 * under way keeps its id wherever it stands.
 */
export const planNumbering: Measure = ({ sections }) => {
  const plan = readPlan(sections);
  if (plan.tasks.length === 0) return { value: 0 };
  const tasks = plan.tasks
    .filter(isOpen)
    .filter(
      ({ id, line, notes }) =>
        id &&
        !notes.some((note) => (note.line === line || !/\[.\]/.test(note.line.text)) && STARTED.test(note.line.text)),
    );
  if (tasks.length < 2) return { value: null };
  const findings = tasks.flatMap((task, at): Finding[] => {
    const before = tasks[at - 1];
    const [key, earlier] = [taskKey(task.id ?? ""), taskKey(before?.id ?? "")];
    const restarts = /^1(\.1)?$/.test(key) && task.section !== before?.section;
    if (!before || restarts || key.localeCompare(earlier, "en", { numeric: true }) > 0) return [];
    const message = `${nameOf(task)} follows ${nameOf(before)}. Renumber the tasks in order, and update what refers to them.`;
    return [{ line: task.line.number, message }];
  });
  return { value: 100 * (1 - findings.length / tasks.length), findings };
};
