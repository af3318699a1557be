import { existsSync, readFileSync } from "node:fs";
import { resolve } from "node:path";
import writeFileAtomic from "write-file-atomic";
import { QuorateError } from "../errors.js";
import { readRun } from "../report/stored-run.js";
import { setAside } from "../run/deliver.js";
import type { StoreOption } from "../run/options.js";
import { checkOutOption, checkOutput, isSameFile } from "../run/output-path.js";
import { withStore } from "../store/open-store.js";
import { type ExportFormat, formatOf } from "./formats.js";
import { type Exported, exportStoredRun } from "./index.js";

export interface ExportOptions extends StoreOption {
  /** The default is `docx`. */
  format?: ExportFormat;
  /** For a Word input: accept the changes, instead of tracking them. */
  clean?: boolean;
}

/** A run's best version as a Word file, a page or Markdown without markers. It calls no model and writes no file. */
export function exportRun(id: string, { store, format = "docx", clean }: ExportOptions = {}): Promise<Exported> {
  return withStore(store, async (open) => exportStoredRun(await readRun(open, id), format, { clean }), {
    create: false,
  });
}

/** Writes the export to `out`, or under its own name in the current folder. Another file there is kept beside it. */
export async function saveExport(
  id: string,
  out: string | undefined,
  options: ExportOptions,
): Promise<{ output: string; warnings: string[] }> {
  checkOutOption({ out, store: options.store }, false);
  const named = out && (formatOf(out) ?? (/\.(md|markdown)$/i.test(out) ? "md" : undefined));
  if (named && options.format && named !== options.format)
    throw new QuorateError(
      "invalid_option",
      `${out} is not a name for a ${options.format} file. Change one of the two.`,
    );
  const { bytes, name, warnings } = await exportRun(id, { ...options, format: options.format ?? (named || undefined) });
  const { settings } = await withStore(options.store, (open) => open.getRun(id), { create: false });
  const output = resolve(out ?? name);
  if (settings.input && isSameFile(output, settings.input))
    throw new QuorateError("invalid_option", `${output} is the run's input. Give another path with --out.`);
  checkOutput({ inputs: {}, out: output }, false);
  if (existsSync(output) && !readFileSync(output).equals(bytes)) warnings.push(setAside(output));
  writeFileAtomic.sync(output, bytes);
  return { output, warnings };
}
