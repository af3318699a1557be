import { findMarkers } from "../../src/document/markers.js";
import { splitSections } from "../../src/document/sections.js";
import { authorsFacts, vouchedBy } from "../../src/editing/facts.js";
import { inventedIn } from "../../src/editing/guards.js";
import { fillOf, mapRequirements } from "../../src/evaluation/requirements.js";
import { loadCrew, scoreDocument } from "../../src/index.js";

export interface Figures {
  /** Distinct figures and links: the author's that are gone, and unmarked ones that the author never gave. */
  lost: number;
  added: number;
  filled: number;
  /** Proposals and open questions. */
  marked: number;
  score: number;
}

/** Compares a result with the author's text. No model is asked. */
export async function assess(original: string, text: string): Promise<Figures> {
  const [had, has] = [vouchedBy(original), vouchedBy(text)];
  const distinct = (facts: { key: string }[]): number => new Set(facts.map((fact) => fact.key)).size;
  const sections = splitSections(text);
  const [stage] = Object.values((await loadCrew("pid")).definition.stages);
  const required = mapRequirements(sections, stage?.sections ?? {}, {});
  return {
    lost: distinct(
      authorsFacts(original).filter(({ kind, key }) => ["figure", "link"].includes(kind) && !has.has(key)),
    ),
    added: distinct(inventedIn(text, (key) => had.has(key))),
    filled: required.filter((each) => fillOf(each, sections) === "filled").length,
    marked: findMarkers(text).length,
    score: (await scoreDocument({ text })).scores.overall ?? 0,
  };
}
