import type { Element } from "@xmldom/xmldom";
import type { Styles } from "./styles.js";
import type { WordFile } from "./word-file.js";
import { ancestor, child, children, insertBefore, remove, valueAt } from "./xml.js";

/** Writes on a run what its styles and font make of its text, since the converter reads only the run itself. */
export function stateLook(file: WordFile, styles: Styles, run: Element): void {
  if (!child(run, "w:t")) return;
  const [script, font] = [styles.script(run), styles.symbolFont(run)];
  const stated = [styles.isStruck(run) && file.make("w:strike"), script && file.make("w:vertAlign", { val: script })];
  for (const property of stated) {
    if (!property) continue;
    const properties = child(run, "w:rPr") ?? (run.insertBefore(file.make("w:rPr"), run.firstChild) as Element);
    remove(child(properties, property.nodeName));
    properties.appendChild(property);
  }
  for (const text of font ? children(run, "w:t") : []) {
    for (const char of text.textContent ?? "") {
      const code = (char.charCodeAt(0) & 0xff).toString(16);
      const isSign = /[!-~\u00a1-\u00ff\uf020-\uf0ff]/.test(char);
      insertBefore(text, isSign ? file.make("w:sym", { font, char: code }) : file.make("w:t", {}, char));
    }
    remove(text);
  }
}

/** Writes out the chosen entry of a form's drop-down, which the file holds only as a place in a list. */
export function stateChoice(file: WordFile, list: Element): void {
  const chosen = Number(valueAt(list, "w:result") ?? valueAt(list, "w:default") ?? 0);
  const run = ancestor(list, "w:r");
  if (run) insertBefore(run, file.run(valueAt(children(list, "w:listEntry")[chosen]) ?? ""));
}
