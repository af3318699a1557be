import type { Ledger, Version } from "../ledger/types.js";
import { contenders, currentVersion } from "../ledger/versions.js";
import { missedChecks } from "./gate.js";
import { steeringScores } from "./scores.js";

/** Positive when `a` is better by gate, missed thresholds, then `overall`. A missing score does not rank. */
export function compareVersions(a: Version, b: Version): number {
  const [x, y] = [steeringScores(a).overall, steeringScores(b).overall];
  const comparable = typeof x === "number" && typeof y === "number" && !a.judged === !b.judged;
  return (
    Number(a.gate?.passed) - Number(b.gate?.passed) ||
    missedChecks(b.gate).length - missedChecks(a.gate).length ||
    (comparable ? x - y : 0)
  );
}

/**
 * The best of versions given oldest first. Judged and measured scores are not comparable, so each kind is ranked on
 * its own, and a version without a judged score counts only until a later one gets one.
 */
export function bestVersion(versions: readonly Version[]): Version | undefined {
  const gated = versions.filter((version) => version.gate);
  const fewest = Math.min(...gated.map((version) => missedChecks(version.gate).length));
  const leading = gated.filter((version) => missedChecks(version.gate).length === fewest);
  const isJudged = ({ judged, scores }: Version): boolean => Boolean(judged) && typeof scores?.overall === "number";
  const unjudged = leading.slice(leading.findLastIndex(isJudged) + 1);
  return bestOf([bestOf(leading.filter(isJudged)), bestOf(unjudged)].filter((version) => version !== undefined));
}

/** Of equals, the one that addressed the most feedback, then the earlier. Without metrics, the latest. */
function bestOf(versions: readonly Version[]): Version | undefined {
  return versions.reduce<Version | undefined>((best, version) => {
    if (!best) return version;
    const unscored = Object.keys(version.scores ?? {}).length === 0;
    const tie = unscored ? 1 : (version.addressed ?? 0) - (best.addressed ?? 0);
    return (compareVersions(version, best) || tie) > 0 ? version : best;
  }, undefined);
}

/** What the run delivers if it ends now. An exit or a pause has already settled on its version. */
export function deliverable(ledger: Ledger): Version | undefined {
  const settled = ledger.next === "ask" || ledger.next === "finish";
  return (settled ? undefined : bestVersion(contenders(ledger))) ?? currentVersion(ledger);
}

/** Whether two judged versions are too close for their scores to tell them apart. */
export function areClose(a: Version, b: Version, scale: number): boolean {
  const [x, y] = [steeringScores(a).overall, steeringScores(b).overall];
  const alike = a.judged && b.judged && missedChecks(a.gate).length === missedChecks(b.gate).length;
  return Boolean(alike) && typeof x === "number" && typeof y === "number" && Math.abs(x - y) <= 0.03 * scale + 1e-9;
}
