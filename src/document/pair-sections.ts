import type { Artifact } from "./artifact.js";
import { groupedBy } from "./grouped-by.js";
import { similarity } from "./plain-text.js";
import { type Section, sectionsOf, slug } from "./sections.js";
import { isFileSection } from "./target.js";

/** Past this many pairs of namesakes, they are taken in order and not compared. */
const MOST_COMPARED = 2500;

export function sectionText({ heading, body }: Section): string {
  return heading + body;
}

/**
 * For each section of `after`, the one of `before` that it was. Ids cannot tell, since namesakes are numbered in order:
 * equal texts are paired first, and then the most alike of those with one title.
 */
export function pairSections(before: Artifact, after: Artifact): Map<Section, Section> {
  const pairs = new Map<Section, Section>();
  const [old, now] = [new Set(sectionsOf(before)), new Set(sectionsOf(after))];
  const pair = (section: Section, was: Section | undefined): void => {
    if (!was || !now.has(section) || !old.delete(was)) return;
    now.delete(section);
    pairs.set(section, was);
  };
  const name = ({ id, title, level }: Section): string => (level === 0 ? id : `#${slug(title)}`);
  const content = (each: Section): string => `${isFileSection(each.id) && each.id}\n${sectionText(each).trimEnd()}`;
  for (const key of [(each: Section): string => `${each.parent}\n${content(each)}`, content]) {
    const twins = groupedBy(old, key);
    for (const section of now) pair(section, twins.get(key(section))?.shift());
  }
  const namesakes = groupedBy(old, name);
  for (const [key, sections] of groupedBy(now, name)) {
    const others = namesakes.get(key) ?? [];
    const count = sections.length * others.length;
    if (count > 1 && count <= MOST_COMPARED) {
      const likeness = (a: Section, b: Section): number => similarity(a.body, b.body) + Number(a.parent === b.parent);
      const ranked = sections.flatMap((a) => others.map((b) => ({ a, b, likeness: likeness(a, b) })));
      for (const { a, b } of ranked.sort((x, y) => y.likeness - x.likeness)) pair(a, b);
    } else for (const [index, section] of sections.entries()) pair(section, others[index]);
  }
  return pairs;
}
