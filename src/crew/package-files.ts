import { readdirSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

const root = fileURLToPath(new URL("../..", import.meta.url));

export const CREWS_FOLDER = join(root, "crews");
export const PROMPTS_FOLDER = join(root, "prompts");
export const SCHEMA_FILE = join(root, "crew.schema.json");

/** The names of the crews that come with the package. */
export function builtInCrews(): string[] {
  return readdirSync(CREWS_FOLDER)
    .filter((file) => file.endsWith(".yaml"))
    .map((file) => file.slice(0, -".yaml".length))
    .sort();
}

export function builtInFile(name: string): string | undefined {
  return builtInCrews().includes(name) ? join(CREWS_FOLDER, `${name}.yaml`) : undefined;
}
