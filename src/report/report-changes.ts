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
  /** Whether a delivered version descends from it. False after a rollback or a restart. */
  kept: boolean;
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
  for (const version of ledger.versions.filter((each) => each.changes.length > 0)) {
    const { id, stage, iteration, author } = version;
    const sections = diffs ? sectionChanges(...(await beforeAndAfter(stored, version))) : [];
    for (const change of version.changes) {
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
        kept: kept.has(version),
        diff: texts && hunks(markLines(texts.before, texts.after, deadline)),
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
