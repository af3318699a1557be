import type { Source, Subject } from "../../src/crew/crew.js";
import { type Artifact, mainText } from "../../src/document/artifact.js";
import { sectionsOf } from "../../src/document/sections.js";
import { BUILT_IN } from "../../src/packs/index.js";

export function subjectOf(artifact: Artifact, sources: Source[] = []): Subject {
  const sections = sectionsOf(artifact);
  return { text: mainText(artifact), artifact, sections, required: [], inputs: {}, sources, records: {} };
}

export async function measureOf(name: string, subject: Subject) {
  const load = BUILT_IN.measures[name];
  if (!load) throw new Error(`No measure ${name}`);
  const { value, findings = [] } = (await load())(subject, {});
  return { value, findings };
}
