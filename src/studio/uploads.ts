import { mkdir, mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { dirname, join, sep } from "node:path";
import { isSafePath } from "../document/artifact.js";
import { QuorateError } from "../errors.js";

export interface Uploads {
  /** Gives the path of a copy. */
  save(file: File): Promise<string>;
  /** The same for a chosen folder, whose files are named by their paths in it. `skipped` have no safe one. */
  saveFolder(files: readonly File[]): Promise<{ path: string; skipped: string[] }>;
  /** A message that names the uploads without the folders that hold them. */
  named(message: string): string;
}

/** Uploads lie in private folders for as long as `use` takes. */
export async function withUploads<T>(use: (uploads: Uploads) => Promise<T>): Promise<T> {
  const root = await mkdtemp(join(tmpdir(), "quorate-upload-"));
  const homes: string[] = [];
  const newHome = async (): Promise<string> => {
    const home = await mkdtemp(root + sep);
    homes.push(home);
    return home;
  };
  const write = async (path: string, file: File): Promise<string> => {
    const bytes = Buffer.from(await file.arrayBuffer());
    await mkdir(dirname(path), { recursive: true });
    // A browser does not say which files are executable.
    await writeFile(path, bytes, { mode: bytes.toString("latin1", 0, 2) === "#!" ? 0o700 : 0o600 });
    return path;
  };
  const uploads: Uploads = {
    async save(file) {
      const name = file.name.replace(/[^\p{L}\p{N}._ -]/gu, "_").slice(-60);
      return write(join(await newHome(), name.replace(/^\./, "_")), file);
    },
    async saveFolder(files) {
      const safe = files.filter(({ name }) => isSafePath(name));
      const [top = ""] = safe[0]?.name.split("/") ?? [];
      const hasTop = safe.every(({ name }) => name.startsWith(`${top}/`));
      const home = join(await newHome(), hasTop ? "" : "folder");
      for (const file of safe) await write(join(home, file.name), file);
      const skipped = files.filter((file) => !safe.includes(file)).map(({ name }) => name);
      return { path: hasTop ? join(home, top) : home, skipped };
    },
    named: (message) => homes.reduce((text, home) => text.replaceAll(home + sep, ""), message),
  };
  try {
    return await use(uploads);
  } catch (cause) {
    throw cause instanceof QuorateError ? new QuorateError(cause.code, uploads.named(cause.message), { cause }) : cause;
  } finally {
    await rm(root, { recursive: true, force: true });
  }
}

export function textOf(form: FormData, name: string): string {
  const value = form.get(name);
  return typeof value === "string" ? value : "";
}

/** A file field that was left empty is sent as a file without a name. */
export function filesOf(form: FormData, name: string): File[] {
  return form.getAll(name).filter((value): value is File => typeof value !== "string" && value.name !== "");
}
