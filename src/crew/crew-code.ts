import type { ChatModel } from "../models/types.js";
import type { Crew, Measure, Tool } from "./crew.js";
import { importDefault } from "./import-default.js";
import { crewError } from "./mistake.js";
import type { CrewDefinition } from "./schema.js";
import { entriesAt, isTree, setAt, type Tree, valueAt } from "./tree.js";

type Code = Crew["code"];

/** Stands in a definition for a measure, tool or model that was given as code. */
export const IN_CODE = "(code)";

export function isCrew(value: unknown): value is Crew {
  return isTree(value) && isTree(value.definition) && isTree(value.code);
}

/** Moves the measures, tools and models that were given as code out of a crew's data, and leaves a marker for each. */
export function takeCode(data: Tree): Code {
  function take<T>(group: string, inside: string[], is: (value: unknown) => value is T): Record<string, T> {
    const taken: Record<string, T> = {};
    for (const [name] of entriesAt(data, [group])) {
      const value = valueAt(data, [group, name, ...inside]);
      if (!is(value)) continue;
      taken[name] = value;
      setAt(data, [group, name, ...inside], IN_CODE);
    }
    return taken;
  }
  return {
    measures: take("measures", [], isMeasure),
    tools: take("tools", [], isTool),
    models: take("agents", ["model"], isModel),
  };
}

/** The parts of a definition that stand as markers and that `code` lacks, in words. */
export function missingCode(definition: CrewDefinition, code: Code | undefined): string[] {
  const models = Object.fromEntries(Object.entries(definition.agents).map(([name, agent]) => [name, agent.model]));
  const lacking = (what: string, named: object, held: object = {}): string[] =>
    Object.entries(named).flatMap(([name, value]) =>
      value === IN_CODE && !Object.hasOwn(held, name) ? `${what} "${name}"` : [],
    );
  return [
    ...lacking("the measure", definition.measures, code?.measures),
    ...lacking("the tool", definition.tools, code?.tools),
    ...lacking("the model of", models, code?.models),
  ];
}

/** All the code that a definition needs: what `held` has, and the modules that it names for the rest. */
export async function loadCode(definition: CrewDefinition, held: Code | undefined): Promise<Code> {
  const models = Object.entries(held?.models ?? {}).filter(([name]) => definition.agents[name]?.model === IN_CODE);
  return {
    measures: await load(
      definition.measures,
      held?.measures,
      isMeasure,
      "a measure: (subject) => ({ value, findings })",
    ),
    tools: await load(definition.tools, held?.tools, isTool, "a LangChain tool"),
    models: Object.fromEntries(models),
  };
}

async function load<T>(
  files: Record<string, string>,
  held: Record<string, T> | undefined,
  is: (value: unknown) => value is T,
  kind: string,
): Promise<Record<string, T>> {
  const loaded: Record<string, T> = {};
  for (const [name, file] of Object.entries(files)) {
    const value = valueAt(held, [name]) ?? (await importDefault(file));
    if (!is(value)) throw crewError([{ file, message: `its default export must be ${kind}.` }]);
    loaded[name] = value;
  }
  return loaded;
}

function isMeasure(value: unknown): value is Measure {
  return typeof value === "function";
}

function isModel(value: unknown): value is ChatModel {
  return typeof value === "object" && value !== null && typeof Reflect.get(value, "invoke") === "function";
}

function isTool(value: unknown): value is Tool {
  return isModel(value) && typeof Reflect.get(value, "name") === "string";
}
