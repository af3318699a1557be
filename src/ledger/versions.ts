import type { Change, Ledger, Version } from "./types.js";

/** Adds a version on top of the working one, and makes it the working one. `artifact` is a hash. */
export function addVersion(
  ledger: Ledger,
  artifact: string,
  author: string,
  changes: Omit<Change, "id">[] = [],
): Version {
  const known = ledger.versions.reduce((count, version) => count + version.changes.length, 0);
  const first = author === "input" && ledger.versions.length === 0;
  const version: Version = {
    id: `v${first ? 0 : Number(ledger.versions.at(-1)?.id.slice(1) ?? 0) + 1}`,
    stage: ledger.stage,
    iteration: ledger.iteration,
    parent: ledger.current,
    at: new Date().toISOString(),
    author,
    artifact,
    changes: changes.map((change, index) => ({ id: `c${known + index + 1}`, ...change })),
  };
  ledger.versions.push(version);
  ledger.current = version.id;
  return version;
}

export function currentVersion(ledger: Ledger): Version | undefined {
  return ledger.versions.find((version) => version.id === ledger.current);
}

/** A version and its ancestors, newest first. */
export function lineage(ledger: Ledger, id: string | null): Version[] {
  const version = ledger.versions.find((each) => each.id === id);
  return version ? [version, ...lineage(ledger, version.parent)] : [];
}

/** The stage's versions since the last change that a person made or asked for, less those that the panel passed over. */
export function contenders(ledger: Ledger): Version[] {
  const versions = ledger.versions.slice(ledger.since.version).filter((version) => version.stage === ledger.stage);
  const chosen = versions.findLastIndex((version) => version.preferred);
  return versions.slice(Math.max(chosen, 0)).filter((version) => version.preferred !== false);
}

/** From here on, versions and rounds are compared only with each other. */
export function startingPoint({ versions, rounds }: Ledger): Ledger["since"] {
  return { version: versions.length, round: rounds.length };
}
