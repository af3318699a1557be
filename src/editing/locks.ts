import type { Stage } from "../crew/schema.js";
import type { Section } from "../document/sections.js";
import { findSection, subtree } from "../document/sections.js";
import { openFeedback } from "../ledger/feedback.js";
import type { Ledger } from "../ledger/types.js";
import type { Session } from "../run/session.js";
import { stageOf } from "../run/subject.js";

export function lockedSections(stage: Stage, sections: readonly Section[]): Set<string> {
  const roots = stage.locked.flatMap((name) => findSection(sections, name) ?? []);
  return new Set(roots.flatMap((root) => subtree(sections, root)).map((section) => section.id));
}

/** The same, with a warning for each lock that names nothing, and for a person's feedback that a lock rules out. */
export function lockedAndWarned(session: Session, ledger: Ledger, sections: readonly Section[]): Set<string> {
  const stage = stageOf(session, ledger);
  const locked = lockedSections(stage, sections);
  for (const name of stage.locked.filter((each) => !findSection(sections, each)))
    session.warn(`There is no section “${name}” to lock in the stage ${ledger.stage}.`);
  for (const { id, source, section } of openFeedback(ledger)) {
    if (source === "user" && locked.has(section ?? ""))
      session.warn(`Your feedback ${id} is on the locked section “${section}”, so it stays open. Edit it yourself.`);
  }
  return locked;
}
