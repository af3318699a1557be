import { readFileSync } from "node:fs";
import { expect, it } from "vitest";
import { parse } from "yaml";
import { z } from "zod";
import { editorSchema } from "../../src/crew/editor-schema.js";
import { loadCrew } from "../../src/crew/load-crew.js";
import { builtInCrews, builtInFile, SCHEMA_FILE } from "../../src/crew/package-files.js";
import { crewFile } from "./small-crew.js";

const saved = JSON.parse(readFileSync(SCHEMA_FILE, "utf8"));
const reference = readFileSync(new URL("../../docs/crew-reference.md", import.meta.url), "utf8");

it("has a current crew.schema.json (node scripts/write-crew-schema.mjs writes it)", () => {
  expect(saved).toEqual(editorSchema());
});

it("lets an editor accept built-in crews and overrides, and refuse mistakes", () => {
  const schema = z.fromJSONSchema(saved);
  const accepts = (text: string) => schema.safeParse(parse(text)).success;
  for (const name of builtInCrews()) expect(accepts(readFileSync(builtInFile(name), "utf8")), name).toBe(true);
  expect(accepts("extends: pid\nagents: { writer: { model: x } }\npanel: { reviewers: { critic: null } }")).toBe(true);
  expect(accepts("extends: pid\nmaxIterations: many")).toBe(false);
  expect(accepts("extends: pid\ngate: { retrys: 1 }")).toBe(false);
});

it("documents every key", () => {
  const keysOf = (node) =>
    typeof node === "object" && node
      ? [...Object.keys(node.properties ?? {}), ...Object.values(node).flatMap(keysOf)]
      : [];
  expect([...new Set(keysOf(saved))].filter((key) => !reference.includes(`\`${key}\``))).toEqual([]);
});

it("shows examples that load", async () => {
  const examples = [...reference.matchAll(/```yaml\n([^`]+)```/g)].map((match) => match[1]);
  expect(examples.length).toBeGreaterThan(1);
  for (const example of examples) await loadCrew(crewFile(example));
});
