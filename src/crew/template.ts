import { readFileSync } from "node:fs";
import { join } from "node:path";
import Mustache from "mustache";
import { QuorateError } from "../errors.js";
import { PROMPTS_FOLDER } from "./package-files.js";

/** Mustache's context, which passes over a name that it lacks, made to throw instead. */
class StrictContext extends Mustache.Context {
  override push(view: unknown): Mustache.Context {
    return new StrictContext(view, this);
  }

  override lookup(name: string): unknown {
    const value: unknown = super.lookup(name);
    if (value !== undefined || name === ".") return value;
    for (let context: Mustache.Context | undefined = this; context; context = context.parent) {
      if (holds(context.view, name.split("."))) return undefined;
    }
    throw new QuorateError("invalid_crew", `A template uses {{${name}}}, but there is no such variable.`);
  }
}

const prompts = new Map<string, string>();

/** Fills a Mustache template as plain text. A name that the view lacks is an error; one set to undefined is empty. */
export function render(template: string, view: object, print: (value: unknown) => string = String): string {
  return Mustache.render(template, new StrictContext(view), undefined, { escape: print });
}

/** The names that a template takes from its view. Throws on a tag or section that is left open. */
export function variablesOf(template: string): string[] {
  const walk = (spans: Mustache.TemplateSpans): string[] =>
    spans.flatMap(([type, name, , , inside]) => [
      ...(["name", "&", "#", "^"].includes(type) && name !== "." ? [name] : []),
      ...(Array.isArray(inside) ? walk(inside) : []),
    ]);
  return [...new Set(walk(Mustache.parse(template)))];
}

/** The text of the package's `prompts/NAME.md`. */
export function readPrompt(name: string): string {
  const text = prompts.get(name) ?? readFileSync(join(PROMPTS_FOLDER, `${name}.md`), "utf8").replaceAll("\r\n", "\n");
  prompts.set(name, text);
  return text;
}

function holds(view: unknown, [key, ...rest]: string[]): boolean {
  if (key === undefined) return true;
  if (typeof view !== "object" || view === null || !(key in view)) return false;
  const value: unknown = Reflect.get(view, key);
  return value === undefined || value === null || holds(value, rest);
}
