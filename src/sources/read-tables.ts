import { checkText } from "../document/check-text.js";
import type { Warn } from "../document/decode.js";
import { readBytes, readText } from "../document/decode.js";
import { LIMITS } from "../document/limits.js";
import { messageOf, QuorateError } from "../errors.js";
import { ROWS_LABEL, rowLine, sheetLabel } from "./places.js";
import { countsOf, tableOf } from "./tables.js";

/** Every sheet, with the values that its formulas had when it was saved. */
export async function readWorkbook(path: string): Promise<string> {
  const bytes = readBytes(path, LIMITS.markupFileBytes);
  const [{ checkUnpackedSize }, { default: readSheets }] = await Promise.all([
    import("../document/office-archive.js"),
    import("read-excel-file/node"),
  ]);
  return asText(path, "Save it again as .xlsx, without a password.", async () => {
    checkUnpackedSize(bytes, path);
    return (await readSheets(bytes)).map(({ sheet, data }) => [
      sheetLabel(sheet),
      data.map((row) => row.map(cellText)),
    ]);
  });
}

export async function readCsv(path: string, warn?: Warn): Promise<string> {
  const { text } = readText(path, LIMITS.textBytes, warn);
  // csv-parse's own detection of the delimiter throws on any character past ASCII.
  const { default: Papa } = await import("papaparse");
  const rows = text.replace(/\r\n?/g, "\n");
  const { delimiter } = Papa.parse(rows, { preview: 50, skipEmptyLines: "greedy" }).meta;
  return asText(path, "Fix that row, or save it as .xlsx.", async () => {
    const { data, errors } = Papa.parse<string[]>(rows, { delimiter });
    if (errors[0]) throw new Error(`row ${(errors[0].row ?? 0) + 1}: ${errors[0].message}`);
    return [[ROWS_LABEL, data]];
  });
}

async function asText(
  path: string,
  advice: string,
  read: () => Promise<[label: string, rows: string[][]][]>,
): Promise<string> {
  const sheets = await read().catch((cause: unknown) => {
    if (cause instanceof QuorateError) throw cause;
    throw new QuorateError("invalid_input", `${path} cannot be read (${messageOf(cause)}). ${advice}`, { cause });
  });
  const text = sheets
    .map(([label, rows]) => [...countsOf(tableOf(label, rows)), label, ...rows.map(rowLine)].join("\n").trimEnd())
    .join("\n");
  checkText(sheets.some(([, rows]) => rows.some(rowLine)) ? text : "", path);
  return text;
}

function cellText(cell: unknown): string {
  if (cell instanceof Date) return cell.toISOString().replace(/T00:00:00\.000Z$|\.\d+Z$/, "");
  // A spreadsheet shows 15 digits, and stores the noise beyond them.
  return String(typeof cell === "number" ? Number(cell.toPrecision(15)) : (cell ?? ""));
}
