import type { Requirement, Subject } from "../crew/crew.js";
import type { ChecklistItem, Stage } from "../crew/schema.js";
import type { Section } from "../document/sections.js";
import { newSection } from "../document/target.js";
import type { Answer } from "../ledger/types.js";
import { hash } from "../store/hash.js";
import { sectionQuoted, sourceQuoted } from "./quotes.js";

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

/** Keeps an answer only as far as its quote bears it out. */
export function verifyAnswer(item: Item, yes: boolean, quote: string, subject: Subject): Answer {
  if (yes === item.absence) return { item: item.id, yes, quote: "" };
  const section = sectionQuoted(subject.sections, quote);
  const found = item.evidence && yes ? sourceQuoted(subject.sources, quote) : section;
  if (!found) return { item: item.id, yes: null, quote };
  return { item: item.id, yes, quote, basis: section && basisOf(section) };
}

export function basisOf(section: Section): NonNullable<Answer["basis"]> {
  return { section: section.id, hash: hash(section.body.trim()) };
}

/** Whether the section that an earlier answer rests on is unchanged. */
export function stillHolds({ basis }: Answer, sections: readonly Section[]): boolean {
  const section = sections.find((each) => each.id === basis?.section);
  return section !== undefined && basisOf(section).hash === basis?.hash;
}

/** Where work on a required section goes: the section that serves it best, or a new one. */
export function targetOf(key: string | null | undefined, { required }: Subject): string | null {
  const requirement = required.find((each) => each.key === key);
  return requirement ? (requirement.sections[0] ?? newSection(requirement.title)) : null;
}
