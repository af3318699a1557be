import { existsSync } from "node:fs";
import { basename } from "node:path";
import { closest } from "fastest-levenshtein";
import type { Inputs, Source } from "../crew/crew.js";
import type { CrewDefinition, Stage } from "../crew/schema.js";
import { type Artifact, documentOf, mainText, withFile } from "../document/artifact.js";
import type { Warn } from "../document/decode.js";
import { decode, readBytes } from "../document/decode.js";
import { hideEmbedded } from "../document/embedded.js";
import { checkText, markdownDocument, readDocument } from "../document/read-document.js";
import { QuorateError } from "../errors.js";
import { requirementsFromTemplate, withKnownHeadings } from "../evaluation/requirements.js";
import { withoutHistory } from "../report/history-table.js";
import { isSearched } from "../sources/select-passages.js";
import type { Material } from "./options.js";

const LARGEST_DATA_FILE = 30 * 1024 * 1024;

export interface Input {
  artifact: Artifact;
  encoding: string;
  /** It was not Markdown, so it cannot be written back in place. */
  converted: boolean;
}

export async function readInput(input: NonNullable<Material["input"]>, stage: Stage, warn: Warn): Promise<Input> {
  const read = await readAs(input, stage, warn);
  const artifact = hideEmbedded(read.artifact);
  if (!stage.historyTable) return { ...read, artifact };
  return {
    ...read,
    artifact: withFile(artifact, artifact.main, withoutHistory(mainText(artifact), stage.historyTable)),
  };
}

/** The brief and the context. */
export async function readSources({ brief, context = [] }: Material, warn: Warn): Promise<Source[]> {
  const paths = context.filter((each) => typeof each === "string");
  const texts = context.filter((each) => typeof each !== "string");
  for (const { text, name } of [...texts, ...(brief ? [{ text: brief, name: "The brief" }] : [])])
    checkText(text, name);
  const sources = [
    ...(brief ? [{ name: "brief", kind: "brief" as const, text: brief }] : []),
    ...(paths.length > 0 ? await (await import("../sources/context-files.js")).readContext(paths, warn) : []),
    ...texts.map(({ name, text }): Source => ({ name, kind: "context", text })),
  ];
  if (isSearched(sources))
    warn("The context is large, so each task gets the passages that a search finds for it, and not all of it.");
  return sources;
}

/** Checks `set` against the crew's inputs, and reads those that are files. `stages` are those that will run. */
export function readInputs(
  crew: CrewDefinition,
  set: Inputs,
  stages: readonly string[],
  warn: Warn,
): { inputs: Inputs; files: Source[] } {
  const names = Object.keys(crew.inputs);
  for (const name of Object.keys(set).filter((each) => !names.includes(each))) {
    const hint =
      names.length > 0 ? `Did you mean ${closest(name, names)}? It takes ${names.join(", ")}.` : "It takes none.";
    throw new QuorateError("invalid_option", `The ${crew.name} crew has no input ${name}. ${hint}`);
  }
  const inputs: Inputs = {};
  const files: Source[] = [];
  for (const [name, { type, required, description, default: fallback }] of Object.entries(crew.inputs)) {
    const value = String(set[name] ?? fallback ?? "").trim();
    const refuse = (why: string): never => {
      throw new QuorateError("invalid_option", `${why} Give it with --set ${name}=VALUE. ${description}`.trim());
    };
    if (value === "") {
      if (required === true || (Array.isArray(required) && required.some((stage) => stages.includes(stage))))
        refuse(`The input ${name} is missing.`);
      continue;
    }
    if (type === "number" && !/^\d{1,15}(\.\d{1,15})?$/.test(value))
      refuse(`The input ${name} must be a number, not “${value}”.`);
    const url = value.includes("://") ? value : `https://${value}`;
    if (type === "url" && !(URL.canParse(url) && /^https?:/.test(url)))
      refuse(`The input ${name} must be a URL, not “${value}”.`);
    if (type === "file") files.push({ name, kind: "file", text: readDataFile(value, warn) });
    inputs[name] = { text: value, number: Number(value), url, file: basename(value), folder: value }[type];
  }
  return { inputs, files };
}

/** The user's template names the stage's required sections. Questions on the crew's own then concern the whole. */
export async function withTemplate(
  stage: Stage,
  path: string,
  warn: Warn,
): Promise<{ stage: Stage; guidance: Record<string, string> }> {
  const { sections, guidance } = requirementsFromTemplate(mainText((await readDocument(path, warn)).artifact));
  if (Object.keys(sections).length === 0)
    throw new QuorateError("invalid_input", `The template ${path} has no headings.`);
  return { stage: { ...stage, sections: withKnownHeadings(sections, stage.sections) }, guidance };
}

async function readAs(input: NonNullable<Material["input"]>, stage: Stage, warn: Warn): Promise<Input> {
  const plain = { encoding: "utf-8", converted: false };
  if (typeof input !== "string") {
    const { text, name = "document.md" } = input;
    checkText(text, name);
    if (stage.artifact !== "folder") return { ...plain, artifact: markdownDocument(text, name, warn) };
    const folder = { name: /^name: *([\w-]{1,64})/m.exec(text)?.[1] ?? "folder", binaries: {}, executable: [] };
    return { ...plain, artifact: { ...documentOf(text, stage.main), folder } };
  }
  if (input.includes("\n") && !existsSync(input)) {
    throw new QuorateError("invalid_input", "The input is taken as a path. To give the text itself, use { text }.");
  }
  if (stage.artifact !== "folder") return readDocument(input, warn);
  return { ...plain, artifact: await (await import("../document/read-folder.js")).readFolder(input, stage.main, warn) };
}

function readDataFile(path: string, warn: Warn): string {
  const bytes = readBytes(path, LARGEST_DATA_FILE);
  return bytes.toString("latin1", 0, 4) === "PK\x03\x04"
    ? `base64:${bytes.toString("base64")}`
    : decode(bytes, path, warn).text;
}
