import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { basename, dirname, join, parse, sep } from "node:path";
import type { Crew, Inputs } from "../crew/crew.js";
import { loadCrew } from "../crew/load-crew.js";
import { builtInCrews } from "../crew/package-files.js";
import { mainText } from "../document/artifact.js";
import { readDocument } from "../document/read-document.js";
import { QuorateError } from "../errors.js";
import { runCrew } from "../runner.js";
import { readSource } from "../sources/context-files.js";
import type { Driver } from "./driver.js";
import type { OutputNames } from "./output-names.js";
import type { CrewChoice } from "./views.js";

type Save = (file: File) => Promise<string>;

export function crewChoices(): Promise<CrewChoice[]> {
  return Promise.all(
    builtInCrews().map(async (name) => {
      const { description, inputs, stages } = (await builtIn(name)).definition;
      return { name, description, inputs, takesDocument: Object.values(stages)[0]?.artifact !== "record" };
    }),
  );
}

/** Starts a run from the page's form. No field is ever taken as a path on this machine. */
export async function startRun(form: FormData, driver: Driver, outputs: OutputNames): Promise<string> {
  const crew = await builtIn(textOf(form, "crew"));
  return withUploads(async (save) => {
    const read = async (file: File): Promise<{ text: string; name: string }> => {
      const { artifact } = await readDocument(await save(file));
      return { text: mainText(artifact), name: artifact.main };
    };
    const [[upload], pasted] = [filesOf(form, "document"), textOf(form, "text").replaceAll("\r\n", "\n")];
    if (upload && pasted.trim()) throw new QuorateError("invalid_input", "Paste a document or upload one, not both.");
    const input = upload ? await read(upload) : pasted.trim() ? { text: pasted, name: undefined } : undefined;
    const brief = textOf(form, "brief").trim() || undefined;
    const context = await Promise.all(
      filesOf(form, "context").map(async (file) => {
        const path = await save(file);
        return { name: basename(path), text: await readSource(path) };
      }),
    );
    const set = await inputsOf(form, crew, save);
    const heading = /^#{1,2} (.{1,80})/m.exec(input?.text ?? "")?.[1];
    const title = input?.name ? parse(input.name).name : (heading ?? brief ?? Object.values(set)[0]);
    if (!input && title === undefined) throw new QuorateError("invalid_input", "Give a document, or a brief.");
    const isFolder = Object.values(crew.definition.stages).at(-1)?.artifact === "folder";
    // The page takes the decisions later, but `onPause` tells the run that a person is there to be asked first.
    const pause = { onPause: () => undefined, ...(textOf(form, "pause") && { pause: true }) };
    return outputs.with(String(title ?? "document"), isFolder, (out) =>
      driver.launch((options) => runCrew({ ...options, ...pause, crew, input, brief, context, set, out })),
    );
  });
}

/** Loaded by its name, which must be a built-in one: any other would be read as a file, and may hold code. */
function builtIn(name: string): Promise<Crew> {
  if (builtInCrews().includes(name)) return loadCrew(name);
  throw new QuorateError("invalid_crew", `The studio starts only the built-in crews: ${builtInCrews().join(", ")}.`);
}

async function inputsOf(form: FormData, { definition }: Crew, save: Save): Promise<Inputs> {
  const set: Inputs = {};
  for (const [name, { type }] of Object.entries(definition.inputs)) {
    const [[file], text] = [filesOf(form, `set.${name}`), textOf(form, `set.${name}`).trim()];
    if (type === "file" && text) throw new QuorateError("invalid_option", `The input ${name} must be uploaded.`);
    if (type === "file" && file) set[name] = await save(file);
    else if (text) set[name] = text;
  }
  return set;
}

/** Uploads lie in private folders for as long as `use` takes, and its errors name them without those folders. */
async function withUploads<T>(use: (save: Save) => Promise<T>): Promise<T> {
  const root = await mkdtemp(join(tmpdir(), "quorate-upload-"));
  const paths: string[] = [];
  try {
    return await use(async (file) => {
      const name = file.name.replace(/[^\p{L}\p{N}._ -]/gu, "_").slice(-60);
      const path = join(await mkdtemp(root + sep), name.replace(/^\./, "_"));
      paths.push(path);
      await writeFile(path, Buffer.from(await file.arrayBuffer()));
      return path;
    });
  } catch (cause) {
    if (!(cause instanceof QuorateError)) throw cause;
    const message = paths.reduce((text, path) => text.replaceAll(dirname(path) + sep, ""), cause.message);
    throw new QuorateError(cause.code, message, { cause });
  } finally {
    await rm(root, { recursive: true, force: true });
  }
}

function textOf(form: FormData, name: string): string {
  const value = form.get(name);
  return typeof value === "string" ? value : "";
}

/** A file field that was left empty is sent as a file without a name. */
function filesOf(form: FormData, name: string): File[] {
  return form.getAll(name).filter((value): value is File => typeof value !== "string" && value.name !== "");
}
