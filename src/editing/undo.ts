import type { Artifact } from "../document/artifact.js";
import { mainText, withFile } from "../document/artifact.js";
import { withoutInlineMarkers } from "../document/markers.js";
import { passagesOf } from "../document/passages.js";
import { lineEndOf } from "../document/patch.js";
import { coverage, wordsOf } from "../document/plain-text.js";
import { restoreSection } from "../document/restore.js";
import { sectionsOf } from "../document/sections.js";
import { isFileSection } from "../document/target.js";
import type { Change } from "../ledger/types.js";
import { authorsFacts, vouchedBy } from "./facts.js";
import { blocksNotIn, blocksOf } from "./revision/blocks.js";
import { putBack } from "./revision/repair-revision.js";

/** Takes one change back. `keep` holds the sections that other changes made. */
export function undoChange(current: Artifact, earlier: Artifact, change: Change, keep: readonly string[]): Artifact {
  const { section, kind, was, moved } = change;
  if (isFileSection(section) || !(was || moved || kind === "removed"))
    return restoreSection(current, earlier, section, keep);
  const old = sectionsOf(earlier).filter(({ file }) => file === earlier.main);
  const restored = old.find(({ id }) => id === (was ?? section));
  if (!restored) return current;
  const sections = sectionsOf(current).filter(({ file }) => file === current.main);
  const rest = sections.filter(({ id }) => id !== section);
  const previous = old.slice(0, old.indexOf(restored)).findLast(({ id }) => rest.some((each) => each.id === id));
  const at =
    was && !moved
      ? sections.findIndex(({ id }) => id === section)
      : rest.findIndex(({ id }) => id === previous?.id) + 1;
  const eol = lineEndOf(mainText(current));
  const texts = rest.toSpliced(Math.max(at, 0), 0, restored).map(({ heading, body }, index) => {
    const text = heading + body;
    return index === rest.length || /(\r\n|\r|\n)\s*\1$/.test(text.slice(-20)) ? text : text.trimEnd() + eol + eol;
  });
  return withFile(current, current.main, texts.join(""));
}

/** A whole revision moves text between sections, so undoing one of them could take the author's words with it. */
export function withMovedTextBack(earlier: Artifact, before: Artifact, after: Artifact): Artifact {
  const wordsIn = (artifact: Artifact): Set<string>[] =>
    Object.values(artifact.files)
      .flatMap(passagesOf)
      .map(({ text }) => new Set(wordsOf(text)));
  const [had, has] = [wordsIn(before), wordsIn(after)];
  const facts = [before, after].map((artifact) =>
    vouchedBy(withoutInlineMarkers(Object.values(artifact.files).join("\n\n"))),
  );
  const lost = blocksNotIn(blocksOf(earlier), blocksOf(after))
    .flatMap(({ text }) => passagesOf(text))
    .filter(({ kind, text }) => {
      const isIn = (passages: Set<string>[]): boolean => passages.some((words) => coverage(text, words) >= 0.6);
      const losesFact = authorsFacts(text).some(({ key }) => facts[0]?.has(key) && !facts[1]?.has(key));
      return losesFact || (kind !== "heading" && isIn(had) && !isIn(has));
    });
  return putBack(
    earlier,
    after,
    lost.map(({ text }) => text),
    new Set(),
  );
}
