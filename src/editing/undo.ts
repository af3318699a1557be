import type { Artifact } from "../document/artifact.js";
import { allText, documentOf, mainText } from "../document/artifact.js";
import { withoutInlineMarkers } from "../document/markers.js";
import { sectionText } from "../document/pair-sections.js";
import { passagesOf } from "../document/passages.js";
import { lineEndOf } from "../document/patch.js";
import { coverage, wordsOf } from "../document/plain-text.js";
import { sectionsOf } from "../document/sections.js";
import { isFileSection } from "../document/target.js";
import { authorsFacts, vouchedBy } from "./facts.js";
import { blocksNotIn, blocksOf } from "./revision/blocks.js";
import { putBack } from "./revision/repair-revision.js";
import type { ChangePart, Traced, TracedVersion } from "./trace-sections.js";

/** The newest version without the changes, or parts of changes, that `ids` name. */
export function undoChanges(line: readonly TracedVersion[], ids: readonly string[]): Artifact {
  const newest = line.at(-1);
  if (!newest) return documentOf("");
  let { artifact, sections } = newest;
  const undone: TracedVersion[] = [];
  for (const [index, { parts }] of [...line.entries()].reverse()) {
    const parent = line[index - 1];
    const own = parts.filter(({ id, change }) => ids.includes(id) || ids.includes(change.id));
    if (own.length === 0) continue;
    sections = restored(sections, parent?.sections ?? [], own);
    artifact = assembled(artifact, sections, parent?.sections ?? []);
    if (parent) undone.push(parent);
  }
  return undone.reduce((rest, parent) => withMovedTextBack(parent.artifact, newest.artifact, rest), artifact);
}

function restored(current: readonly Traced[], earlier: readonly Traced[], parts: readonly ChangePart[]): Traced[] {
  const old = new Map(earlier.map((each) => [each.thread, each]));
  const named = new Set(parts.map(({ thread }) => thread));
  const moved = new Set(parts.filter(({ change }) => change.moved).map(({ thread }) => thread));
  const sections = current.flatMap((each) =>
    !named.has(each.thread) ? each : moved.has(each.thread) ? [] : (old.get(each.thread) ?? []),
  );
  const placeOf = (thread: number): number => sections.findIndex((each) => each.thread === thread);
  // One that was moved or removed goes back after the nearest that stood before it, and that one's new subsections.
  for (const [index, each] of earlier.entries()) {
    if (!named.has(each.thread) || placeOf(each.thread) >= 0) continue;
    const previous = earlier.slice(0, index).findLast(({ thread }) => placeOf(thread) >= 0);
    let at = previous ? placeOf(previous.thread) + 1 : 0;
    const isUnder = (next?: Traced): boolean =>
      next !== undefined && !old.has(next.thread) && next.section.level > each.section.level;
    while (isUnder(sections[at])) at++;
    sections.splice(at, 0, each);
  }
  return sections;
}

function assembled(artifact: Artifact, sections: readonly Traced[], earlier: readonly Traced[]): Artifact {
  const eol = lineEndOf(mainText(artifact));
  const isMain = ({ section }: Traced): boolean => !isFileSection(section.id);
  const [main, old] = [sections.filter(isMain), earlier.filter(isMain)];
  const places = new Map(old.map(({ thread }, index) => [thread, index]));
  const texts = main.map(({ thread, section }, index) => {
    const [text, next, at] = [sectionText(section), main[index + 1], places.get(thread) ?? -1];
    const was = old[at] && sectionText(old[at].section);
    // Between the same neighbours as before, it gets back the same blank lines.
    if (was?.trimEnd() === text.trimEnd() && old[at + 1]?.thread === next?.thread) return was;
    if (!next) return text.replace(/(\r\n|\r|\n)\s*$/, "$1");
    const wasLast = sectionsOf(artifact).findLast(({ file }) => file === artifact.main) === section;
    const needsGap = wasLast || old.at(-1)?.section === section || !/[\r\n]$/.test(text);
    return needsGap ? text.trimEnd() + eol + eol : text;
  });
  const others = sections.filter((each) => !isMain(each)).map(({ section }) => [section.file, section.body]);
  return { ...artifact, files: { [artifact.main]: texts.join(""), ...Object.fromEntries(others) } };
}

/** A whole revision moves text between sections, so undoing one of them could take the author's words with it. */
function withMovedTextBack(earlier: Artifact, before: Artifact, after: Artifact): Artifact {
  const wordsIn = (artifact: Artifact): Set<string>[] =>
    Object.values(artifact.files)
      .flatMap(passagesOf)
      .map(({ text }) => new Set(wordsOf(text)));
  const [had, has] = [wordsIn(before), wordsIn(after)];
  const facts = [before, after].map((artifact) => vouchedBy(withoutInlineMarkers(allText(artifact))));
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
