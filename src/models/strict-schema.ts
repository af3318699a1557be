type Schema = Record<string, unknown>;

const FORMATS = new Set(["date-time", "time", "date", "duration", "email", "hostname", "ipv4", "ipv6", "uuid"]);
const INEXPRESSIBLE = ["allOf", "not", "prefixItems", "propertyNames", "patternProperties"];
const converted = new WeakMap<Schema, Schema | undefined>();

function mapValues(schemas: unknown, change: (schema: Schema, name: string) => Schema): Schema {
  return Object.fromEntries(Object.entries<Schema>(Object(schemas)).map(([name, each]) => [name, change(each, name)]));
}

function convert(root: Schema): Schema | undefined {
  let expressible = root.type === "object";
  const visit = ({ $schema, default: _default, oneOf, format, ...node }: Schema): Schema => {
    const branches = oneOf ?? node.anyOf;
    const untyped = !(node.type || node.$ref || branches);
    if (untyped || INEXPRESSIBLE.some((word) => word in node) || Object(node.enum).length === 0) expressible = false;
    if (FORMATS.has(String(format))) node.format = format;
    if (Array.isArray(branches)) node.anyOf = branches.map(visit);
    if (node.items) node.items = visit(node.items as Schema);
    if (node.$defs) node.$defs = mapValues(node.$defs, visit);
    if (node.type !== "object") return node;
    const required = new Set(node.required as string[] | undefined);
    const properties = mapValues(node.properties, (property, name) =>
      required.has(name) ? visit(property) : { anyOf: [visit(property), { type: "null" }] },
    );
    return { ...node, properties, required: Object.keys(properties), additionalProperties: false };
  };
  const strict = visit(root);
  return expressible ? strict : undefined;
}

/**
 * The schema in the subset that OpenAI's strict mode takes: closed objects whose every field is required, an optional
 * one being nullable instead. Undefined when the subset cannot express it (a record, a tuple, a root that is no object).
 */
export function strictSchema(schema: Schema): Schema | undefined {
  if (!converted.has(schema)) converted.set(schema, convert(schema));
  return converted.get(schema);
}
