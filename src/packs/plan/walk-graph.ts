import type { Dependency } from "./read-dependencies.js";
import { append, type Task } from "./task.js";

const MOST_CYCLES = 50;

export interface Walk {
  /** In each, a task depends on the next, and the last on the first. */
  cycles: Task[][];
  /** The longest run of tasks that wait for each other, first to last. */
  chain: Task[];
}

/** A depth-first walk with its own stack, since a plan may chain thousands of tasks. */
export function walkGraph(tasks: Task[], edges: Dependency[]): Walk {
  const waitsFor = new Map<Task, Task[]>();
  for (const { from, to } of edges) if (to) append(waitsFor, from, to);
  const done = new Map<Task, { depth: number; previous?: Task }>();
  const open = new Map<Task, number>();
  const cycles: Task[][] = [];
  const stack: { task: Task; pending: Task[] }[] = [];
  const enter = (task: Task): void => {
    open.set(task, stack.length);
    stack.push({ task, pending: [...new Set(waitsFor.get(task))] });
  };
  const deepest = (among: Task[]): Task | undefined =>
    among.reduce<Task | undefined>((best, task) => (depthOf(task) > depthOf(best) ? task : best), undefined);
  const depthOf = (task?: Task): number => (task && done.get(task)?.depth) ?? 0;

  for (const root of tasks) {
    if (!done.has(root)) enter(root);
    for (let top = stack.at(-1); top; top = stack.at(-1)) {
      const next = top.pending.pop();
      if (!next) {
        const previous = deepest(waitsFor.get(top.task) ?? []);
        done.set(top.task, { depth: depthOf(previous) + 1, previous });
        open.delete(top.task);
        stack.pop();
      } else if (open.has(next)) {
        if (cycles.length < MOST_CYCLES) cycles.push(stack.slice(open.get(next)).map((frame) => frame.task));
      } else if (!done.has(next)) enter(next);
    }
  }
  const chain: Task[] = [];
  for (let task = deepest(tasks); task; task = done.get(task)?.previous) chain.push(task);
  return { cycles, chain: chain.reverse() };
}
