import type { Finding, Measure, Subject } from "../../crew/crew.js";
import { readFrontMatter } from "./read-front-matter.js";
import { structureFaults } from "./skill-structure.js";

export const LONGEST_NAME = 64;

/** Says what is wrong with a field's value, if anything is. */
type Rule = (value: unknown) => string | undefined;

const RULES = new Map<string, Rule>([
  ["name", nameFault],
  ["description", (value) => textFault(value, 1024)],
  ["license", (value) => textFault(value)],
  ["compatibility", (value) => textFault(value, 500)],
  ["metadata", (value) => (value?.constructor === Object ? undefined : "must be a map of keys to values")],
  ["allowed-tools", (value) => (Array.isArray(value) ? undefined : textFault(value))],
]);

/** How many of the Agent Skills rules on fields are broken. */
export const skillFrontMatter: Measure = (subject) => {
  if (structureFaults(subject).length > 0) return { value: null };
  const findings = fieldFaults(subject);
  return { value: findings.length, findings };
};

/** How many fields the specification does not name. Many hosts read their own, so these are only warned of. */
export const skillExtraFields: Measure = (subject) => {
  if (structureFaults(subject).length > 0) return { value: null };
  const findings = [...readFrontMatter(subject.sections).fields]
    .filter(([name]) => !RULES.has(name))
    .map(
      ([name, { line }]): Finding => ({
        line,
        message: `Warning: the field "${name}" is not in the Agent Skills specification, so some hosts will ignore it.`,
        priority: "could",
      }),
    );
  return { value: findings.length, findings };
};

export function fieldFaults({ artifact, sections }: Subject): Finding[] {
  const { fields } = readFrontMatter(sections);
  const findings: Finding[] = [];
  for (const [name, rule] of RULES) {
    const field = fields.get(name);
    if (!field && name !== "name" && name !== "description") continue;
    const fault = field ? rule(field.value) : "is missing";
    // Shortening a long value may drop its figures.
    const permit = fault?.includes("characters long") ? { quote: String(field?.value).trim(), remove: true } : {};
    if (fault) findings.push({ line: field?.line ?? 1, message: `The field "${name}" ${fault}.`, ...permit });
  }
  const name = fields.get("name");
  const folder = artifact.folder?.name;
  if (name && folder !== undefined && !nameFault(name.value) && name.value !== folder) {
    const fix = nameFault(folder) ? "Rename the folder" : "Change one of them";
    findings.push({
      line: name.line,
      message: `The name "${name.value}" must equal the folder's name, "${folder}". ${fix}.`,
    });
  }
  return findings;
}

export function nameFault(value: unknown): string | undefined {
  const fault = textFault(value, LONGEST_NAME);
  if (fault || /^[a-z0-9]+(?:-[a-z0-9]+)*$/.test(String(value))) return fault;
  return `is "${value}", but may hold only lowercase letters, digits and single hyphens, with no hyphen first or last`;
}

function textFault(value: unknown, longest = Number.POSITIVE_INFINITY): string | undefined {
  if (value === null || (typeof value === "string" && value.trim() === "")) return "is empty";
  if (typeof value !== "string") return "must be text: put it in quotes";
  const { length } = [...value.trim()];
  return length > longest ? `is ${length} characters long, and may be at most ${longest}` : undefined;
}
