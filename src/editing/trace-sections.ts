import { type Artifact, documentOf } from "../document/artifact.js";
import { pairSections, sectionText } from "../document/pair-sections.js";
import { type Section, sectionsOf } from "../document/sections.js";
import type { Change, Version } from "../ledger/types.js";

/** A section in one version. Its `thread` is the same in every version, whatever its title, place or id. */
export interface Traced {
  thread: number;
  section: Section;
}

/** What one change did to one section. A change that brought subsections has a part for each. */
export interface ChangePart {
  /** The change's id, or `ID/SECTION` where it has several parts. */
  id: string;
  change: Change;
  thread: number;
}

export interface TracedVersion {
  version: Version;
  artifact: Artifact;
  sections: Traced[];
  parts: ChangePart[];
}

/** Follows each section through a lineage, which is given newest first and returned oldest first. */
export async function traceSections(
  line: readonly Version[],
  artifactOf: (version: Version) => Promise<Artifact>,
): Promise<TracedVersion[]> {
  const traced: TracedVersion[] = [];
  let threads = 0;
  for (const version of line.toReversed()) {
    const [artifact, parent] = [await artifactOf(version), traced.at(-1)];
    const old = parent?.sections ?? [];
    const threadOf = new Map(old.map(({ section, thread }) => [section, thread]));
    const pairs = pairSections(parent?.artifact ?? documentOf(""), artifact);
    const paired = new Set(pairs.values());
    const gone = old.filter(({ section }) => !paired.has(section));
    const sections = sectionsOf(artifact).map((section): Traced => {
      const was = version.changes.find((change) => change.was && change.section === section.id)?.was;
      const earlier = pairs.get(section) ?? gone.find((each) => each.section.id === was)?.section;
      return { section, thread: (earlier && threadOf.get(earlier)) ?? threads++ };
    });
    traced.push({ version, artifact, sections, parts: partsOf(version.changes, old, sections, gone) });
  }
  return traced;
}

function partsOf(changes: readonly Change[], old: Traced[], now: Traced[], gone: Traced[]): ChangePart[] {
  const texts = new Map(old.map(({ thread, section }) => [thread, sectionText(section).trimEnd()]));
  const differing = now.filter(({ thread, section }) => texts.get(thread) !== sectionText(section).trimEnd());
  const rootOf = ({ kind, section: id, title, moved }: Change): Traced | undefined => {
    if (kind === "removed") return gone.find(({ section }) => section.id === id);
    // An edit by section names its place as it was, and a new namesake above it takes that id.
    const named = now.find(({ section }) => section.id === id);
    if (named && (moved || differing.includes(named))) return named;
    return differing.find(({ section }) => section.title === title) ?? named;
  };
  const roots = new Map(changes.map((change) => [change, rootOf(change)]));
  const claimed = new Set(roots.values());
  return [...roots].flatMap(([change, root]) => {
    if (!root) return [];
    const own = [root];
    const { level } = root.section;
    for (const next of change.kind === "removed" ? [] : now.slice(now.indexOf(root) + 1)) {
      if (next.section.level <= level || claimed.has(next)) break;
      if (!texts.has(next.thread)) own.push(next);
    }
    return own.map(({ thread, section }) => ({
      id: own.length > 1 ? `${change.id}/${section.id}` : change.id,
      change,
      thread,
    }));
  });
}
