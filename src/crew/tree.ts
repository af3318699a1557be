import type { Path } from "./mistake.js";

/** A crew's data before it is checked. */
export type Tree = Record<string, unknown>;

/** A plain map, as opposed to a list, a value, or a model or tool (which may be a plain object too). */
export function isTree(value: unknown): value is Tree {
  if (typeof value !== "object" || value === null || typeof Reflect.get(value, "invoke") === "function") return false;
  const prototype: unknown = Object.getPrototypeOf(value);
  return prototype === null || Object.getPrototypeOf(prototype) === null;
}

export function valueAt(root: unknown, path: Path): unknown {
  return path.reduce<unknown>(
    (value, key) =>
      typeof value === "object" && value && Object.hasOwn(value, key) ? Reflect.get(value, key) : undefined,
    root,
  );
}

/** The entries of the map at a path; none if something else is there. */
export function entriesAt(root: unknown, path: Path): [string, unknown][] {
  const value = valueAt(root, path);
  return isTree(value) ? Object.entries(value) : [];
}

/** Changes `root` in place. Undefined removes the key. */
export function setAt(root: unknown, path: Path, value: unknown): void {
  const parent = valueAt(root, path.slice(0, -1));
  const key = path.at(-1);
  if (typeof parent !== "object" || !parent || key === undefined) return;
  if (value === undefined) Reflect.deleteProperty(parent, key);
  else Reflect.set(parent, key, value);
}

/** Copies maps and lists, and shares everything else. */
export function copyTree(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(copyTree);
  if (!isTree(value)) return value;
  return Object.fromEntries(Object.entries(value).map(([key, child]) => [key, copyTree(child)]));
}
