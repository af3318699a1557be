import type { Ledger, Version } from "../store/ledger.js";
import { missedChecks } from "./gate.js";

/** Positive when `a` is better by gate, missed thresholds, then `overall`. A missing score does not rank. */
export function compareVersions(a: Version, b: Version): number {
  const [x, y] = [a.scores?.overall, b.scores?.overall];
  const comparable = typeof x === "number" && typeof y === "number" && a.judged === b.judged;
  return (
    Number(a.gate?.passed) - Number(b.gate?.passed) ||
    missedChecks(b.gate).length - missedChecks(a.gate).length ||
    (comparable ? x - y : 0)
  );
}

/** Of equals, the one that addressed the most feedback, then the earlier. Without metrics, the latest. */
export function bestVersion(versions: readonly Version[]): Version | undefined {
  return versions
    .filter((version) => version.gate)
    .reduce<Version | undefined>((best, version) => {
      if (!best) return version;
      const unscored = Object.keys(version.scores ?? {}).length === 0;
      const tie = unscored ? 1 : (version.addressed ?? 0) - (best.addressed ?? 0);
      return (compareVersions(version, best) || tie) > 0 ? version : best;
    }, undefined);
}

/** The stage's versions since the last change that a person made or asked for. */
export function contenders(ledger: Ledger): Version[] {
  return ledger.versions.slice(ledger.since.version).filter((version) => version.stage === ledger.stage);
}

export function currentVersion(ledger: Ledger): Version | undefined {
  return ledger.versions.find((version) => version.id === ledger.current);
}

/** What the run delivers if it ends now. An exit or a pause has already settled on its version. */
export function deliverable(ledger: Ledger): Version | undefined {
  const settled = ledger.next === "ask" || ledger.next === "finish";
  return (settled ? undefined : bestVersion(contenders(ledger))) ?? currentVersion(ledger);
}

/** A version and its ancestors, newest first. */
export function lineage(ledger: Ledger, id: string | null): Version[] {
  const version = ledger.versions.find((each) => each.id === id);
  return version ? [version, ...lineage(ledger, version.parent)] : [];
}
