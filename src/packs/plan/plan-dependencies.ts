import type { Finding, Measure } from "../../crew/crew.js";
import { plainText } from "../../document/plain-text.js";
import { type Dependency, readDependencies } from "./read-dependencies.js";
import { readPlan } from "./read-plan.js";
import { isOpen, nameOf, namesOf, type Task } from "./task.js";
import { walkGraph } from "./walk-graph.js";

const UNSTATED = 50;
const SERIAL = 25;

/** How many cycles there are. Each is reported where a task first waits for a later one. */
export const planCycles: Measure = ({ sections }) => {
  const plan = readPlan(sections);
  const { edges } = readDependencies(plan);
  const { cycles } = walkGraph(plan.tasks, edges);
  const findings = cycles.flatMap((cycle) => {
    const start = cycle.indexOf(cycle.reduce((a, b) => (b.line.number < a.line.number ? b : a)));
    const path = [...cycle.slice(start), ...cycle.slice(0, start + 1)];
    const message = `Dependency cycle: ${namesOf(path, " → ")}. Remove the dependency that is not needed.`;
    return mentionsOf(edges, path[0], path[1]).map((edge) => findingAt(edge, message));
  });
  return { value: cycles.length, findings };
};

/** How many dependencies name a task that the plan does not have. */
export const planMissingDependencies: Measure = ({ sections }) => {
  const missing = readDependencies(readPlan(sections)).edges.filter((edge) => !edge.to);
  const findings = missing.map((edge) =>
    findingAt(
      edge,
      `${nameOf(edge.from)} depends on ${edge.name}, which is not in the plan. Name the right task, or remove the dependency.`,
    ),
  );
  return { value: new Set(findings.map((finding) => finding.message)).size, findings };
};

/** 100 while the longest chain of open tasks is no longer than the square root of their count, and 25 for a single file. */
export const planParallelism: Measure = ({ sections }) => {
  const plan = readPlan(sections);
  if (plan.tasks.length === 0) return { value: 0 };
  const open = plan.tasks.filter(isOpen);
  const { edges, stated } = readDependencies(plan);
  if (!stated && open.length > 1) {
    const message = 'No task says what it depends on. Give each "Depends on:" with the tasks it needs, or "None".';
    return { value: UNSTATED, findings: [{ line: open[0]?.line.number ?? 1, message }] };
  }
  if (walkGraph(plan.tasks, edges).cycles.length > 0) return { value: 0 };
  const awaited = new Set<Task | undefined>(open);
  const { chain } = walkGraph(
    open,
    edges.filter(({ to }) => awaited.has(to)),
  );
  const allowed = Math.ceil(Math.sqrt(open.length));
  if (chain.length <= allowed) return { value: 100 };
  const message = `${chain.length} of ${open.length} tasks run one after another: ${namesOf(chain, " → ")}. Keep a dependency only where a task needs the other's result, and say why.`;
  const mentions = mentionsOf(edges, chain.at(-1), chain.at(-2));
  const edge = mentions.find(({ line }) => line.kind !== "row") ?? mentions[0];
  return {
    value: 100 - ((100 - SERIAL) * (chain.length - allowed)) / (open.length - allowed),
    // The dependency may well be real, so it is not quoted as the fault.
    findings: edge ? [{ line: edge.line.number, message, remove: [idOf(edge)] }] : [],
  };
};

/** A dependency may stand both in its task and in the overview table. */
function mentionsOf(edges: Dependency[], from: Task | undefined, to: Task | undefined): Dependency[] {
  const mentions = edges.filter((edge) => edge.from === from && edge.to === to);
  return [...new Map(mentions.map((edge) => [edge.line, edge])).values()];
}

/** A line that says nothing but this dependency may go whole. From any other, only the id may. */
function findingAt(edge: Dependency, message: string): Finding {
  const { line } = edge;
  const alone =
    line.kind !== "row" && /^(?:depends on|blocked by): (?:task |#)?[\w.-]{1,12}$/i.test(plainText(line.text));
  return { line: line.number, message, quote: line.text, remove: alone || [idOf(edge)] };
}

function idOf({ name }: Dependency): string {
  return name.replace(/^Task /, "");
}
