import type { Assignment } from "../agents/assignment.js";
import { placeFeedback } from "../agents/placer.js";
import type { Speaker } from "../agents/speaker.js";
import type { Subject } from "../crew/crew.js";
import type { Stage } from "../crew/schema.js";
import { isSafePath } from "../document/artifact.js";
import { findMarkers } from "../document/markers.js";
import { contentOf, sectionLevel } from "../document/patch.js";
import { findSection, type Section, subtree } from "../document/sections.js";
import { currentVersion } from "../evaluation/best-version.js";
import { openFeedback } from "../evaluation/feedback.js";
import { withoutInvented } from "../evaluation/guards.js";
import { fillOf } from "../evaluation/requirements.js";
import type { Feedback, Ledger } from "../store/ledger.js";
import { insist, type Session } from "./session.js";
import { guardRules, stageOf } from "./subject.js";

/** A small model gets through this many sections in a try, besides those that the gate needs. */
const SMALL_LOAD = 4;

export function lockedSections(stage: Stage, sections: readonly Section[]): Set<string> {
  const roots = stage.locked.flatMap((name) => findSection(sections, name) ?? []);
  return new Set(roots.flatMap((root) => subtree(sections, root)).map((section) => section.id));
}

/** The open feedback that the writer could mend without a person's help. */
export function mendable(stage: Stage, ledger: Ledger, subject: Subject): Feedback[] {
  const locked = lockedSections(stage, subject.sections);
  const asking = new Set(subject.sections.filter((each) => findMarkers(each.body).length > 0).map((each) => each.id));
  const bare = subject.required
    .filter((each) => fillOf(each, subject.sections) === "question")
    .flatMap((each) => each.sections);
  return openFeedback(ledger).filter(({ section, source, priority, triedIn, declinedBecause }) => {
    if (locked.has(section ?? "") || declinedBecause) return false;
    if (source === "user" || (source === "automated" && priority === "must")) return true;
    const awaitsAnswer = bare.includes(section ?? "") || (asking.has(section ?? "") && triedIn.length > 0);
    return priority !== "could" && !awaitsAnswer;
  });
}

/** The sections to write in this try: only those that the feedback concerns, most important first. */
export async function assign(
  session: Session,
  ledger: Ledger,
  speaker: Speaker,
  subject: Subject,
): Promise<Assignment[]> {
  const stage = stageOf(session, ledger);
  const locked = lockedSections(stage, subject.sections);
  for (const name of stage.locked.filter((each) => !findSection(subject.sections, each)))
    session.warn(`There is no section “${name}” to lock in the stage ${ledger.stage}.`);
  for (const { id, source, section } of openFeedback(ledger)) {
    if (source === "user" && locked.has(section ?? ""))
      session.warn(`Your feedback ${id} is on the locked section “${section}”, so it stays open. Edit it yourself.`);
  }
  const refused = new Map(ledger.attempt > 0 ? ledger.refusals.map((each) => [each.section, each.reason]) : []);
  const all = mendable(stage, ledger, subject);
  const failing = currentVersion(ledger)?.gate?.passed === false;
  const blocking = all.filter((item) => item.source === "automated" && item.priority === "must");
  const forGate = blocking.length > 0 ? blocking : all;
  const items = ledger.attempt === 0 ? all : failing ? forGate : [];

  const { isKnown } = guardRules(stage, subject);
  const sound = (target: string): string =>
    stage.invented === "refuse" && isMadeUp(target, subject)
      ? `new:${withoutInvented(target.slice(4), isKnown)}`
      : target;
  const resolve = (target: string | null): string | undefined =>
    target ? resolveTarget(sound(target), subject) : undefined;
  const unplaced = items.filter((item) => !resolve(item.section)).slice(0, speaker.small ? SMALL_LOAD : undefined);
  const open = subject.sections.filter((section) => !locked.has(section.id));
  const places =
    unplaced.length > 0
      ? await insist(session, speaker.name, () => placeFeedback(speaker, subject, open, unplaced))
      : undefined;
  const targetsOf = (item: Feedback): string[] =>
    (places?.get(item.id) ?? [item.section]).flatMap((each) => resolve(each) ?? []);

  const targets = new Set([...items.flatMap(targetsOf), ...refused.keys()].filter((target) => !locked.has(target)));
  const assignments = [...targets].map((target) => ({
    ...assignmentFor(target, subject),
    headings: isMadeUp(target, subject) ? target.slice(4) : undefined,
    // Hints of low priority ride along with a section that is being written anyway.
    feedback: openFeedback(ledger).filter((item) => !item.declinedBecause && targetsOf(item).includes(target)),
    refusal: refused.get(target),
  }));
  return speaker.small ? assignments.filter((each, index) => index < SMALL_LOAD || each.hollow) : assignments;
}

export function assignmentFor(target: string, subject: Subject): Assignment {
  const section = subject.sections.find((each) => each.id === target);
  const title = section?.title ?? target.replace(/^(new|file):/, "");
  const requirement = subject.required.find((each) => (section ? each.sections[0] === target : each.title === title));
  const current = section ? contentOf(section) : "";
  const level = section?.level ?? (target.startsWith("new:") ? sectionLevel(subject.sections) : 0);
  // A heading with nothing under it but filled subsections is not hollow.
  const fill = requirement && fillOf(requirement, subject.sections);
  const hollow = fill === "empty" || (current === "" && fill !== "filled");
  return { target, title, level, current, requirement, hollow, feedback: [] };
}

/** Whether it is a new section whose title the crew does not give. */
function isMadeUp(target: string, { required }: Subject): boolean {
  return target.startsWith("new:") && !required.some(({ title }) => target === `new:${title}`);
}

/** A target in the one form in which it can be written to, if there is one. */
function resolveTarget(target: string, { sections, artifact }: Subject): string | undefined {
  if (sections.some((section) => section.id === target)) return target;
  if (target.startsWith("file:")) {
    const path = target.slice(5).toLowerCase();
    const taken = Object.keys({ ...artifact.files, ...artifact.folder?.binaries }).map((each) => each.toLowerCase());
    const clashes = taken.some((each) => each === path || each.startsWith(`${path}/`) || path.startsWith(`${each}/`));
    return artifact.folder && isSafePath(path) && !clashes ? target : undefined;
  }
  const title = target.startsWith("new:")
    ? target
        .slice(4)
        .replace(/\s+/g, " ")
        .replace(/^[# ]+/, "")
        .trim()
        .slice(0, 120)
    : "";
  return title ? (findSection(sections, title)?.id ?? `new:${title}`) : undefined;
}
