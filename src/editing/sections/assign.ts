import type { Assignment } from "../../agents/assignment.js";
import { placeFeedback } from "../../agents/placer.js";
import type { Speaker } from "../../agents/speaker.js";
import type { Subject } from "../../crew/crew.js";
import type { Stage } from "../../crew/schema.js";
import { canAddFile } from "../../document/artifact.js";
import { findMarkers } from "../../document/markers.js";
import { contentOf, sectionLevel } from "../../document/patch.js";
import { findSection } from "../../document/sections.js";
import type { Target } from "../../document/target.js";
import { formatTarget, nameOf, parseTarget } from "../../document/target.js";
import { fillOf } from "../../evaluation/requirements.js";
import { openFeedback } from "../../ledger/feedback.js";
import type { Feedback, Ledger } from "../../ledger/types.js";
import { currentVersion } from "../../ledger/versions.js";
import { retryUntilValid, type Session } from "../../run/session.js";
import { guardRules, stageOf } from "../../run/subject.js";
import { withoutInvented } from "../guards.js";
import { lockedAndWarned, lockedSections } from "../locks.js";

/** A small model gets through this many sections in a try, besides those that the gate needs. */
const SMALL_LOAD = 4;

/** The open feedback that the writer could fix without a person's help. */
export function fixableFeedback(stage: Stage, ledger: Ledger, subject: Subject): Feedback[] {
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
  const locked = lockedAndWarned(session, ledger, subject.sections);
  const refused = new Map(ledger.attempt > 0 ? ledger.refusals.map((each) => [each.section, each.reason]) : []);
  const all = fixableFeedback(stage, ledger, subject);
  const failing = currentVersion(ledger)?.gate?.passed === false;
  const blocking = all.filter((item) => item.source === "automated" && item.priority === "must");
  const forGate = blocking.length > 0 ? blocking : all;
  const items = ledger.attempt === 0 ? all : failing ? forGate : [];

  const { isKnown } = guardRules(stage, subject);
  const resolve = (target: Target): Target | undefined => {
    const title = stage.invented === "refuse" && madeUpTitle(target, subject);
    return resolveTarget(title ? { kind: "new", title: withoutInvented(title, isKnown) } : target, subject);
  };
  const named = ({ section }: Feedback): Target[] => (section ? [parseTarget(section)] : []);

  const unplaced = items.filter((item) => !named(item).some(resolve)).slice(0, speaker.small ? SMALL_LOAD : undefined);
  const open = subject.sections.filter((section) => !locked.has(section.id));
  const places =
    unplaced.length > 0
      ? await retryUntilValid(session, speaker.name, () => placeFeedback(speaker, subject, open, unplaced))
      : undefined;
  const keysOf = (item: Feedback): string[] =>
    (places?.get(item.id) ?? named(item)).flatMap((each) => resolve(each) ?? []).map(formatTarget);

  const keys = new Set([...items.flatMap(keysOf), ...refused.keys()].filter((key) => !locked.has(key)));
  const assignments = [...keys].map((key) => ({
    ...assignmentFor(parseTarget(key), subject),
    headings: madeUpTitle(parseTarget(key), subject),
    // Hints of low priority ride along with a section that is being written anyway.
    feedback: openFeedback(ledger).filter((item) => !item.declinedBecause && keysOf(item).includes(key)),
    refusal: refused.get(key),
  }));
  return speaker.small ? assignments.filter((each, index) => index < SMALL_LOAD || each.isEmpty) : assignments;
}

export function assignmentFor(target: Target, subject: Subject): Assignment {
  const section = subject.sections.find((each) => each.id === formatTarget(target));
  const title = section?.title ?? nameOf(target);
  const requirement = subject.required.find((each) =>
    section ? each.sections[0] === section.id : each.title === title,
  );
  const current = section ? contentOf(section) : "";
  const level = section?.level ?? (target.kind === "new" ? sectionLevel(subject.sections) : 0);
  // A heading with nothing under it but filled subsections is not empty.
  const fill = requirement && fillOf(requirement, subject.sections);
  const isEmpty = fill === "empty" || (current === "" && fill !== "filled");
  return { target, title, level, current, requirement, isEmpty, feedback: [] };
}

/** The title of a new section that the crew does not name. */
function madeUpTitle(target: Target, { required }: Subject): string | undefined {
  return target.kind === "new" && !required.some(({ title }) => title === target.title) ? target.title : undefined;
}

/** A target in the one form in which it can be written to, if there is one. */
function resolveTarget(target: Target, { sections, artifact }: Subject): Target | undefined {
  if (sections.some((section) => section.id === formatTarget(target))) return target;
  if (target.kind === "section") return undefined;
  if (target.kind === "file") return canAddFile(artifact, target.path) ? target : undefined;
  const title = target.title
    .replace(/\s+/g, " ")
    .replace(/^[# ]+/, "")
    .trim()
    .slice(0, 120);
  if (!title) return undefined;
  const namesake = findSection(sections, title);
  return namesake ? parseTarget(namesake.id) : { kind: "new", title };
}
