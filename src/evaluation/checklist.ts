import type { Requirement, Subject } from "../crew/crew.js";
import type { ChecklistItem, Stage } from "../crew/schema.js";
import type { Section } from "../document/sections.js";
import { newSection } from "../document/target.js";
import type { Answer } from "../ledger/types.js";
import { hash } from "../store/hash.js";
import { isQuotedIfAccepted, sectionMentioning, sectionQuoted, sourceQuoted } from "./quotes.js";

export interface Item extends ChecklistItem {
  /** `METRIC.KEY`. */
  id: string;
  metric: string;
  reviewers: string[];
}

/** The stage's questions, without those on waived sections. With `judge`, that agent alone answers them all. */
export function checklistOf(stage: Stage, required: readonly Requirement[], judge?: string): Item[] {
  const waived = required.filter((each) => each.settled === "waived").map((each) => each.key);
  const panel = Object.keys(stage.panel.reviewers);
  return Object.entries(stage.metrics).flatMap(([name, metric]) =>
    Object.entries(metric.checklist)
      .filter(([, item]) => !waived.includes(item.section ?? ""))
      .map(([key, item]) => ({
        ...item,
        id: `${name}.${key}`,
        metric: name,
        reviewers: judge ? [judge] : (item.reviewers ?? metric.reviewers ?? panel),
      })),
  );
}

/** The sections that an item is about; undefined when it is about the whole document. */
export function sectionsFor(item: Item, { required, sections }: Subject): Section[] | undefined {
  const requirement = required.find((each) => each.key === item.section);
  if (!requirement) return undefined;
  const ids = new Set(requirement.sections);
  // A section comes after the one that it stands under.
  for (const { id, parent } of sections) if (parent && ids.has(parent)) ids.add(id);
  return sections.filter((section) => ids.has(section.id));
}

/** Keeps an answer only as far as its quote bears it out. `checked` text has passed the fact check, and is evidence. */
export function verifyAnswer(item: Item, yes: boolean, quote: string, subject: Subject, checked = false): Answer {
  const { sections, sources } = subject;
  if (yes === item.absence) return { item: item.id, yes, quote: "" };
  const stated = sectionQuoted(sections, quote);
  const mentioned = stated ?? sectionMentioning(sections, quote);
  const answer = { item: item.id, yes, quote, basis: mentioned && basisOf(item, mentioned, subject) };
  const unfounded = { item: item.id, yes: null, quote };
  // A fault counts wherever it is quoted from.
  if (!yes) return mentioned ? answer : unfounded;
  if (item.evidence) return (checked && stated) || sourceQuoted(sources, quote) ? answer : unfounded;
  if (stated) return answer;
  return mentioned && isQuotedIfAccepted(mentioned, quote) ? { ...answer, proposed: true } : unfounded;
}

/** An answer rests on the section that it quotes and on those that its question is about, or else on all. */
export function basisOf(item: Item, quoted: Section, subject: Subject): NonNullable<Answer["basis"]> {
  const about = (item.absence ? undefined : sectionsFor(item, subject)) ?? subject.sections;
  return { section: quoted.id, hash: hash([quoted, ...about].map(({ body }) => body.trim()).join("\n")) };
}

/** Whether all that an earlier answer rests on is unchanged. */
export function stillHolds(item: Item, { basis }: Answer, subject: Subject): boolean {
  const section = subject.sections.find((each) => each.id === basis?.section);
  return section !== undefined && basisOf(item, section, subject).hash === basis?.hash;
}

/** Where work on a required section goes: the section that serves it best, or a new one. */
export function targetOf(key: string | null | undefined, { required }: Subject): string | null {
  const requirement = required.find((each) => each.key === key);
  return requirement ? (requirement.sections[0] ?? newSection(requirement.title)) : null;
}
