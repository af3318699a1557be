import type { Element } from "@xmldom/xmldom";
import { comparable, similarity } from "../../document/plain-text.js";
import { ancestor, child, children, insertAfter, insertBefore, valueAt } from "../../document/word/xml.js";
import { align } from "../align.js";
import { plain, type Table } from "../blocks.js";
import type { Text } from "../spans.js";
import { editText, type Tools } from "./edit-text.js";
import { typedIn } from "./new-paragraph.js";
import type { Original } from "./original.js";
import { makeRow } from "./tables.js";
import { wordsIn } from "./word-diff.js";

export function keyOf(texts: readonly Text[]): string {
  return texts
    .map(({ spans }) =>
      wordsIn(spans)
        .map(({ key }) => key)
        .join("")
        .trim(),
    )
    .join("\n");
}

/** Edits a table's cells, and adds and removes its rows. Returns the rows that differ. */
export function editTable(tools: Tools, original: Original, table: Element, before: Table, after: Table): Element[] {
  const { paragraphsOf } = original;
  const rowOf = (cells: readonly Text[]): Element | undefined => ancestor(cells.flatMap(paragraphsOf)[0], "w:tr");
  const widths = children(child(table, "w:tblGrid")).map((column) => Number(column.getAttribute("w:w")) || 1000);
  const body = before.rows.slice(1).flatMap((cells) => rowOf(cells) ?? []);
  const edited: Element[] = [];
  let previous: Element | undefined;
  for (const { before: old, after: fresh } of align(before.rows, after.rows, keyOf, rowLikeness)) {
    const row = old && rowOf(old);
    if (old && fresh && row) {
      const changed = old.filter((cell, at) => {
        const paragraphs = paragraphsOf(cell);
        const bare = (text?: Text): Text["spans"] => typedIn(original, paragraphs[0], text?.spans ?? []);
        return editText(tools, paragraphs, bare(cell), bare(fresh[at]));
      });
      for (const [at, cell] of old.entries()) {
        const paragraphs = paragraphsOf(cell);
        tools.writer.noteOn(fresh[at], paragraphs.length > 0 ? paragraphs : [row]);
      }
      if (changed.length > 0) edited.push(row);
    } else if (row) {
      tools.tracker.deleteWhole(row, false);
      edited.push(row);
    } else if (fresh) {
      // Where rows alternate in colour, it is the row before the last that this one should look like.
      const model = previous ? (body[body.indexOf(previous) - 1] ?? body[0] ?? previous) : child(table, "w:tr");
      const columns = children(model, "w:tc").flatMap((cell) =>
        Array<Element>(Math.min(Number(valueAt(cell, "w:tcPr", "w:gridSpan")) || 1, 63)).fill(cell),
      );
      const cells = fresh.map((cell, at) => ({
        ...cell,
        spans: typedIn(original, child(columns[at], "w:p"), cell.spans),
      }));
      const added = makeRow(tools.writer, cells, widths, (column) => columns[column], fresh === after.rows[0]);
      tools.tracker.insertWhole(added);
      if (previous) insertAfter(previous, added);
      else if (model) insertBefore(model, added);
      edited.push(added);
      previous = added;
    }
    previous = row ?? previous;
  }
  return edited;
}

function rowLikeness(before: readonly Text[], after: readonly Text[]): number {
  const [old, fresh] = [before.map(plain), after.map(plain)];
  const likeness = similarity(old.join(" "), fresh.join(" "));
  if (old[0]?.trim() && comparable(old[0]) === comparable(fresh[0] ?? "")) return likeness + 0.5;
  // A template's blank row is there to be filled.
  return likeness >= 0.3 ? likeness : old.join("").trim() ? 0 : 0.1;
}
