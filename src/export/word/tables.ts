import type { Element } from "@xmldom/xmldom";
import { child, children, copy, valueAt } from "../../document/word/xml.js";
import { plain, type Table } from "../blocks.js";
import type { Text } from "../spans.js";
import { lookOf, type Writer } from "./writer.js";

/** In twentieths of a point. */
const LETTER_WIDTH = 125;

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
    const cells = children(index === 0 ? head : body, "w:tc");
    const cell = cells.findLast((each) => !child(each, "w:tcPr", "w:gridSpan"));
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
  let merged = 0;
  const made = cells.flatMap((cell, column) => {
    if (column < merged) return [];
    const model = modelOf(column);
    // Columns that are merged in the model are merged here too, unless that would cost a cell's text.
    const wide = Number(valueAt(model, "w:tcPr", "w:gridSpan") ?? 1);
    const isFree = cells.slice(column + 1, column + wide).every((each) => each.spans.length === 0);
    const span = isFree ? Math.min(wide, cells.length - column) : 1;
    merged = column + span;
    const kept = children(child(model, "w:tcPr")).filter((each) =>
      /^w:(tcBorders|shd|tcMar|vAlign)$/.test(each.nodeName),
    );
    const shading = isHeader && !model && make("w:shd", { val: "clear", fill: "E7ECF4" });
    const width = make("w:tcW", { w: widths.slice(column, merged).reduce((sum, each) => sum + each, 0), type: "dxa" });
    const look = model
      ? lookOf(child(model, "w:p"), isHeader)
      : {
          paragraph: make("w:pPr", {}, make("w:spacing", { after: 0 })),
          run: make("w:rPr", {}, make("w:sz", { val: 20 })),
        };
    const spans = isHeader && !model ? cell.spans.map((span) => ({ ...span, bold: true })) : cell.spans;
    return make(
      "w:tc",
      {},
      make(
        "w:tcPr",
        {},
        width,
        span > 1 && make("w:gridSpan", { val: span }),
        shading,
        ...kept.map((each) => copy(each)),
      ),
      writer.text({ ...cell, spans }, look),
    );
  });
  return make("w:tr", {}, make("w:trPr", {}, make("w:cantSplit"), isHeader && make("w:tblHeader")), ...made);
}

function textWidth(section: Element | undefined): number {
  const size = (name: string, key: string): number => Number(child(section, name)?.getAttribute(key));
  return size("w:pgSz", "w:w") - size("w:pgMar", "w:left") - size("w:pgMar", "w:right") || 9000;
}

/** Each column has room for its longest word, and the rest is shared out by the length of its text. */
function columnWidths(rows: readonly Text[][], total: number): number[] {
  const longest = (texts: string[], most: number): number =>
    texts.reduce((length, text) => Math.max(length, Math.min(text.length, most)), 1);
  const sum = (numbers: number[]): number => numbers.reduce((all, each) => all + each, 0);
  const columns = (rows[0] ?? []).map((_, column) => rows.map((row) => (row[column] ? plain(row[column]) : "")));
  const least = columns.map(
    (texts) =>
      (longest(
        texts.flatMap((text) => text.split(/\s/)),
        16,
      ) +
        2) *
      LETTER_WIDTH,
  );
  const lengths = columns.map((texts) => longest(texts, 120));
  const spare = Math.max(total - sum(least), 0);
  const scale = Math.min(total / sum(least), 1);
  return least.map((width, at) => Math.floor(width * scale + (spare * (lengths[at] ?? 0)) / sum(lengths)));
}
