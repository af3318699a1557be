import { type Artifact, withFile } from "./artifact.js";
import { joinSections, sectionsOf, subtree } from "./sections.js";
import { parseTarget } from "./target.js";

/**
 * Puts one section back as it was in `earlier`, byte for byte, or removes it if it was not there. Subsections that
 * came with the change go too, except those in `keep`.
 */
export function restoreSection(current: Artifact, earlier: Artifact, id: string, keep: readonly string[]): Artifact {
  const target = parseTarget(id);
  if (target.kind === "file") {
    const { [target.path]: _, ...others } = current.files;
    const text = earlier.files[target.path];
    return text === undefined ? { ...current, files: others } : withFile(current, target.path, text);
  }
  const old = new Map(sectionsOf(earlier).map((section) => [section.id, section]));
  const sections = sectionsOf(current).filter((section) => section.file === current.main);
  const root = sections.find((section) => section.id === id);
  if (!root) return current;
  const brought = subtree(sections, root).filter(
    (each) => !old.has(each.id) && (each === root || !keep.includes(each.id)),
  );
  const rest = sections.filter((each) => !brought.includes(each));
  const restored = rest.map((each, index) => {
    const was = old.get(each.id);
    // The blank line that was put before an added section goes with it.
    const padded = index === rest.length - 1 && was?.body.trim() === each.body.trim();
    return was && (each === root || padded) ? was : each;
  });
  const text = restored.map((each, index) => {
    const raw = joinSections([each]);
    return index < restored.length - 1 && !/[\r\n]$/.test(raw) ? `${raw}\n\n` : raw;
  });
  return withFile(current, current.main, text.join(""));
}
