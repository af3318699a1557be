import type { Element } from "@xmldom/xmldom";
import type { WordFile } from "../../document/word/word-file.js";
import { child, children, insertBefore, valueAt } from "../../document/word/xml.js";

const HEADING_SIZES = [36, 28, 24, 22, 22, 22];

/** The id of the file's style of that name. A file that has none gets a plain one. */
export function styleId(file: WordFile, name: `heading ${number}` | "Quote" | "Source Code"): string {
  const styles = file.ensurePart("styles");
  const found = children(styles, "w:style").find(
    (each) => valueAt(each, "w:name")?.toLowerCase() === name.toLowerCase(),
  );
  if (found) return found.getAttribute("w:styleId") ?? "";
  const make = file.make.bind(file);
  const id = name.replace(" ", "").replace("heading", "Heading");
  const level = Number(name.split(" ")[1]);
  const [paragraph, run] = level
    ? [
        [make("w:keepNext"), make("w:spacing", { before: 280, after: 100 }), make("w:outlineLvl", { val: level - 1 })],
        [make("w:b"), make("w:color", { val: "1F3864" }), make("w:sz", { val: HEADING_SIZES[level - 1] })],
      ]
    : name === "Quote"
      ? [[make("w:ind", { left: 567 })], [make("w:i")]]
      : [[make("w:shd", { val: "clear", fill: "F2F2F2" })], [monospace(file), make("w:sz", { val: 18 })]];
  const content = [
    make("w:name", { val: name }),
    make("w:qFormat"),
    make("w:pPr", {}, ...paragraph),
    make("w:rPr", {}, ...run),
  ];
  styles.appendChild(make("w:style", { type: "paragraph", styleId: id }, ...content));
  return id;
}

export function monospace(file: WordFile): Element {
  return file.make("w:rFonts", { ascii: "Consolas", hAnsi: "Consolas" });
}

/** The type and spacing of a new file. */
export function addDefaults(file: WordFile): void {
  const make = file.make.bind(file);
  const type = make("w:rPr", {}, make("w:rFonts", { ascii: "Calibri", hAnsi: "Calibri" }), make("w:sz", { val: 22 }));
  const spacing = make("w:pPr", {}, make("w:spacing", { after: 120, line: 264, lineRule: "auto" }));
  const styles = file.ensurePart("styles");
  styles.appendChild(make("w:docDefaults", {}, make("w:rPrDefault", {}, type), make("w:pPrDefault", {}, spacing)));
  styles.appendChild(
    make("w:style", { type: "paragraph", default: 1, styleId: "Normal" }, make("w:name", { val: "Normal" })),
  );
  // Without this, Word opens the file in its mode for old documents.
  const mode = { name: "compatibilityMode", uri: "http://schemas.microsoft.com/office/word", val: 15 };
  file.ensurePart("settings").appendChild(make("w:compat", {}, make("w:compatSetting", mode)));
}

/** Adds a list of bullets, or of numbers from `start`, and returns its id. */
export function addList(file: WordFile, start: number | undefined): number {
  const make = file.make.bind(file);
  const part = file.ensurePart("numbering");
  const unused = (name: string, key: string): number =>
    children(part, name).reduce((most, each) => Math.max(most, Number(each.getAttribute(key)) || 0), 0) + 1;
  const [abstractNumId, numId] = [unused("w:abstractNum", "w:abstractNumId"), unused("w:num", "w:numId")];
  const levels = Array.from({ length: 9 }, (_, ilvl) =>
    make(
      "w:lvl",
      { ilvl },
      make("w:start", { val: start ?? 1 }),
      make("w:numFmt", { val: start === undefined ? "bullet" : "decimal" }),
      make("w:lvlText", { val: start === undefined ? "•◦"[ilvl % 2] : `%${ilvl + 1}.` }),
      make("w:pPr", {}, make("w:ind", { left: 720 * (ilvl + 1), hanging: 360 })),
    ),
  );
  const list = make("w:num", { numId }, make("w:abstractNumId", { val: abstractNumId }));
  part.insertBefore(list, child(part, "w:numIdMacAtCleanup") ?? null);
  insertBefore(child(part, "w:num") ?? list, make("w:abstractNum", { abstractNumId }, ...levels));
  return numId;
}
