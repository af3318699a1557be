import type { Measure } from "../../crew/crew.js";
import { newSection } from "../../document/target.js";
import { readPlan } from "./read-plan.js";

/** How many tasks the plan has. */
export const planTasks: Measure = ({ sections }) => {
  const value = readPlan(sections).tasks.length;
  if (value > 0) return { value };
  const message =
    'No tasks were found. Write each as a heading ("### Task 1: Title") or a checkbox ("- [ ] T001 Title"), with its size, what it depends on and its acceptance criteria.';
  const existing = sections.find((section) => /^tasks$/i.test(section.title));
  return { value, findings: [{ line: existing?.line ?? 1, message, section: existing?.id ?? newSection("Tasks") }] };
};
