import { type Artifact, documentOf } from "../document/artifact.js";
import type { Change, Version } from "../ledger/types.js";
import { lineage } from "../ledger/versions.js";
import { diffDeadline, hunks, markLines } from "./diff-lines.js";
import { sectionChanges } from "./section-changes.js";
import { type StoredRun, versionOf } from "./stored-run.js";

export interface ReportedChange extends Change {
  stage: string;
  iteration: number;
  version: string;
  author: string;
  /** Whether a delivered version descends from it. False after a rollback, a restart or its rejection. */
  kept: boolean;
  rejected?: boolean;
  /** The section's changed lines. */
  diff?: string;
}

/** Every recorded change, oldest first, without what the crew does not track. */
export async function reportChanges(stored: StoredRun, best: string | null, diffs: boolean): Promise<ReportedChange[]> {
  const { ledger, crew } = stored;
  const delivered = [...Object.values(ledger.accepted), ...(best ? [best] : [])];
  const kept = new Set(delivered.flatMap((id) => lineage(ledger, id)));
  const deadline = diffDeadline();
  const reported: ReportedChange[] = [];
  const rejected = new Set(ledger.decisions.flatMap(({ decision }) => ("undo" in decision && decision.undo) || []));
  for (const version of ledger.versions.filter((each) => each.changes.length > 0 || each.author === "user")) {
    const { id, stage, iteration, author } = version;
    const isEdit = version.changes.length === 0;
    const sections = diffs || isEdit ? sectionChanges(...(await beforeAndAfter(stored, version))) : [];
    const byHand = sections.map(
      ({ section, title, kind }, index): Change => ({
        id: `${id}.${index + 1}`,
        section,
        title,
        kind,
        description: "Edited by hand.",
        rationale: "",
        feedback: [],
      }),
    );
    for (const change of isEdit ? byHand : version.changes) {
      const texts =
        sections.find(({ section }) => section === change.section) ??
        sections.find(({ title }) => title === change.title);
      reported.push({
        ...change,
        rationale: crew.tracking.rationale ? change.rationale : "",
        feedback: crew.tracking.linking ? change.feedback : [],
        stage,
        iteration,
        version: id,
        author,
        kept: kept.has(version) && !rejected.has(change.id),
        ...(rejected.has(change.id) && { rejected: true }),
        diff: diffs && texts ? hunks(markLines(texts.before, texts.after, deadline)) : undefined,
      });
    }
  }
  return reported;
}

/** A first draft is made from nothing. */
async function beforeAndAfter({ ledger, artifact }: StoredRun, version: Version): Promise<[Artifact, Artifact]> {
  const after = await artifact(version);
  return [version.parent ? await artifact(versionOf(ledger, version.parent)) : documentOf("", after.main), after];
}
