import { createHash } from "node:crypto";
import { existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { CREWS_FOLDER, PROMPTS_FOLDER } from "./package-files.js";
import type { CrewDefinition } from "./schema.js";

// Loading the YAML parser and the schema takes longer than scoring a document. So the build checks the built-in crews
// and saves them as JSON, which is used for as long as the files that it was made from are unchanged.

const FILE = new URL("built-in.json", import.meta.url);

interface Snapshot {
  fingerprint: string;
  crews: Record<string, CrewDefinition>;
}

export function writeSnapshot(crews: Snapshot["crews"]): void {
  writeFileSync(FILE, JSON.stringify({ fingerprint: fingerprint(), crews } satisfies Snapshot));
}

export function readSnapshot(name: string): CrewDefinition | undefined {
  if (!existsSync(FILE)) return undefined;
  const snapshot: Snapshot = JSON.parse(readFileSync(FILE, "utf8"));
  return snapshot.fingerprint === fingerprint() ? snapshot.crews[name] : undefined;
}

function fingerprint(): string {
  const hash = createHash("sha256");
  for (const folder of [CREWS_FOLDER, PROMPTS_FOLDER]) {
    const files = readdirSync(folder, { recursive: true, encoding: "utf8" }).filter((file) =>
      /\.(md|yaml)$/.test(file),
    );
    for (const file of files.sort()) hash.update(`${file}\0`).update(readFileSync(join(folder, file)));
  }
  return hash.digest("hex");
}
