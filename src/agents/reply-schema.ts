import { z } from "zod";

const KEPT = 64;
const schemas = new Map<string, z.ZodType>();

/** What a reply must choose from. A schema cannot offer nothing, so an empty list offers "none". */
export function oneOf(ids: readonly string[]): z.ZodType<string> {
  return z.enum(ids.length > 0 ? ids : ["none"]);
}

/** The same for ids that change during a run: checked, but left out of the schema, which a prompt cache includes. */
export function idOf(ids: readonly string[]): z.ZodType<string> {
  const allowed = ids.length > 0 ? ids : ["none"];
  return z.string().refine((id) => allowed.includes(id), `expected one of ${allowed.join(", ")}`);
}

/** Building a schema and its JSON form costs more than a call to a fast server, so recent ones are kept. */
export function schemaFor<Ids extends unknown[], T>(build: (...ids: Ids) => z.ZodType<T>, ...ids: Ids): z.ZodType<T> {
  const key = build.name + JSON.stringify(ids);
  const schema = schemas.get(key) ?? build(...ids);
  schemas.delete(key);
  schemas.set(key, schema);
  if (schemas.size > KEPT) schemas.delete(schemas.keys().next().value ?? "");
  return schema as z.ZodType<T>;
}
