import type { Artifact } from "../document/artifact.js";
import { type Section, sectionsOf } from "../document/sections.js";
import { isFileSection } from "../document/target.js";
import type { Change } from "../ledger/types.js";

/** `before` and `after` hold the heading too, and are empty where the section did not exist. */
export interface SectionChange {
  section: string;
  title: string;
  kind: Change["kind"];
  before: string;
  after: string;
}

const textOf = (section: Section): string => section.heading + section.body;

/**
 * The sections that differ, in the order of `after`, and then the removed ones. A section that only moved, was
 * renumbered by a namesake, or gained blank lines at its end has not changed.
 */
export function sectionChanges(before: Artifact, after: Artifact): SectionChange[] {
  const old = unmatched(sectionsOf(before), sectionsOf(after));
  const left = new Map(old.map((section) => [section.id, section]));
  const changes = unmatched(sectionsOf(after), sectionsOf(before)).map((section) => {
    const earlier = left.get(section.id);
    left.delete(section.id);
    return changeOf(section, earlier ? "modified" : "added", earlier ? textOf(earlier) : "", textOf(section));
  });
  return [...changes, ...[...left.values()].map((section) => changeOf(section, "removed", textOf(section), ""))];
}

function changeOf({ id, title }: Section, kind: Change["kind"], before: string, after: string): SectionChange {
  return { section: id, title, kind, before, after };
}

/** The sections with no twin among the others. A twin under the same id is taken first. */
function unmatched(sections: readonly Section[], others: readonly Section[]): Section[] {
  const key = (section: Section): string => `${isFileSection(section.id) && section.id}\n${textOf(section).trimEnd()}`;
  const spare = new Map(others.map((section) => [section.id, key(section)]));
  const rest = sections.filter((section) => !(spare.get(section.id) === key(section) && spare.delete(section.id)));
  const twins = new Map<string, number>();
  for (const text of spare.values()) twins.set(text, (twins.get(text) ?? 0) + 1);
  return rest.filter((section) => {
    const count = twins.get(key(section)) ?? 0;
    twins.set(key(section), Math.max(count - 1, 0));
    return count === 0;
  });
}
