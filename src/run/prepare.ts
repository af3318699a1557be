import { randomBytes } from "node:crypto";
import { basename, extname, resolve } from "node:path";
import { closest } from "fastest-levenshtein";
import type { Crew, Source } from "../crew/crew.js";
import { loadCrew } from "../crew/load-crew.js";
import type { Stage } from "../crew/schema.js";
import { type Artifact, allText, mainText } from "../document/artifact.js";
import type { ReadDocument } from "../document/read-document.js";
import { findSection, sectionsOf } from "../document/sections.js";
import { documentTitle, shortTitle } from "../document/title.js";
import { QuorateError } from "../errors.js";
import { enterAtStart } from "../graph/routes.js";
import { raiseComments } from "../ledger/comments.js";
import { acceptVersion, beginStage, emptyLedger } from "../ledger/stages.js";
import { addVersion } from "../ledger/versions.js";
import { NO_USAGE } from "../models/usage.js";
import { hash } from "../store/hash.js";
import type { RunRecord } from "../store/store.js";
import { gatherSources } from "./gather.js";
import { type Input, readInput, readInputs, readSources, withTemplate } from "./material.js";
import type { RunOptions } from "./options.js";
import { checkOutOption, checkOutput, outputFor } from "./output-path.js";
import { settingsWith } from "./settings.js";
import { storeSource } from "./subject.js";
import { addWarning } from "./warnings.js";

export interface Prepared {
  crew: Crew;
  run: RunRecord;
  blobs: Map<string, string>;
}

type Entry = [name: string, stage: Stage];

export function newRunId(): string {
  return randomBytes(5).toString("hex");
}

/** Reads and checks all that the user gave, and makes the run's first ledger. It calls no model and stores nothing. */
export async function prepareRun(options: RunOptions): Promise<Prepared> {
  const loaded = await loadCrew(options.crew);
  const warnings: string[] = [];
  const warn = (message: string): void => addWarning({ warnings }, message);
  const all = Object.entries(loaded.definition.stages);
  const { slice, earlier } = sliceOf(all, options);
  const [name, first] = slice[0] as Entry;
  const last = slice.at(-1)?.[1];
  const input: ReadDocument | undefined =
    options.input === undefined ? undefined : await readInput(options.input, first, warn);
  const handedOver = input && earlier && asEarlier(loaded, earlier[1], first, input.artifact);
  const isJson = (stage?: Stage): boolean => loaded.code.records[stage?.record ?? ""]?.json === true;
  // A typed record is made from the document, which is then a source and no version of it.
  const isSource = !handedOver && isJson(first);
  if (options.inPlace && isJson(last))
    throw new QuorateError("invalid_option", "--in-place would put a record in the document's place. Use --out.");
  if (input && !handedOver && !isSource && first.artifact === "record") {
    throw new QuorateError(
      "invalid_option",
      `The stage ${name} takes no document. Use --from to name the stage that it is for.`,
    );
  }
  if (!input && first.refines) {
    throw new QuorateError("invalid_input", `The stage ${name} works on an existing document. Give one as the input.`);
  }
  const own = handedOver || isSource ? undefined : input?.artifact;
  const given = await readSources(options, warn);
  const names = slice.map(([each]) => each);
  const { inputs, files } = readInputs(loaded.definition, options.set ?? {}, names, warn);
  if (!input && !options.brief && Object.keys(options.set ?? {}).length === 0) {
    throw new QuorateError("invalid_input", "There is nothing to work on. Give a document, or a brief with --brief.");
  }
  for (const [, stage] of slice)
    await loaded.code.records[stage.record ?? ""]?.check?.({ inputs, sources: [...given, ...files] });

  const stagesRun = slice.map(([, stage]) => stage);
  files.push(...(await gatherSources(stagesRun, { inputs, sources: files, warn, signal: options.signal })));

  const templated = options.template && last ? await withTemplate(last, options.template, warn) : undefined;
  const locked = [...first.locked, ...(options.lock ?? [])];
  if (own) checkLocks(own, locked);
  const stages = slice.map(([each, stage]): Entry => {
    const shaped = stage === last ? (templated?.stage ?? stage) : stage;
    return [each, { ...shaped, locked: [...shaped.locked, ...(options.lock ?? [])] }];
  });
  const crew = { ...loaded, definition: { ...loaded.definition, stages: Object.fromEntries(stages) } };

  const blobs = new Map<string, string>();
  const put = (value: unknown): string => {
    const json = JSON.stringify(value);
    blobs.set(hash(json), json);
    return hash(json);
  };
  const ledger = emptyLedger(handedOver && earlier ? earlier[0] : name, options.brief ?? "");
  const sources = [...(input ? [inputSource(input, handedOver ? earlier?.[0] : undefined)] : []), ...given, ...files];
  if (input && isSource)
    sources[0] = { name: titleOf(options, input), kind: "context", text: mainText(input.artifact) };
  ledger.sources = sources.map((source) => storeSource({ put }, source));
  if (input && !isSource) addVersion(ledger, put(handedOver ?? input.artifact), "input");
  if (handedOver) {
    acceptVersion(ledger);
    beginStage(ledger, name);
  }
  if (input?.word) {
    if (own) ledger.wordFile = put(input.word.bytes.toString("base64"));
    const { source } = raiseComments(ledger, input.word.comments, input.artifact);
    if (source) ledger.sources.push(storeSource({ put }, source));
  }
  enterAtStart(ledger, first);

  const path = typeof options.input === "string" ? resolve(options.input) : undefined;
  const json =
    path && isJson(last) ? `${path.slice(0, path.length - extname(path).length)}.${last?.record}.json` : undefined;
  const { out, written } = outputFor({ ...options, out: options.out ?? json }, path, input);
  const stored = {
    inputs,
    input: options.inPlace ? undefined : path,
    out,
    encoding: isJson(last) ? undefined : input?.encoding,
    guidance: templated?.guidance,
  };
  const settings = settingsWith(stored, { ...options, out });
  const isFolder = last?.artifact === "folder" || Boolean(own?.shards);
  checkOutOption(options, isFolder);
  checkOutput(settings, isFolder, own?.folder?.name);
  const now = new Date().toISOString();
  const run: RunRecord = {
    id: newRunId(),
    crew: crew.definition.name,
    title: titleOf(options, input),
    status: "running",
    exitReason: null,
    message: "",
    createdAt: now,
    updatedAt: now,
    definition: put(crew.definition),
    ledger: put(ledger),
    crewFile: crew.file,
    settings,
    next: [],
    iterations: 0,
    scores: {},
    usage: NO_USAGE,
    elapsedMs: 0,
    written,
    output: null,
    warnings,
  };
  return { crew, run, blobs };
}

function sliceOf(all: Entry[], { from, until }: RunOptions): { slice: Entry[]; earlier?: Entry } {
  const names = all.map(([name]) => name);
  const indexOf = (name: string): number => {
    if (names.includes(name)) return names.indexOf(name);
    throw new QuorateError("invalid_option", `The crew has no stage ${name}. Its stages: ${names.join(", ")}.`);
  };
  const [start, end] = [from ? indexOf(from) : 0, until ? indexOf(until) : names.length - 1];
  if (start > end) throw new QuorateError("invalid_option", `The stage ${from} comes after ${until}.`);
  return { slice: all.slice(start, end + 1), earlier: all[start - 1] };
}

/** The input as the artifact of the stage before the first, if that is what it is. */
function asEarlier(crew: Crew, earlier: Stage, first: Stage, artifact: Artifact): Artifact | undefined {
  const kind = crew.code.records[earlier.record ?? ""];
  if (!kind) return first.refines ? undefined : artifact;
  try {
    return kind.parse(mainText(artifact));
  } catch (error) {
    if (first.artifact === "record" || !(error instanceof QuorateError)) throw error;
    return undefined;
  }
}

function inputSource({ artifact }: Input, stage: string | undefined): Source {
  const text = allText(artifact);
  return stage ? { name: stage, kind: "stage", text } : { name: "the document", kind: "input", text };
}

function checkLocks(artifact: Artifact, locked: readonly string[]): void {
  const sections = sectionsOf(artifact);
  for (const name of locked.filter((each) => !findSection(sections, each))) {
    const nearest = closest(
      name,
      sections.map((section) => section.title),
    );
    throw new QuorateError("invalid_option", `There is no section “${name}” to lock. Did you mean “${nearest}”?`);
  }
}

function titleOf({ input, brief, set = {} }: RunOptions, read: Input | undefined): string {
  const name = read?.artifact.folder?.name ?? (typeof input === "string" ? basename(input) : input?.name);
  const text = read ? mainText(read.artifact) : "";
  return name ?? documentTitle(text) ?? shortTitle(String(brief ?? Object.values(set)[0] ?? text));
}
