import { randomUUID } from "node:crypto";
import { existsSync, rmSync } from "node:fs";
import { type FileHandle, mkdir, open, readdir, rename, rm, stat } from "node:fs/promises";
import { homedir } from "node:os";
import { dirname, join } from "node:path";
import type { ModelNotice } from "../types.js";
import { CATALOG, type CatalogEntry } from "./catalog.js";
import { convertToGguf } from "./convert.js";
import { HubRefusal, streamHubFile, type Transfer } from "./hub.js";

const NOTICE_MS = 500;
const ABANDONED_MS = 3_600_000;

export interface FetchOptions {
  signal: AbortSignal;
  onNotice(notice: ModelNotice): void;
}

function modelsFolder(): string {
  return process.env.QUORATE_MODELS || join(homedir(), ".cache", "quorate", "models");
}

/** Whether a built-in model has been downloaded. */
export function hasCatalogFile(): boolean {
  return CATALOG.some(({ name }) => existsSync(join(modelsFolder(), `${name}.gguf`)));
}

/** The path of a catalog model, which is downloaded the first time. */
export function catalogFile(entry: CatalogEntry, options: FetchOptions): Promise<string> {
  return writeOnce(join(modelsFolder(), `${entry.name}.gguf`), async (file) => {
    if (entry.published) {
      try {
        return await download(entry.published, file, reporting(`Downloading ${entry.name}`, options));
      } catch (error) {
        if (!(error instanceof HubRefusal)) throw error;
        await file.truncate();
      }
    }
    await convertToGguf(entry, file, reporting(`Downloading and converting ${entry.name}`, options));
  });
}

/** The path of any GGUF file on the hub, which is downloaded the first time. */
export function hubFile(source: { repo: string; file: string }, options: FetchOptions): Promise<string> {
  return writeOnce(join(modelsFolder(), source.repo, source.file), (file) =>
    download(source, file, reporting(`Downloading ${source.file}`, options)),
  );
}

export async function isGguf(path: string): Promise<boolean> {
  const file = await open(path).catch(() => undefined);
  try {
    const start = await file?.read(Buffer.alloc(4), 0, 4, 0).catch(() => undefined);
    return start?.buffer.toString() === "GGUF";
  } finally {
    await file?.close();
  }
}

async function download(source: { repo: string; file: string }, file: FileHandle, transfer: Transfer): Promise<void> {
  for await (const chunk of streamHubFile(source.repo, source.file, transfer)) await file.appendFile(chunk);
}

/** The file appears whole or not at all, even when two processes fetch it at once. */
async function writeOnce(path: string, write: (file: FileHandle) => Promise<void>): Promise<string> {
  if (existsSync(path)) return path;
  await mkdir(dirname(path), { recursive: true });
  await removeAbandoned(dirname(path));
  const partial = `${path}.${randomUUID()}.partial`;
  const file = await open(partial, "wx");
  const discard = (): void => rmSync(partial, { force: true });
  process.once("exit", discard);
  try {
    await write(file)
      .then(() => file.sync())
      .finally(() => file.close());
    if (!(await isGguf(partial))) throw new Error("what the hub sent is not a GGUF file");
    await rename(partial, path);
    return path;
  } finally {
    process.off("exit", discard);
    discard();
  }
}

/** A killed process cannot remove its own partial file. */
async function removeAbandoned(folder: string): Promise<void> {
  for (const name of await readdir(folder)) {
    if (!/\.[0-9a-f-]{36}\.partial$/.test(name)) continue;
    const stats = await stat(join(folder, name)).catch(() => undefined);
    if (stats && Date.now() - stats.mtimeMs > ABANDONED_MS) await rm(join(folder, name), { force: true });
  }
}

function reporting(message: string, { signal, onNotice }: FetchOptions): Transfer {
  let last = 0;
  return {
    signal,
    onBytes(done, total) {
      if (last && (!total || (done < total && Date.now() - last < NOTICE_MS))) return;
      last = Date.now();
      onNotice(total ? { message, progress: { done, total } } : { message });
    },
  };
}
