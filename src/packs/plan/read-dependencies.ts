import type { Line } from "../../document/lines.js";
import { fieldIn } from "./labels.js";
import { append, indentOf, type Note, type Plan, type Task, taskKey } from "./task.js";

export interface Dependency {
  from: Task;
  /** Absent when the plan has no such task. */
  to?: Task;
  /** As written. */
  name: string;
  line: Line;
}

export interface Dependencies {
  edges: Dependency[];
  /** Whether any task says what it waits for, be it nothing. */
  stated: boolean;
}

const NUMBER = String.raw`\d{1,5}(?:\.\d{1,3}){0,3}[a-z]?\b`;
const PREFIX = "(?:tasks?[ #-]{0,2}|steps? |t-?)";
const REFERENCE = new RegExp(`^(${PREFIX}|#)?(${NUMBER})(?:(?:[-–]| to | through | – )${PREFIX}?(${NUMBER}))?`, "i");
const FIELD =
  /(?:^|[|·(;,.] ?| )(?:depends(?: on)?|dependenc(?:y|ies)|deps|blocked by|prerequisites?):|^(?:requires|after):/i;
const PHRASE = new RegExp(String.raw`(?<!not |longer )\b(?:depends on|blocked by|\(after) (?=${PREFIX}\d)`, "gi");
const STATEMENT = new RegExp(`\\b(${PREFIX}${NUMBER}) (?:depends on|is blocked by) (?=${PREFIX}\\d)`, "gi");
const LONGEST_RANGE = 100;

const known = new WeakMap<Plan, Dependencies>();

/** Reads "Depends on" fields and columns, "(depends on T1, T2)" in a task, and "T3 depends on T1" outside one. */
export function readDependencies(plan: Plan): Dependencies {
  const cached = known.get(plan);
  if (cached) return cached;
  const find = finderOf(plan.tasks);
  const edges: Dependency[] = [];
  let stated = false;
  const link = (from: Task, list: string, line: Line): void => {
    stated = true;
    for (const { name, certain } of referencesIn(list)) {
      const to = find(name, from);
      if (to || certain) edges.push({ from, to, name, line });
    }
  };
  for (const task of plan.tasks) {
    stated ||= task.line.text.includes("[P]");
    for (const [index, note] of task.notes.entries()) {
      const field = fieldIn(note.text, FIELD);
      if (field === "") for (const item of listBelow(task.notes, index)) link(task, item.text, item.line);
      if (field !== undefined) link(task, field, note.line);
      else for (const { rest } of matchesIn(task.notes, index, PHRASE)) link(task, rest, note.line);
    }
  }
  for (const notes of plan.loose.values()) {
    for (const [index, note] of notes.entries()) {
      for (const { subject, rest } of matchesIn(notes, index, STATEMENT)) {
        const from = find(subject);
        if (from) link(from, rest, note.line);
      }
    }
  }
  known.set(plan, { edges, stated });
  return { edges, stated };
}

/** By id or title. Where numbering starts again in each phase, the task in the same section wins. */
function finderOf(tasks: Task[]): (name: string, from?: Task) => Task | undefined {
  const byKey = new Map<string, Task[]>();
  const local = new Map<string, Task>();
  for (const task of tasks) {
    if (task.id) local.set(`${task.section} ${taskKey(task.id)}`, task);
    for (const name of [task.id, task.title]) if (name) append(byKey, taskKey(name), task);
  }
  return (name, from) => {
    const near = local.get(`${from?.section} ${taskKey(name)}`);
    const all = byKey.get(taskKey(name)) ?? [];
    if (near && near !== from) return near;
    const earlier = all.length > 1 && all.length < 100 && from;
    return (earlier && all.findLast((task) => task.line.number < from.line.number)) || all[0];
  };
}

/** A part of the list that is not an id ("None", "Postgres 16") counts only if it is a task's title. */
function referencesIn(list: string): { name: string; certain: boolean }[] {
  const sentence = list.replace(/\([^()]{0,200}\)/g, "").split(/\)|\.(?: |$)/)[0] ?? "";
  return sentence.split(/[,;&/+]| and /).flatMap((piece) => {
    const part = piece.replace(/^[ [\]]{0,5}|\]$/g, "").trim();
    const [all = "", prefix = "", first = "", last] = REFERENCE.exec(part) ?? [];
    if (!all || (!prefix && !/^(?:$| ?[:–—]| - | because| for)/.test(part.slice(all.length)))) {
      return [{ name: part, certain: false }];
    }
    const span = /^\d+$/.test(first + last) ? Number(last) - Number(first) : 0;
    const between = Array.from({ length: Math.min(Math.max(span - 1, 0), LONGEST_RANGE) }, (_, step) => ({
      name: String(Number(first) + step + 1),
      certain: false,
    }));
    const named = (id: string): string => (/^t-?$/i.test(prefix) ? prefix + id : `Task ${id}`);
    return [...(last ? [first, last] : [first]).map((id) => ({ name: named(id), certain: true })), ...between];
  });
}

/** Matches that start in this note. They may run on into the lines that wrap it. */
function matchesIn(notes: Note[], index: number, pattern: RegExp): { subject: string; rest: string }[] {
  const own = notes[index]?.text ?? "";
  if (!/depends|blocked|after/i.test(own)) return [];
  let text = own;
  for (const [offset, next] of notes.slice(index + 1, index + 3).entries()) {
    if (next.line.kind !== "prose" || next.line.number !== (notes[index]?.line.number ?? 0) + offset + 1) break;
    text += ` ${next.text}`;
  }
  return [...text.slice(0, 5000).matchAll(pattern)]
    .filter((match) => match.index < own.length)
    .map((match) => {
      const start = match.index + match[0].length;
      return { subject: match[1] ?? "", rest: text.slice(start, start + 500) };
    });
}

function listBelow(notes: Note[], index: number): Note[] {
  const label = notes[index]?.line;
  const depth = label?.kind === "item" ? indentOf(label) : -1;
  const below = notes.slice(index + 1, index + 50);
  const end = below.findIndex(
    ({ line }) => line.kind !== "item" || indentOf(line) <= depth || /^. \[.\]/.test(line.text),
  );
  return end < 0 ? below : below.slice(0, end);
}
