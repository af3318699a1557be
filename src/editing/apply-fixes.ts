import type { Fixed, Subject } from "../crew/crew.js";
import type { Strategy } from "../crew/schema.js";
import { type Artifact, mainText } from "../document/artifact.js";
import { restoreSection } from "../document/restore.js";
import { sectionsOf } from "../document/sections.js";
import { newSection } from "../document/target.js";
import { messageOf, QuorateError } from "../errors.js";
import type { CodeCall } from "../evaluation/deadline.js";
import { openFeedback } from "../ledger/feedback.js";
import type { Change, Ledger } from "../ledger/types.js";
import { addVersion } from "../ledger/versions.js";
import { callJournaled } from "../run/call-code.js";
import { examine } from "../run/examine.js";
import type { Session } from "../run/session.js";
import { stageOf } from "../run/subject.js";
import { lockedSections } from "./locks.js";

/** Runs the strategies' fixes in code. Each that changes something makes a version. */
export async function applyFixes(session: Session, ledger: Ledger, strategies: readonly Strategy[]): Promise<void> {
  for (const name of new Set(strategies.flatMap((step) => step.fix ?? []))) {
    const { subject } = await examine(session, ledger);
    const fixed = await runFix(session, ledger, name, subject);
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

async function runFix(session: Session, ledger: Ledger, name: string, subject: Subject): Promise<Fixed> {
  const { fixes, records } = session.crew.code;
  const check = (fixed: Fixed): Fixed => {
    if (!fixed) return null;
    if (!fixed.artifact?.files) throw new Error("it must return { artifact, rationale }, or null.");
    const kind = records[stageOf(session, ledger).record ?? ""];
    if (!kind?.json) return fixed;
    // A fix may change a record's data or its text. The other follows, and both must fit the schema.
    const data = JSON.stringify(fixed.artifact.data);
    const text = data && data !== JSON.stringify(subject.artifact.data) ? data : mainText(fixed.artifact);
    return { ...fixed, artifact: kind.parse(text) };
  };
  try {
    const call: CodeCall<Fixed> = (context) => fixes[name]?.(subject, context) ?? null;
    return check(await callJournaled(session, ledger, { kind: "fixes", name, subject }, call, check));
  } catch (cause) {
    if (cause instanceof QuorateError && ["lease_lost", "store_failed"].includes(cause.code)) throw cause;
    throw new Error(`The fix ${name} failed: ${messageOf(cause)}`, { cause });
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
