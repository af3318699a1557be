import Mustache from "mustache";
import { messageOf } from "../errors.js";
import type { Mistake, Path } from "./mistake.js";
import { unknownName } from "./mistake.js";
import type { CrewDefinition, Stage } from "./schema.js";
import { figureNamesOf } from "./stage-names.js";

/** The names in a view. A list has the shape of its items, and `any` is data that only a run can know. */
type Shape = "any" | { [name: string]: Shape };

const fields = (...names: string[]): Record<string, Shape> => Object.fromEntries(names.map((name) => [name, {}]));
const list = (...names: string[]): Shape => fields("length", ...names);

/** Finds the names in a report's template that `report/stage-reports.ts` will not supply. */
export function checkReport(path: Path, template: string, stage: Stage, crew: CrewDefinition): Mistake[] {
  const stages = Object.fromEntries(Object.entries(crew.stages).map(([name, each]) => [name, shapeOf(each)]));
  const view: Shape = { ...fields("crew", "runId", "status"), ...shapeOf(stage), stages };

  /** `scopes` has the innermost first. Returns the name's shape, or what is wrong with it. */
  function find(name: string, scopes: Shape[]): { shape: Shape } | { fault: string } {
    const keys = name.split(".");
    let shape = scopes.find((scope) => scope === "any" || Object.hasOwn(scope, keys[0] ?? "")) ?? view;
    for (const key of keys.filter((each) => !/^\d*$/.test(each))) {
      // A stage that the crew lacks, or leaves out of a run, prints as nothing.
      if (shape === "any" || (shape === stages && !(key in stages))) return { shape: "any" };
      const inner: Shape | undefined = key === "length" ? {} : shape[key];
      if (!inner) return { fault: `in {{${name}}}, ${unknownName("variable", key, Object.keys(shape))}` };
      shape = inner;
    }
    return { shape };
  }

  const walk = (spans: Mustache.TemplateSpans, scopes: Shape[]): string[] =>
    spans.flatMap(([type, name, , , inside]) => {
      if (!["name", "&", "#", "^"].includes(type)) return [];
      const found = name === "." ? { shape: scopes[0] ?? view } : find(name, scopes);
      if ("fault" in found) return [found.fault];
      return Array.isArray(inside) ? walk(inside, type === "#" ? [found.shape, ...scopes] : scopes) : [];
    });

  try {
    return [...new Set(walk(Mustache.parse(template), [view]))].map((message) => ({ path, message }));
  } catch (error) {
    return [{ path, message: `the template is malformed: ${messageOf(error)}.` }];
  }
}

function shapeOf(stage: Stage): Record<string, Shape> {
  const figure = fields("value", "grade", "before", "beforeGrade");
  const items = { count: {}, items: list("id", "from", "section", "text") };
  return {
    ...fields("stage", "version", "unchanged", "passed", "recommendation"),
    record: "any",
    figures: Object.fromEntries(figureNamesOf(stage).map((name) => [name, figure])),
    checks: list("name", "required", "actual", "result"),
    feedback: { must: items, should: items, could: items },
    questions: list("id", "stage", "kind", "text", "section", "marked"),
    votes: list("reviewer", "vote", "reason"),
  };
}
