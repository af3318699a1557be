import { readdirSync } from "node:fs";
import { join } from "node:path";
import { slug } from "../document/sections.js";
import type { RunStore } from "../store/store.js";

/** Names outputs in one folder, so that none replaces a file that is there or that another run will write. */
export class OutputNames {
  private readonly reserved = new Set<string>();

  constructor(
    private readonly folder: string,
    private readonly store: RunStore,
  ) {}

  /** Holds a free path while `use` stores the run that takes it. */
  async with<T>(title: string, isFolder: boolean, use: (path: string) => Promise<T>): Promise<T> {
    const claimed = (await this.store.listRuns()).flatMap(({ settings }) => settings.out ?? []);
    const present = readdirSync(this.folder).map((name) => join(this.folder, name));
    const taken = [...claimed, ...present, ...this.reserved].map((path) => path.toLowerCase());
    const name = slug(title.split(/\s+/, 6).join(" ")).replace(/-$/, "");
    for (let copy = 1; ; copy++) {
      // Drafts and reports are written under the same stem.
      const stem = join(this.folder, `${name}${copy > 1 ? `-${copy}` : ""}.refined`);
      if (taken.some((path) => path.startsWith(stem.toLowerCase()))) continue;
      this.reserved.add(stem);
      return use(isFolder ? stem : `${stem}.md`).finally(() => this.reserved.delete(stem));
    }
  }
}
