import type { RecordKind } from "../agents/record-kind.js";
import { messageOf } from "../errors.js";
import type { ChatModel } from "../models/types.js";
import { BUILT_IN } from "../packs/index.js";
import type { Crew, Fix, Measure, Tool } from "./crew.js";
import { importDefault } from "./import-default.js";
import { crewError } from "./mistake.js";
import type { CrewDefinition } from "./schema.js";
import { measuresOf } from "./stage-names.js";
import { entriesAt, isTree, setAt, type Tree, valueAt } from "./tree.js";

type Code = Crew["code"];

/** Stands in a definition for a part that was given as code. */
export const IN_CODE = "(code)";

/** The crew keys that register code, each as a value or as the path of a module. */
export const CODE_KEYS = ["measures", "fixes", "records", "tools"] as const;

export function isCrew(value: unknown): value is Crew {
  return isTree(value) && isTree(value.definition) && isTree(value.code);
}

/** Moves what was given as code out of a crew's data, and leaves a marker for each. */
export function takeCode(data: Tree, kindOf?: (schema: object) => RecordKind): Code {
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
  const schemas = Object.entries(take("records", [], isZod));
  return {
    measures: take("measures", [], isFunction<Measure>),
    fixes: take("fixes", [], isFunction<Fix>),
    records: {
      ...take("records", [], isRecordKind),
      ...Object.fromEntries(kindOf ? schemas.map(([name, schema]) => [name, kindOf(schema)]) : []),
    },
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
    ...lacking("the fix", definition.fixes, code?.fixes),
    ...lacking("the record", definition.records, code?.records),
    ...lacking("the tool", definition.tools, code?.tools),
    ...lacking("the model of", models, code?.models),
  ];
}

/** All the code that a definition needs: what `held` has, the modules that it names, and built-in parts for the rest. */
export async function loadCode(definition: CrewDefinition, held: Code | undefined): Promise<Code> {
  const stages = Object.values(definition.stages);
  const models = Object.entries(held?.models ?? {}).filter(([name]) => definition.agents[name]?.model === IN_CODE);
  return {
    measures: {
      ...(await loadBuiltIn(BUILT_IN.measures, stages.flatMap(measuresOf))),
      ...(await load(
        definition.measures,
        held?.measures,
        isFunction<Measure>,
        "a measure: (subject) => ({ value, findings })",
      )),
    },
    fixes: {
      ...(await loadBuiltIn(
        BUILT_IN.fixes,
        stages.flatMap(({ gate }) => gate.ladder.flatMap((step) => step.fix ?? [])),
      )),
      ...(await load(definition.fixes, held?.fixes, isFunction<Fix>, "a fix: (subject) => ({ artifact, rationale })")),
    },
    records: {
      ...(await loadBuiltIn(
        BUILT_IN.records,
        stages.flatMap((stage) => stage.record ?? []),
      )),
      ...(await loadRecords(definition.records, held?.records)),
    },
    tools: await load(definition.tools, held?.tools, isTool, "a LangChain tool"),
    models: Object.fromEntries(models),
  };
}

async function loadBuiltIn<T>(loaders: Record<string, () => Promise<T>>, names: string[]): Promise<Record<string, T>> {
  const used = Object.entries(loaders).filter(([name]) => names.includes(name));
  return Object.fromEntries(await Promise.all(used.map(async ([name, loader]) => [name, await loader()])));
}

/** zod is slow to load, so only a crew with a schema does. */
async function loadRecords(named: CrewDefinition["records"], held: Code["records"] = {}): Promise<Code["records"]> {
  const loaded: Code["records"] = {};
  for (const [name, entry] of Object.entries(named)) {
    const file = typeof entry === "string" ? entry : undefined;
    const value = file === undefined ? entry : (valueAt(held, [name]) ?? (await importDefault(file)));
    try {
      if (isRecordKind(value)) loaded[name] = value;
      else if (isSchema(value)) loaded[name] = (await import("../agents/schema-record.js")).schemaRecord(value);
      else throw new Error("it is none of these");
    } catch (cause) {
      const kinds = "a zod schema, a JSON Schema or a record, { produce, parse }";
      throw crewError([{ file, message: `its default export must be ${kinds}: ${messageOf(cause)}.` }], cause);
    }
  }
  return loaded;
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

function isFunction<T>(value: unknown): value is T {
  return typeof value === "function";
}

/** A zod schema, or a JSON Schema. */
export function isSchema(value: unknown): value is object {
  return isZod(value) || (isTree(value) && !isRecordKind(value));
}

function isZod(value: unknown): value is object {
  return typeof value === "object" && value !== null && "_zod" in value;
}

function isRecordKind(value: unknown): value is RecordKind {
  return isFunction(Object(value).produce) && isFunction(Object(value).parse);
}

function isModel(value: unknown): value is ChatModel {
  return typeof value === "object" && value !== null && typeof Reflect.get(value, "invoke") === "function";
}

function isTool(value: unknown): value is Tool {
  return isModel(value) && typeof Reflect.get(value, "name") === "string";
}
