import { describeFault } from "../../agents/reviser.js";
import type { Artifact } from "../../document/artifact.js";
import { findSection, sectionsOf } from "../../document/sections.js";
import { sectionMentioning } from "../../evaluation/quotes.js";
import { askMarked, questionKey, rankQuestions } from "../../ledger/questions.js";
import type { Fault, Ledger, PendingDraft, Refusal } from "../../ledger/types.js";
import { addVersion } from "../../ledger/versions.js";
import { plural } from "../../report/plural.js";
import type { Session } from "../../run/session.js";
import { stageOf } from "../../run/subject.js";
import type { CheckedRevision } from "./check-revision.js";
import { changesOf, replacedByProposals } from "./describe-revision.js";
import { guardRevision } from "./guard-revision.js";
import { repairRevision } from "./repair-revision.js";

/** Makes a version of a checked draft, after code has repaired what is still at fault. Returns why it could not. */
export async function admitRevision(
  session: Session,
  ledger: Ledger,
  draft: PendingDraft,
  checked: CheckedRevision,
): Promise<Refusal[]> {
  const { before, rules, faults, flagged } = checked;
  const stage = stageOf(session, ledger);
  const { rationale, linking } = session.crew.definition.tracking;
  const after = faults.length > 0 ? repairRevision(before, checked.after, faults, rules) : checked.after;
  const guarded = after === checked.after ? checked.guarded : guardRevision(before, after, rules);
  ledger.draft = undefined;
  // A first draft has no earlier version to fall back on. What is left in it is listed as flagged.
  if (guarded.harmful && ledger.current) {
    session.warn(`The revision of iteration ${ledger.iteration} was refused. ${guarded.faults[0]?.message}`);
    return refusalsOf(guarded.faults, before);
  }
  if (ledger.current && JSON.stringify(after) === JSON.stringify(before)) return [];
  const repaired = faults.filter(({ kind }) => kind !== "other").length;
  if (repaired > 0)
    session.warn(
      `In iteration ${ledger.iteration}, code put back or marked ${plural(repaired, "passage")} that the writer had not fixed.`,
    );
  for (const { message } of guarded.faults)
    session.warn(`After iteration ${ledger.iteration}: ${message.split(/(?<=\.) /)[0]}`);

  const changes = changesOf(before, after, draft.notes, guarded, flagged).map((change) => ({
    ...change,
    rationale: rationale ? change.rationale : "",
    feedback: linking ? change.feedback : [],
  }));
  const version = addVersion(ledger, session.put(after), stage.agent, changes);
  if (guarded.sums.length > 0) version.sums = guarded.sums;
  version.supports = draft.supports;

  const sections = sectionsOf(after);
  for (const { required, heading } of draft.serves) {
    const id = findSection(sections, heading.replace(/^#+ */, ""))?.id;
    if (id && Object.hasOwn(stage.sections, required))
      ledger.mapping[required] = [...new Set([...(ledger.mapping[required] ?? []), id])];
  }
  if (draft.questions.length > 0) rankQuestions(ledger, draft.questions);
  askMarked(ledger, sections);
  const replaced = replacedByProposals(before, after);
  for (const question of ledger.questions) question.replaced ??= replaced.get(questionKey(question));
  return [];
}

/** Faults in the form that attempts keep them, each under the section that holds its quote. */
export function refusalsOf(faults: readonly Fault[], artifact: Artifact): Refusal[] {
  const sections = sectionsOf(artifact);
  return faults.slice(0, 50).map((fault) => ({
    section: sectionMentioning(sections, fault.now ?? fault.was ?? "")?.id ?? "document",
    reason: describeFault(fault),
  }));
}
