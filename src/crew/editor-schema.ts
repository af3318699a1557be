import { z } from "zod";
import { crewSchema } from "./schema.js";
import { SHORTHAND_KEYS } from "./schema-keys.js";
import { isTree, type Tree, valueAt } from "./tree.js";

/**
 * The JSON Schema of a crew file. A file may be only the changes to another crew, so any key of a map may be missing
 * or null. Whether the merged crew is whole is for the loader to say.
 */
export function editorSchema(): Tree {
  const whole = z.toJSONSchema(crewSchema, { io: "input", target: "draft-7" });
  const stage = loosen(valueAt(whole, ["properties", "stages", "additionalProperties"]));
  const crew = loosen(whole);
  const definitions = Object.fromEntries(SHORTHAND_KEYS.map((key) => [key, valueAt(stage, ["properties", key])]));
  const shorthand = Object.fromEntries(SHORTHAND_KEYS.map((key) => [key, { $ref: `#/definitions/${key}` }]));
  return {
    ...crew,
    title: "Quorate crew",
    type: "object",
    properties: {
      $schema: { type: "string" },
      extends: { type: "string", description: "A built-in crew's name, or the path of a crew file." },
      ...(crew.properties as Tree),
      stages: {
        type: "object",
        additionalProperties: { ...stage, properties: { ...(stage.properties as Tree), ...shorthand } },
      },
      ...shorthand,
    },
    anyOf: [{ required: ["extends"] }, { required: ["name", "agents"] }],
    definitions,
  };
}

/** Lists are replaced whole, so what is inside them stays strict. */
function loosen(schema: unknown): Tree {
  const { required: _required, ...loose }: Tree = isTree(schema) ? schema : {};
  if (isTree(loose.properties)) {
    loose.properties = Object.fromEntries(Object.entries(loose.properties).map(([key, child]) => [key, loosen(child)]));
  }
  if (isTree(loose.additionalProperties)) loose.additionalProperties = loosen(loose.additionalProperties);
  if (loose.type) loose.type = [loose.type, "null"].flat();
  if (Array.isArray(loose.enum)) loose.enum = [...loose.enum, null];
  if (Array.isArray(loose.anyOf)) loose.anyOf = [...loose.anyOf, { type: "null" }];
  return loose;
}
