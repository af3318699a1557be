import type { Strategy } from "../crew/schema.js";
import type { Artifact } from "../document/artifact.js";
import { restoreSection } from "../document/restore.js";
import { sectionsOf } from "../document/sections.js";
import { newSection } from "../document/target.js";
import { openFeedback } from "../ledger/feedback.js";
import type { Change, Ledger } from "../ledger/types.js";
import { addVersion } from "../ledger/versions.js";
import { examine } from "../run/examine.js";
import type { Session } from "../run/session.js";
import { stageOf } from "../run/subject.js";
import { lockedSections } from "./locks.js";

/** Runs the strategies' fixes in code. Each that changes something makes a version. */
export async function applyFixes(session: Session, ledger: Ledger, strategies: readonly Strategy[]): Promise<void> {
  for (const name of new Set(strategies.flatMap((step) => step.fix ?? []))) {
    const { subject } = await examine(session, ledger);
    const fixed = session.crew.code.fixes[name]?.(subject);
    if (!fixed) continue;
    const locked = lockedSections(stageOf(session, ledger), subject.sections);
    const artifact = [...locked].reduce((rest, id) => restoreSection(rest, subject.artifact, id, []), fixed.artifact);
    const changes = changesBetween(subject.artifact, artifact, fixed.rationale).map((change) => ({
      ...change,
      feedback: openFeedback(ledger)
        .filter(
          (item) =>
            item.source === "automated" && [change.section, newSection(change.title)].includes(item.section ?? ""),
        )
        .map((item) => item.id),
    }));
    const renamed = artifact.folder?.name !== subject.artifact.folder?.name;
    if (changes.length > 0 || renamed) addVersion(ledger, session.put(artifact), "code", changes);
  }
}

/** The changes of an edit that came with no notes of its own. */
export function changesBetween(before: Artifact, after: Artifact, rationale: string): Omit<Change, "id">[] {
  const old = new Map(sectionsOf(before).map((section) => [section.id, section.body.trim()]));
  return sectionsOf(after)
    .filter((section) => old.get(section.id) !== section.body.trim())
    .map(({ id, title }) => {
      const [kind, verb] = old.has(id) ? (["modified", "Changed"] as const) : (["added", "Added"] as const);
      return { section: id, title, kind, description: `${verb} “${title}”.`, rationale, feedback: [] };
    });
}
