import type { z } from "zod";
import { type Mistake, nearest, type Path, unknownName } from "./mistake.js";
import { type CrewDefinition, crewSchema } from "./schema.js";
import { keysAt, SHORTHAND_KEYS } from "./schema-keys.js";
import { copyTree, setAt, type Tree, valueAt } from "./tree.js";

const ROUNDS = 4;
const KINDS: Record<string, string> = {
  string: "text",
  number: "a number",
  int: "a whole number",
  boolean: "true or false",
  array: "a list",
  object: "a map of keys and values",
  record: "a map of names and values",
};

/**
 * Checks data against the schema. A misspelt key is put right and a bad value left out, so that there is usually a
 * definition, in which the caller can find the remaining mistakes too.
 */
export function checkShape(original: Tree): { definition?: CrewDefinition; mistakes: Mistake[] } {
  const data = copyTree(original);
  const mistakes: Mistake[] = [];
  for (let round = 0; round < ROUNDS; round++) {
    // Compiling the schema costs more than one parse gains from it.
    const parsed = crewSchema.safeParse(data, { jitless: true });
    if (parsed.success) return { definition: parsed.data, mistakes };
    const { issues } = parsed.error;
    const misspelt = issues.flatMap((issue) =>
      issue.code === "unrecognized_keys" ? issue.keys.map((key) => mendKey(data, issue.path as Path, key)) : [],
    );
    mistakes.push(...misspelt);
    if (misspelt.length > 0 && round < ROUNDS - 2) continue;
    const reported = new Set(mistakes.map(({ path }) => path.join("\n")));
    for (const issue of issues) {
      const path = issue.path as Path;
      if (issue.code === "unrecognized_keys" || reported.has(path.join("\n"))) continue;
      mistakes.push({ path, message: describe(issue, valueAt(data, path)) });
      setAt(data, path, undefined);
    }
  }
  return { mistakes };
}

function mendKey(data: unknown, parent: Path, key: string): Mistake {
  const own = keysAt(parent) ?? [];
  const valid = parent.length === 0 ? [...own, "extends", ...SHORTHAND_KEYS] : own;
  const best = nearest(key, valid);
  if (best?.close && own.includes(best.name) && valueAt(data, [...parent, best.name]) === undefined) {
    setAt(data, [...parent, best.name], valueAt(data, [...parent, key]));
  }
  setAt(data, [...parent, key], undefined);
  return { path: [...parent, key], message: unknownName("key", key, valid) };
}

function describe(issue: z.core.$ZodIssue, value: unknown): string {
  if (value === undefined) return "this is required, and missing.";
  if (issue.code === "invalid_type") return `expected ${KINDS[issue.expected] ?? issue.expected}.`;
  if (issue.code === "invalid_key") return `${issue.issues[0]?.message}.`;
  const options = issue.code === "invalid_union" ? issue.errors.flat() : [issue];
  const choices = options.flatMap((option) => (option.code === "invalid_value" ? option.values.map(String) : []));
  if (choices.length > 0 && typeof value === "string") return unknownName("value", value, choices);
  if (issue.code !== "invalid_union") return `${issue.message}.`;
  const kinds = options.flatMap((option) => (option.code === "invalid_type" ? (KINDS[option.expected] ?? []) : []));
  return `expected ${[...choices, ...kinds].join(", or ")}.`;
}
