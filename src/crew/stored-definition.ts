import type { CrewDefinition } from "./schema.js";

/** Reads the definition that a run was stored with. Keys that its release lacked get what that release did. */
export function parseDefinition(json: string): CrewDefinition {
  const stored = JSON.parse(json);
  const stages = Object.entries<object>(stored.stages).map(([name, stage]) => [
    name,
    { editing: "sections", ...stage },
  ]);
  return { fixes: {}, records: {}, ...stored, stages: Object.fromEntries(stages) };
}
