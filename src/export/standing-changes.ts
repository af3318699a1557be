import { withoutMarkers } from "../document/markers.js";
import { comparable } from "../document/plain-text.js";
import { sectionsOf } from "../document/sections.js";
import type { Change, Version } from "../ledger/types.js";
import { lineage } from "../ledger/versions.js";
import type { StoredRun } from "../report/stored-run.js";

/** The changes that led to a version, oldest first, less those whose section a person put back as it was, or removed. */
export async function standingChanges(stored: StoredRun, version: Version): Promise<Change[]> {
  const versions = lineage(stored.ledger, version.id).toReversed();
  if (!versions.some(({ author }) => author === "user")) return versions.flatMap(({ changes }) => changes);
  const texts = await Promise.all(
    versions.map(async (each) => {
      const sections = sectionsOf(await stored.artifact(each));
      return new Map(sections.map(({ id, title, body }) => [id, comparable(`${title} ${withoutMarkers(body, true)}`)]));
    }),
  );
  return versions.flatMap(({ changes }, at) =>
    changes.filter(({ section, was = section }) => {
      const undoes = (edit: Map<string, string>, later: number): boolean => {
        if (later <= at || versions[later]?.author !== "user") return false;
        if (edit.get(section) === texts[later - 1]?.get(section)) return false;
        return edit.has(was) ? texts.slice(0, at).some((old) => old.get(was) === edit.get(was)) : !edit.has(section);
      };
      return !texts.some(undoes);
    }),
  );
}
