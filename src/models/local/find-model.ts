import { totalmem } from "node:os";
import { basename, resolve } from "node:path";
import { messageOf, QuorateError } from "../../errors.js";
import { ModelError } from "../model-error.js";
import { CATALOG, type CatalogEntry } from "./catalog.js";
import { type LoadedModel, loadModel } from "./loaded-model.js";
import { catalogFile, type FetchOptions, hubFile, isGguf } from "./model-files.js";
import { loadRuntime, type Runtime } from "./runtime.js";

const OTHER_WAYS =
  "For another model, set OPENAI_API_KEY, point OPENAI_BASE_URL at an OpenAI-compatible server, " +
  "or pass --model local:PATH with a GGUF file.";

/** The model that a `local…` name means, loaded, and downloaded first if need be. */
export async function findModel(spec: string, options: FetchOptions): Promise<LoadedModel> {
  if (spec === "local") return firstThatLoads(CATALOG, options);
  const target = spec.slice("local:".length);
  const entry = CATALOG.find(({ name }) => name.toLowerCase() === target.toLowerCase());
  if (entry) return firstThatLoads([entry], options);
  return target.startsWith("hf:") ? fromHub(target.slice("hf:".length), options) : fromPath(resolve(target));
}

async function firstThatLoads(entries: readonly CatalogEntry[], options: FetchOptions): Promise<LoadedModel> {
  const runtime = await requireRuntime();
  const failures: string[] = [];
  for (const entry of entries) {
    try {
      checkMemory(entry);
      const loaded = await loadModel(runtime, await catalogFile(entry, options), entry.name);
      if (failures.length) options.onNotice({ message: `Using the smaller ${entry.name}. ${failures.join(" ")}` });
      return loaded;
    } catch (error) {
      options.signal.throwIfAborted();
      failures.push(`${entry.name} is not available: ${reasonOf(error)}.`);
    }
  }
  throw new ModelError("no_model", `No built-in model could be used. ${failures.join(" ")} ${OTHER_WAYS}`);
}

function checkMemory(entry: CatalogEntry): void {
  const memory = Math.min(totalmem(), process.constrainedMemory() || Infinity);
  if (memory >= entry.memory) return;
  throw new Error(`it needs ${entry.memory / 1e9} GB of memory, and there are ${(memory / 1e9).toFixed(1)}`);
}

async function fromHub(address: string, options: FetchOptions): Promise<LoadedModel> {
  const parts = address.split("/");
  if (parts.length < 3 || !/\.gguf$/i.test(address) || !parts.every((part) => /^\w[\w.+-]*$/.test(part))) {
    throw new QuorateError("invalid_option", `"local:hf:${address}" must have the form local:hf:OWNER/REPO/FILE.gguf.`);
  }
  const runtime = await requireRuntime();
  try {
    const path = await hubFile({ repo: parts.slice(0, 2).join("/"), file: parts.slice(2).join("/") }, options);
    return await loadModel(runtime, path, nameOf(path));
  } catch (cause) {
    options.signal.throwIfAborted();
    const advice = "Check the name, and set HF_TOKEN if the repository is gated.";
    throw new ModelError("no_model", `${address} is not available: ${reasonOf(cause)}. ${advice}`, { cause });
  }
}

async function fromPath(path: string): Promise<LoadedModel> {
  if (!(await isGguf(path))) {
    const names = CATALOG.map(({ name }) => name).join(", ");
    throw new QuorateError(
      "invalid_option",
      `${path} is not a GGUF file. After "local:" give one, or one of ${names}.`,
    );
  }
  const runtime = await requireRuntime();
  try {
    return await loadModel(runtime, path, nameOf(path));
  } catch (cause) {
    const message = `${path} could not be loaded: ${reasonOf(cause)}.`;
    if (cause instanceof runtime.library.InsufficientMemoryError) {
      throw new ModelError("no_model", `${message} ${OTHER_WAYS}`, { cause });
    }
    throw new QuorateError("invalid_option", `${message} Give a whole GGUF file of a chat model.`, { cause });
  }
}

async function requireRuntime(): Promise<Runtime> {
  try {
    return await loadRuntime();
  } catch (cause) {
    if (cause instanceof QuorateError && cause.code === "invalid_option") throw cause;
    const instead = "Or set OPENAI_API_KEY, or point OPENAI_BASE_URL at an OpenAI-compatible server.";
    throw new ModelError("no_model", `The built-in model cannot run: ${reasonOf(cause)}. ${instead}`, { cause });
  }
}

function nameOf(path: string): string {
  return basename(path, ".gguf");
}

function reasonOf(error: unknown): string {
  return messageOf(error).replace(/\.$/, "");
}
