import { mkdir, readFile, rm } from "node:fs/promises";
import { join } from "node:path";
import writeFileAtomic from "write-file-atomic";
import { hash } from "../store/hash.js";

/**
 * What a person has typed and not yet sent. It is kept on disk, since a browser's own storage goes by the port, which
 * is new at each start.
 */
export class Unsent {
  private readonly folder: string;

  constructor(folder: string) {
    this.folder = join(folder, ".quorate", "unsent");
  }

  async read(key: string): Promise<unknown> {
    return JSON.parse(await readFile(this.pathOf(key), "utf8").catch(() => "{}"));
  }

  async write(key: string, value: unknown): Promise<void> {
    await mkdir(this.folder, { recursive: true });
    await writeFileAtomic(this.pathOf(key), JSON.stringify(value), { mode: 0o600, fsync: false });
  }

  clear(key: string): Promise<void> {
    return rm(this.pathOf(key), { force: true });
  }

  private pathOf(key: string): string {
    return join(this.folder, `${hash(key)}.json`);
  }
}
