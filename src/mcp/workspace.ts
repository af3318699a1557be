import { lstatSync, readdirSync, realpathSync } from "node:fs";
import { dirname, isAbsolute, join, parse, relative, resolve, sep } from "node:path";
import type { Crew, Inputs } from "../crew/crew.js";
import { QuorateError } from "../errors.js";
import type { Material } from "../run/options.js";
import type { RunSettings } from "../store/store.js";

/** The folder that the server's tools may read and write. */
export class Workspace {
  readonly root: string;

  constructor(folder: string) {
    this.root = realpathSync(folder);
  }

  /** The absolute path. Throws if it, or a link on the way to it, leads outside. It need not exist. */
  path(given: string): string {
    const path = resolve(this.root, given);
    let existing = path;
    while (!isThere(existing)) existing = dirname(existing);
    if (this.contains(existing)) return given.endsWith("/") ? join(path, sep) : path;
    throw new QuorateError(
      "invalid_option",
      `${given} leads outside ${this.root}, the folder that this server serves.`,
    );
  }

  /** With each path checked, those among the crew's inputs too. */
  material(
    { context, template, set = {}, brief }: Omit<Material, "input" | "context"> & { context?: string[] },
    { definition }: Crew,
  ): Material {
    const inputs = Object.entries(set).map(([name, value]): [string, Inputs[string]] => [
      name,
      ["file", "folder"].includes(definition.inputs[name]?.type ?? "") && value
        ? this.path(String(value).trim())
        : value,
    ]);
    return {
      brief,
      context: context?.map((each) => this.path(each)),
      template: template && this.path(template),
      set: Object.fromEntries(inputs),
    };
  }

  /** A run also writes drafts and reports beside its output, under the same stem, and any of them may be a link. */
  checkOutputs({ out, install }: Pick<RunSettings, "out" | "install">): void {
    if (install) this.path(install);
    if (!out) return;
    this.path(out);
    const { dir, name } = parse(out);
    if (!isThere(this.path(dir))) return;
    const check = (folder: string, stem: string): void => {
      for (const entry of readdirSync(folder, { withFileTypes: true }).filter((each) => each.name.startsWith(stem))) {
        if (entry.isSymbolicLink()) this.path(join(folder, entry.name));
        else if (entry.isDirectory() && entry.name !== "node_modules") check(join(folder, entry.name), "");
      }
    };
    check(dir, name);
  }

  /** False for a link that leads nowhere, since a write would create its target. */
  private contains(existing: string): boolean {
    try {
      const inner = relative(this.root, realpathSync(existing));
      return inner.split(sep)[0] !== ".." && !isAbsolute(inner);
    } catch {
      return false;
    }
  }
}

function isThere(path: string): boolean {
  try {
    return Boolean(lstatSync(path));
  } catch {
    return false;
  }
}
