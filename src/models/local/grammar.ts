/** The parts of JSON Schema that shape a grammar. The caller checks the rest when it parses the reply. */
interface Schema {
  type?: string | string[];
  const?: unknown;
  enum?: unknown[];
  anyOf?: Schema[];
  oneOf?: Schema[];
  properties?: Record<string, Schema>;
  additionalProperties?: Schema | boolean;
  items?: Schema;
  prefixItems?: Schema[];
  minItems?: number;
  maxItems?: number;
  minLength?: number;
  maxLength?: number;
  minimum?: number;
  maximum?: number;
  $ref?: string;
  $defs?: Record<string, Schema>;
}

/** llama.cpp refuses a grammar with very long repetitions. */
const MAX_REPEAT = 1000;
const MAX_LISTED_INTEGERS = 200;
const ANY_TYPE = ["string", "number", "boolean", "null", "array", "object"];
const BASICS = String.raw`
char ::= [^"\\\x00-\x1f] | "\\" (["\\/nt] | "u" [0-9a-fA-F]{4})
integer ::= "-"? ("0" | [1-9] [0-9]{0,14})
number ::= integer ("." [0-9]{1,6})?
boolean ::= "true" | "false"
null ::= "null"
comma ::= "," " "?
colon ::= ":" " "?
`;

/** A GBNF grammar that admits exactly these strings. */
export function choiceGrammar(choices: readonly string[]): string {
  return `root ::= ${choices.map(literal).join(" | ")}\n`;
}

/**
 * A GBNF grammar for JSON on one line, with every property present and in order.
 * node-llama-cpp's own spends tokens on indentation, and knows neither `anyOf` nor ranges.
 */
export function jsonGrammar(root: Schema): string {
  const names = new Map<Schema, string>();
  const rules: string[] = [];
  const anything: Schema = {};

  function rule(schema: Schema): string {
    const known = names.get(schema);
    if (known) return known;
    const name = names.size ? `value${names.size}` : "root";
    names.set(schema, name);
    const body = alternatives(schema).join(" | ");
    rules.push(`${name} ::= ${body}`);
    return name;
  }

  function alternatives(schema: Schema): string[] {
    if (schema.$ref === "#") return [rule(root)];
    if (schema.$ref) return [rule(root.$defs?.[schema.$ref.replace("#/$defs/", "")] ?? anything)];
    const values = "const" in schema ? [schema.const] : (schema.enum ?? integersOf(schema));
    if (values) return values.map((value) => literal(JSON.stringify(value)));
    return (schema.anyOf ?? schema.oneOf)?.map(rule) ?? [schema.type ?? ANY_TYPE].flat().map((t) => typed(t, schema));
  }

  function typed(type: string, schema: Schema): string {
    if (type === "string") return `"\\"" char${repeat(schema.minLength ?? 0, schema.maxLength)} "\\""`;
    if (type === "array") return `"[" ${items(schema)} "]"`;
    if (type === "object") return `"{" ${members(schema)} "}"`;
    return type;
  }

  function items({ prefixItems, items: item = anything, minItems, maxItems }: Schema): string {
    return prefixItems?.map(rule).join(" comma ") ?? list(rule(item), minItems, maxItems);
  }

  function members({ properties, additionalProperties: value }: Schema): string {
    if (!properties) return list(`"\\"" char* "\\"" colon ${rule(typeof value === "object" ? value : anything)}`);
    return Object.entries(properties)
      .map(([key, property]) => `${literal(JSON.stringify(key))} colon ${rule(property)}`)
      .join(" comma ");
  }

  rule(root);
  return rules.join("\n") + BASICS;
}

function integersOf({ type, minimum = -Infinity, maximum = Infinity }: Schema): number[] | undefined {
  if (type !== "integer" || maximum - minimum > MAX_LISTED_INTEGERS) return undefined;
  const first = Math.ceil(minimum);
  return Array.from({ length: Math.floor(maximum) - first + 1 }, (_, index) => first + index);
}

function list(item: string, min = 0, max = Infinity): string {
  if (max === 0) return "";
  const rest = max === 1 ? "" : ` (comma ${item})${repeat(Math.max(0, min - 1), max - 1)}`;
  return `(${item}${rest})${min ? "" : "?"}`;
}

function repeat(min: number, max = Infinity): string {
  return `{${Math.min(min, MAX_REPEAT)},${max > MAX_REPEAT ? "" : max}}`;
}

function literal(text: string): string {
  const escaped = text.replace(/[^ -~]|["\\]/gu, (c) => `\\U${c.codePointAt(0)?.toString(16).padStart(8, "0")}`);
  return `"${escaped}"`;
}
