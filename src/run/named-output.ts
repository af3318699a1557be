import { existsSync } from "node:fs";
import { basename, dirname, join, sep } from "node:path";
import { deliverable } from "../evaluation/best-version.js";
import type { StoredRun } from "../report/stored-run.js";

/**
 * An output path that ends in `{name}` takes the name of the folder that the run made. Where something else already has
 * that name, the folder goes into `NAME.refined`, and so keeps it.
 */
export async function namedOutput({ run, ledger, artifact }: StoredRun, out: string): Promise<string> {
  const version = basename(out) === "{name}" ? deliverable(ledger) : undefined;
  if (!version) return out;
  const name = basename((await artifact(version)).folder?.name ?? "").replace(/^\.+/, "") || run.crew;
  for (let copy = 0; ; copy++) {
    const path = join(dirname(out), copy === 0 ? "" : `${name}${copy > 1 ? `-${copy}` : ""}.refined`, name);
    if (!existsSync(path) || Object.keys(run.written).some((file) => file.startsWith(path + sep))) return path;
  }
}
