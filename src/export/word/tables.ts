import type { Element } from "@xmldom/xmldom";
import { child, children, copy } from "../../document/word/xml.js";
import { plain, type Table } from "../blocks.js";
import type { Text } from "../spans.js";
import { lookOf, type Writer } from "./writer.js";

/** A new table across the page. It looks like `model`, one of the author's, if there is one. */
export function makeTable(writer: Writer, { rows }: Table, model?: Element): Element {
  const make = writer.file.make.bind(writer.file);
  const widths = columnWidths(rows, textWidth(child(writer.file.body, "w:sectPr")));
  const sides = ["top", "left", "bottom", "right", "insideH", "insideV"];
  const borrowed = (name: string): Element | undefined => {
    const found = child(model, "w:tblPr", name);
    return found && copy(found);
  };
  const plainBorders = sides.map((side) => make(`w:${side}`, { val: "single", sz: 4, color: "BFBFBF" }));
  const margins = sides.slice(0, 4).map((side, index) => make(`w:${side}`, { w: index % 2 ? 100 : 40, type: "dxa" }));
  const properties = make(
    "w:tblPr",
    {},
    borrowed("w:tblStyle"),
    make("w:tblW", { w: widths.reduce((sum, width) => sum + width, 0), type: "dxa" }),
    borrowed("w:tblBorders") ?? (!borrowed("w:tblStyle") && make("w:tblBorders", {}, ...plainBorders)),
    make("w:tblLayout", { type: "fixed" }),
    model ? borrowed("w:tblCellMar") : make("w:tblCellMar", {}, ...margins),
    borrowed("w:tblLook"),
  );
  const [head, body = head] = children(model, "w:tr");
  const grid = make("w:tblGrid", {}, ...widths.map((w) => make("w:gridCol", { w })));
  const made = rows.map((row, index) => {
    const cell = children(index === 0 ? head : body, "w:tc").at(-1);
    return makeRow(writer, row, widths, () => cell, index === 0);
  });
  return make("w:tbl", {}, properties, grid, ...made);
}

/** `modelOf` gives the author's cell that a column should look like. */
export function makeRow(
  writer: Writer,
  cells: readonly Text[],
  widths: readonly number[],
  modelOf: (column: number) => Element | undefined,
  isHeader = false,
): Element {
  const make = writer.file.make.bind(writer.file);
  const made = cells.map((cell, column) => {
    const model = modelOf(column);
    const kept = children(child(model, "w:tcPr")).filter((each) =>
      /^w:(tcBorders|shd|tcMar|vAlign)$/.test(each.nodeName),
    );
    const shading = isHeader && !model && make("w:shd", { val: "clear", fill: "E7ECF4" });
    const width = widths[column] !== undefined && make("w:tcW", { w: widths[column], type: "dxa" });
    const look = model
      ? lookOf(child(model, "w:p"), isHeader)
      : { paragraph: make("w:pPr", {}, make("w:spacing", { after: 0 })) };
    const spans = isHeader && !model ? cell.spans.map((span) => ({ ...span, bold: true })) : cell.spans;
    return make(
      "w:tc",
      {},
      make("w:tcPr", {}, width, shading, ...kept.map((each) => copy(each))),
      writer.text({ ...cell, spans }, look),
    );
  });
  return make("w:tr", {}, isHeader && make("w:trPr", {}, make("w:tblHeader")), ...made);
}

function textWidth(section: Element | undefined): number {
  const size = (name: string, key: string): number => Number(child(section, name)?.getAttribute(key));
  return size("w:pgSz", "w:w") - size("w:pgMar", "w:left") - size("w:pgMar", "w:right") || 9000;
}

/** Wider for more text, but less than in proportion, so that short columns stay readable. */
function columnWidths(rows: readonly Text[][], total: number): number[] {
  const weights = (rows[0] ?? []).map((_, column) =>
    Math.sqrt(
      rows.reduce((most, row) => Math.max(most, Math.min(row[column] ? plain(row[column]).length : 0, 150)), 8),
    ),
  );
  const sum = weights.reduce((all, weight) => all + weight, 0);
  return weights.map((weight) => Math.floor((total * weight) / sum));
}
