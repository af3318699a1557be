import { existsSync, mkdirSync, readFileSync, realpathSync, renameSync, rmSync } from "node:fs";
import { basename, dirname, join, relative, sep } from "node:path";
import writeFileAtomic from "write-file-atomic";
import type { Artifact } from "../document/artifact.js";
import { encode } from "../document/decode.js";
import { fullText } from "../document/embedded.js";
import { splitShards } from "../document/shards.js";
import { folderFiles, installFolder } from "../document/write-folder.js";
import { messageOf, QuorateError } from "../errors.js";
import { deliverable } from "../evaluation/best-version.js";
import { formatOf } from "../export/formats.js";
import { withHistory } from "../report/history-table.js";
import { renderStageReports } from "../report/stage-reports.js";
import type { StoredRun } from "../report/stored-run.js";
import { hash } from "../store/hash.js";
import type { RunRecord } from "../store/store.js";
import { namedOutput } from "./named-output.js";
import { checkReplaceable, isSameFile } from "./output-path.js";
import { addWarning } from "./warnings.js";

/** `root` is the folder that a folder's file must not leave. */
type File = { bytes: Buffer; executable?: boolean; root?: string };
type Files = Map<string, File>;

/** Writes the best version, the earlier stages' artifacts and the reports, and notes them in the run's record. */
export async function deliver(stored: StoredRun): Promise<void> {
  const { run, ledger } = stored;
  const { out, install, force } = run.settings;
  const version = deliverable(ledger);
  if (out) {
    const { files, output } = await filesOf(stored, await namedOutput(stored, out));
    try {
      for (const [path, file] of files) write(run, path, file);
      removeStale(run, files, Boolean(version && (await stored.artifact(version)).shards));
    } catch (cause) {
      const advice = `Nothing is lost: fix that and \`quorate resume ${run.id}\`, or add --out.`;
      throw new QuorateError("output_unwritable", `The output could not be written: ${messageOf(cause)}. ${advice}`, {
        cause,
      });
    }
    run.output = output;
  }
  if (install && version && run.status === "accepted")
    await installFolder(await stored.artifact(version), install, { force });
}

async function filesOf(stored: StoredRun, out: string): Promise<{ files: Files; output: string | null }> {
  const { run, ledger, crew } = stored;
  const stem = out.replace(/\.(md|mdx|markdown|txt|docx|html?)$/i, "");
  const files: Files = new Map();
  const add = (artifact: Artifact, path: string, text = fullText(artifact), encoding = "utf-8"): void => {
    if (artifact.folder) {
      for (const [name, file] of Object.entries(folderFiles(artifact)))
        files.set(join(path, name), { ...file, root: path });
      return;
    }
    if (artifact.shards && !/\.md$/i.test(path)) {
      for (const [name, content] of Object.entries(splitShards(text, artifact.shards)))
        files.set(join(path, name), { bytes: Buffer.from(content), root: path });
      return;
    }
    for (const [name, content] of Object.entries(artifact.files)) {
      const isMain = name === artifact.main;
      files.set(isMain ? path : `${stem}.${basename(name)}`, {
        bytes: isMain
          ? encode(text, encoding, basename(path), (message) => addWarning(run, message))
          : Buffer.from(content),
      });
    }
  };
  for (const earlier of ledger.versions.filter((each) => each.stage !== ledger.stage && each.id !== "v0")) {
    if (ledger.accepted[earlier.stage] === earlier.id)
      add(await stored.artifact(earlier), `${stem}.${earlier.stage}.md`);
  }

  const [version, stage] = [deliverable(ledger), crew.stages[ledger.stage]];
  let output: string | null = null;
  if (version && stage) {
    const artifact = await stored.artifact(version);
    const unapproved = stage.approval && run.status !== "accepted";
    const suffix =
      Object.keys(crew.stages).at(-1) !== ledger.stage
        ? ledger.stage
        : !unapproved
          ? ""
          : run.status === "rejected"
            ? "rejected"
            : "draft";
    const text = stage.historyTable ? withHistory(fullText(artifact), stage.historyTable, ledger) : fullText(artifact);
    const isLast = suffix !== ledger.stage;
    const format = isLast && !artifact.folder ? formatOf(out) : undefined;
    output = suffix ? `${stem}.${suffix}${artifact.folder ? "" : `.${format ?? "md"}`}` : out;
    if (format) files.set(output, await exported(stored, format));
    else
      add(
        artifact,
        output,
        unapproved && stage.artifact === "document" ? markedAsDraft(text) : text,
        run.settings.encoding,
      );
    if (ledger.wordFile && isLast && format !== "docx" && stage.artifact === "document")
      files.set(wordPath(suffix ? `${stem}.${suffix}` : stem, run.settings.input), await exported(stored, "docx"));
  }
  for (const [name, text] of Object.entries(await reportsOf(stored))) {
    files.set(`${stem}.${name}.md`, { bytes: Buffer.from(text) });
  }
  return { files, output };
}

async function exported(stored: StoredRun, format: "docx" | "html"): Promise<File> {
  const { exportStoredRun, UNPLACED } = await import("../export/index.js");
  const { bytes, warnings } = await exportStoredRun(stored, format);
  const { run } = stored;
  if (format === "docx") run.warnings = run.warnings.filter((earlier) => !earlier.startsWith(UNPLACED));
  for (const warning of warnings) addWarning(run, warning);
  return { bytes };
}

/** Beside the Markdown, under a name that is never the input's. */
function wordPath(stem: string, input: string | undefined): string {
  const path = /\.refined\b/.test(basename(stem)) ? `${stem}.docx` : `${stem}.refined.docx`;
  return input && isSameFile(path, input) ? `${stem}.tracked.docx` : path;
}

/** What stands in the way, and is not this run's own work, is kept beside it. */
function write(run: RunRecord, path: string, { bytes, executable, root }: File): void {
  checkReplaceable(path);
  const found = existsSync(path) ? hash(readFileSync(path)) : undefined;
  // With nothing new to write, a person's edit stays where it is.
  if (found && run.written[path] === hash(bytes) && !run.settings.force) return;
  if (found !== hash(bytes)) {
    if (root) mkdirSync(dirname(path), { recursive: true });
    if (root && relative(realpathSync(root), realpathSync(dirname(path))).startsWith("..")) {
      throw new Error(`${dirname(path)} links to a place outside the output folder`);
    }
    if (found && found !== run.written[path]) run.warnings.push(setAside(path));
    writeFileAtomic.sync(path, bytes, executable ? { mode: 0o755 } : {});
  }
  run.written[path] = hash(bytes);
}

/** Renames a file that is in the way, and returns the warning that says so. */
export function setAside(path: string): string {
  let kept = `${path}.bak`;
  for (let count = 2; existsSync(kept); count++) kept = `${path}.${count}.bak`;
  renameSync(path, kept);
  return `What was in ${basename(path)} is kept as ${basename(kept)}.`;
}

/** A draft goes once it is published or archived, and a section's file with its section, unless a person has edited it. */
function removeStale(run: RunRecord, files: Files, hasShards: boolean): void {
  for (const [path, written] of Object.entries(run.written).filter(([each]) => !files.has(each))) {
    const isStale =
      /\.(draft|rejected)\.(md|docx|html)$/.test(path) || (hasShards && path.startsWith(`${run.settings.out}${sep}`));
    if (isStale && existsSync(path) && hash(readFileSync(path)) === written) rmSync(path);
    delete run.written[path];
  }
}

function markedAsDraft(text: string): string {
  const [opening, eol] = /^\ufeff?---(\r?\n)/.exec(text) ?? [];
  if (!opening) return `---\ndraft: true\n---\n\n${text}`;
  const end = text.indexOf(`${eol}---`, opening.length);
  const fields = text.slice(opening.length, end + (eol?.length ?? 0));
  return `${opening}draft: true${eol}${fields.replace(/^draft:.*\r?\n/m, "")}${text.slice(opening.length + fields.length)}`;
}

/** A template can name a field that its record turns out to lack. That must not cost the document. */
async function reportsOf(stored: StoredRun): Promise<Record<string, string>> {
  try {
    return await renderStageReports(stored);
  } catch (error) {
    if (!(error instanceof QuorateError && error.code === "invalid_crew")) throw error;
    addWarning(stored.run, `The crew's reports were not written. ${error.message}`);
    return {};
  }
}
