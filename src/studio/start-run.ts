import { basename, parse } from "node:path";
import type { Crew, Inputs } from "../crew/crew.js";
import { loadCrew } from "../crew/load-crew.js";
import { builtInCrews } from "../crew/package-files.js";
import { mainText } from "../document/artifact.js";
import { readDocument } from "../document/read-document.js";
import { documentTitle, shortTitle } from "../document/title.js";
import { QuorateError } from "../errors.js";
import { enterAtHumanGate } from "../graph/routes.js";
import { BEFORE_WRITING, openPause } from "../ledger/pauses.js";
import type { RunResult } from "../report/result.js";
import type { Material, RunOptions } from "../run/options.js";
import { prepareRun } from "../run/prepare.js";
import { RunSession } from "../run/run-session.js";
import { driveNew } from "../runner.js";
import type { RunStore } from "../store/store.js";
import type { Driver } from "./driver.js";
import type { OutputNames } from "./output-names.js";
import { parseAmount } from "./parse-amount.js";
import { filesOf, textOf, type Uploads, withUploads } from "./uploads.js";
import type { CrewChoice } from "./views.js";

export function crewChoices(): Promise<CrewChoice[]> {
  return Promise.all(
    builtInCrews().map(async (name) => {
      const { description, inputs, stages } = (await builtIn(name)).definition;
      const artifact = Object.values(stages)[0]?.artifact;
      return { name, description, inputs, takesDocument: artifact !== "record", takesFolder: artifact === "folder" };
    }),
  );
}

/** Starts a run from the page's form. No field is ever taken as a path on this machine. */
export async function startRun(form: FormData, store: RunStore, driver: Driver, outputs: OutputNames): Promise<string> {
  const crew = await builtIn(textOf(form, "crew"));
  return withUploads(async (uploads) => {
    const warnings: string[] = [];
    const input = await inputOf(form, crew, uploads, (message) => warnings.push(message));
    const brief = textOf(form, "brief").trim() || undefined;
    const context = await Promise.all(filesOf(form, "context").map(uploads.save));
    const set = await inputsOf(form, crew, uploads);
    const path = typeof input === "string" ? input : input?.name;
    const pasted = typeof input === "object" ? (documentTitle(input.text) ?? shortTitle(input.text)) : undefined;
    const title = path ? parse(path).name : (pasted ?? brief ?? Object.values(set)[0]);
    if (title === undefined) throw new QuorateError("invalid_input", "Give a document, or a brief.");
    const isFolder = Object.values(crew.definition.stages).at(-1)?.artifact === "folder";
    const given = { crew, input, brief, context, set, ...(textOf(form, "pause") && { pause: true }) };
    const notes = (own: string[]): string[] => [...warnings, ...own].map(uploads.named);
    return outputs.with(String(title), isFolder, (out) =>
      driver.launch((options) => runForReview(store, { ...options, ...given, out }, notes)),
    );
  });
}

/** As `runCrew`, for a person who is at hand: they are asked first, and only their review ends the run. */
async function runForReview(
  store: RunStore,
  options: RunOptions,
  notes: (own: string[]) => string[],
): Promise<RunResult> {
  const { crew, run, blobs } = await prepareRun(options);
  run.settings = { ...run.settings, input: undefined, attended: true, review: true };
  run.warnings = notes(run.warnings);
  const session = new RunSession(store, await store.create(run, { blobs }), crew, run, options);
  return driveNew(session, async () => {
    const ledger = await session.load(run.ledger);
    // No analyst and no vote on an input comes before this writer, and those are where a run otherwise asks.
    if (!options.pause || ledger.next !== "produce" || crew.definition.stages[ledger.stage]?.artifact === "record")
      return;
    openPause(ledger, "questions", BEFORE_WRITING, false);
    enterAtHumanGate(ledger);
    session.stage(ledger);
  });
}

/** An upload goes in by its path, so that the run keeps a Word file's original and the warnings of reading it. */
async function inputOf(
  form: FormData,
  crew: Crew,
  uploads: Uploads,
  warn: (message: string) => void,
): Promise<Material["input"]> {
  const [[upload], folder] = [filesOf(form, "document"), filesOf(form, "folder")];
  const pasted = textOf(form, "text").replaceAll("\r\n", "\n");
  if ([upload, folder[0], pasted.trim()].filter(Boolean).length > 1)
    throw new QuorateError("invalid_input", "Paste a document or upload one, not both.");
  if (folder.length > 0) {
    const { path, skipped } = await uploads.saveFolder(folder);
    if (skipped.length > 0) warn(`Left out, as hidden or oddly named: ${skipped.slice(0, 20).join(", ")}.`);
    return path;
  }
  if (!upload) return pasted.trim() ? { text: pasted } : undefined;
  const path = await uploads.save(upload);
  if (Object.values(crew.definition.stages)[0]?.artifact !== "folder") return path;
  return { text: mainText((await readDocument(path, warn)).artifact), name: basename(path) };
}

/** Loaded by its name, which must be a built-in one: any other would be read as a file, and may hold code. */
function builtIn(name: string): Promise<Crew> {
  if (builtInCrews().includes(name)) return loadCrew(name);
  throw new QuorateError("invalid_crew", `The studio starts only the built-in crews: ${builtInCrews().join(", ")}.`);
}

async function inputsOf(form: FormData, { definition }: Crew, { save }: Uploads): Promise<Inputs> {
  const set: Inputs = {};
  for (const [name, { type }] of Object.entries(definition.inputs)) {
    const [[file], text] = [filesOf(form, `set.${name}`), textOf(form, `set.${name}`).trim()];
    if (type === "file" && text) throw new QuorateError("invalid_option", `The input ${name} must be uploaded.`);
    if (type === "folder" && text)
      throw new QuorateError("invalid_option", `The input ${name} is a folder, which only the command can give.`);
    if (type === "file" && file) set[name] = await save(file);
    else if (text) set[name] = (type === "number" && parseAmount(text)) || text;
  }
  return set;
}
