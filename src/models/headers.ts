import { QuorateError } from "../errors.js";

const VARIABLE = /\$\{(\w+)\}/g;

export function namesVariable(value: string): boolean {
  return value.search(VARIABLE) >= 0;
}

/** Fills each `${NAME}` in from the environment. `secrets` holds what errors must not show. */
export function fillHeaders(given: Record<string, string> = {}): {
  headers: Record<string, string>;
  secrets: string[];
} {
  const secrets: string[] = [];
  const entries = Object.entries(given).map(([name, template]) => {
    const value = template.replace(VARIABLE, (_, variable: string) => {
      const found = process.env[variable]?.trim();
      if (!found) throw new QuorateError("invalid_option", `The header ${name} needs a value: set ${variable}.`);
      secrets.push(found);
      return found;
    });
    if (!/^[\w!#$%&'*+.^`|~-]+$/.test(name) || /[^ -~]/.test(value)) {
      throw new QuorateError("invalid_option", `The header ${name} holds a character that HTTP does not allow.`);
    }
    secrets.push(value, value.replace(/^\w+ /, ""));
    return [name.toLowerCase(), value];
  });
  return { headers: Object.fromEntries(entries), secrets };
}
