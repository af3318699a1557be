import type { Element } from "@xmldom/xmldom";
import { ordinal } from "../ordinal.js";
import type { Styles } from "./styles.js";
import type { WordFile } from "./word-file.js";
import { child, children, descendants, valueAt } from "./xml.js";

export interface Numbered {
  list: string;
  level: number;
  /** What Word shows before the paragraph, such as "3.", "2.1" or "REQ-4". Empty for a bullet. */
  label: string;
}

/** Counts the body's automatic numbers as Word does. */
export function readNumbering(file: WordFile, styles: Styles): Map<Element, Numbered> {
  const part = file.part("numbering");
  const byId = (name: string, key: string): Map<string | null | undefined, Element> =>
    new Map(children(part, name).map((each) => [each.getAttribute(key), each]));
  const [lists, abstracts] = [byId("w:num", "w:numId"), byId("w:abstractNum", "w:abstractNumId")];
  const atLevel = (parent: Element | undefined, name: string, level: number): Element | undefined =>
    children(parent, name).find((each) => each.getAttribute("w:ilvl") === String(level));
  const counters = new Map<Element, (number | undefined)[]>();
  const begun = new Set<string>();
  const numbered = new Map<Element, Numbered>();

  for (const paragraph of descendants(file.body, "w:p")) {
    const list = styles.value(paragraph, "w:pPr", "w:numPr", "w:numId") ?? "";
    const own = abstracts.get(valueAt(lists.get(list), "w:abstractNumId"));
    const link = valueAt(own, "w:numStyleLink");
    const abstract = link ? [...abstracts.values()].find((each) => valueAt(each, "w:styleLink") === link) : own;
    const level = Number(styles.value(paragraph, "w:pPr", "w:numPr", "w:ilvl") ?? 0);
    const override = (at: number): Element | undefined => atLevel(lists.get(list), "w:lvlOverride", at);
    const format = (at: number): Element | undefined => child(override(at), "w:lvl") ?? atLevel(abstract, "w:lvl", at);
    if (!abstract || !format(level) || level > 8) continue;

    const start = (at: number): number => Number(valueAt(format(at), "w:start") ?? 1);
    const counts = counters.get(abstract) ?? [];
    const restart = begun.has(`${list} ${level}`) ? undefined : valueAt(override(level), "w:startOverride");
    counts[level] = restart ? Number(restart) : (counts[level] ?? start(level) - 1) + 1;
    for (let deeper = level + 1; deeper < counts.length; deeper++) {
      if (level < Number(valueAt(format(deeper), "w:lvlRestart") ?? deeper)) counts[deeper] = undefined;
    }
    counters.set(abstract, counts);
    begun.add(`${list} ${level}`);

    const pattern = valueAt(format(level), "w:numFmt") === "bullet" ? "" : (valueAt(format(level), "w:lvlText") ?? "");
    const label = pattern.slice(0, 100).replace(/%([1-9])/g, (_, digit: string) => {
      const at = Number(digit) - 1;
      const kind = child(format(level), "w:isLgl") ? "decimal" : valueAt(format(at), "w:numFmt");
      return ordinal(counts[at] ?? start(at), kind);
    });
    numbered.set(paragraph, { list, level, label: label.trim() });
  }
  return numbered;
}
