import { messageOf } from "../errors.js";
import { type Mistake, type Path, unknownName } from "./mistake.js";
import { variablesOf } from "./template.js";

/** The built-in names that a crew may use. They are passed in, because their registries stand above this layer. */
export interface Registries {
  measures: readonly string[];
  fixes: readonly string[];
  records: readonly string[];
}

export function checkName(path: Path, kind: string, name: string | undefined, valid: readonly string[]): Mistake[] {
  return name === undefined || valid.includes(name) ? [] : [{ path, message: unknownName(kind, name, valid) }];
}

export function checkList(
  path: Path,
  kind: string,
  names: readonly string[] | undefined,
  valid: readonly string[],
): Mistake[] {
  return (names ?? []).flatMap((name, index) => checkName([...path, index], kind, name, valid));
}

export function checkKeys(path: Path, kind: string, map: object, valid: readonly string[]): Mistake[] {
  return Object.keys(map).flatMap((name) => checkName([...path, name], kind, name, valid));
}

export function checkTemplate(path: Path, template: string | undefined, variables: readonly string[]): Mistake[] {
  try {
    const used = variablesOf(template ?? "");
    return used.flatMap((name) => checkName(path, "variable", name, variables));
  } catch (error) {
    return [{ path, message: `the template is malformed: ${messageOf(error)}.` }];
  }
}

export function mistakeIf(wrong: boolean, path: Path, message: string): Mistake[] {
  return wrong ? [{ path, message }] : [];
}
