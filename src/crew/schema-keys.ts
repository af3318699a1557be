import { z } from "zod";
import type { Path } from "./mistake.js";
import { crewSchema } from "./schema.js";

/** The stage keys that may stand at the top of a crew, for its last stage. */
export const SHORTHAND_KEYS = Object.keys(crewSchema.shape.stages.valueType.shape).filter(
  (key) => !(key in crewSchema.shape),
);

/** The keys that the schema allows at a path, or undefined where the user chooses the names. */
export function keysAt(path: Path): string[] | undefined {
  const schema = path.reduce<unknown>((parent, key) => unwrap(childOf(parent, key)), crewSchema);
  return schema instanceof z.ZodObject ? Object.keys(schema.shape) : undefined;
}

function childOf(schema: unknown, key: string | number): unknown {
  if (schema instanceof z.ZodObject) return schema.shape[key];
  if (schema instanceof z.ZodRecord) return schema.valueType;
  return schema instanceof z.ZodArray ? schema.element : undefined;
}

function unwrap(schema: unknown): unknown {
  const wraps = schema instanceof z.ZodDefault || schema instanceof z.ZodPrefault || schema instanceof z.ZodOptional;
  return wraps ? unwrap(schema.unwrap()) : schema;
}
