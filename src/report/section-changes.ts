import type { Artifact } from "../document/artifact.js";
import { pairSections, sectionText } from "../document/pair-sections.js";
import { type Section, sectionsOf } from "../document/sections.js";
import type { Change } from "../ledger/types.js";

/** `before` and `after` hold the heading too, and are empty where the section did not exist. */
export interface SectionChange {
  section: string;
  title: string;
  kind: Change["kind"];
  before: string;
  after: string;
}

/**
 * The sections that differ, in the order of `after`, and then the removed ones. A section that only moved, was
 * renumbered by a namesake, or gained blank lines at its end has not changed.
 */
export function sectionChanges(before: Artifact, after: Artifact): SectionChange[] {
  const pairs = pairSections(before, after);
  const changes = sectionsOf(after).flatMap((section) => {
    const [was, text] = [pairs.get(section), sectionText(section)];
    if (!was) return changeOf(section, "added", "", text);
    return sectionText(was).trimEnd() === text.trimEnd() ? [] : changeOf(section, "modified", sectionText(was), text);
  });
  const kept = new Set(pairs.values());
  const removed = sectionsOf(before).filter((section) => !kept.has(section));
  return [...changes, ...removed.map((section) => changeOf(section, "removed", sectionText(section), ""))];
}

function changeOf({ id, title }: Section, kind: Change["kind"], before: string, after: string): SectionChange {
  return { section: id, title, kind, before, after };
}
