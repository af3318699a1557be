import type { Requirement, Subject } from "../crew/crew.js";
import type { RequiredSection } from "../crew/schema.js";
import { plainText } from "../document/plain-text.js";
import { joinSections, type Section, slug, splitSections, subtree } from "../document/sections.js";
import { QuorateError } from "../errors.js";
import { saysEnough, statementsFor } from "./measures/content.js";
import {
  EXACT,
  type Heading,
  headingMatcher,
  isExclusion,
  readHeading,
  withoutNumbering,
} from "./measures/heading-match.js";
import { allStatements } from "./measures/statements.js";
import { sentencesOf } from "./measures/wording.js";

export type Fill = "filled" | "question" | "empty" | "missing";

interface Known {
  /** Section ids that an analyst named, added to those that the headings give. */
  mapping?: Record<string, string[]>;
  settled?: Record<string, "waived" | "unknown">;
  guidance?: Record<string, string>;
}

/** By section id: the keys that its heading names, each with the strength of the match. */
type Matches = Map<string, Map<string, number>>;

const NOT_REQUIRED =
  /\boptional\b|\bif applicable\b|^(?:table of )?contents$|^appendi|\b(?:revision|version|document) history\b|^change ?log$/i;

/** Finds the sections that serve each required one: the best heading first, each followed by what stands under it. */
export function mapRequirements(
  sections: readonly Section[],
  required: Record<string, RequiredSection>,
  known: Known = {},
): Requirement[] {
  const { matches, excluded } = matchHeadings(sections, required);
  const position = new Map(sections.map((section, index) => [section.id, index]));
  const title = titleOf(sections, matches);
  // A title serves nothing, unless it is no title but the first required section, with which the document opens.
  if (title && matches.get(title.id)?.get(Object.keys(required)[0] ?? "") !== EXACT) matches.delete(title.id);

  return Object.entries(required).map(([key, definition]) => {
    const strength = (id: string): number => matches.get(id)?.get(key) ?? 0;
    const named = sections.filter(({ id }) => strength(id) > 0);
    const byTitle = headingMatcher([definition.title]);
    const rank = new Map(named.map(({ id, title }) => [id, strength(id) + byTitle(readHeading(title)) / 10]));
    named.sort((a, b) => (rank.get(b.id) ?? 0) - (rank.get(a.id) ?? 0) || a.level - b.level);
    const ids = new Set<string>();
    for (const id of [...named.map((section) => section.id), ...(own(known.mapping, key) ?? [])]) {
      const start = position.get(id) ?? -1;
      const root = sections[start];
      if (!root || ids.has(id)) continue;
      const covered = new Set([id]);
      for (let index = start + 1; root !== title && root.level > 0; index++) {
        const child = sections[index];
        if (!child || child.level <= root.level) break;
        // Under "Risks and Assumptions", "Assumptions" is not about risks.
        const otherHalf = [...(matches.get(child.id)?.keys() ?? [])].some((other) => matches.get(id)?.has(other));
        const belongs = strength(child.id) > 0 || !(otherHalf || excluded.has(child.id));
        if (belongs && covered.has(child.parent ?? "")) covered.add(child.id);
      }
      for (const each of covered) ids.add(each);
    }
    const settled = own(known.settled, key);
    const guidance = own(known.guidance, key);
    return { ...definition, key, sections: [...ids], ...(settled && { settled }), ...(guidance && { guidance }) };
  });
}

/** `question` is unfilled, but with an open question. A proposal where only evidence will do is `empty`. */
export function fillOf(requirement: Requirement, sections: readonly Section[]): Fill {
  if (requirement.sections.length === 0) return "missing";
  const statements = statementsFor(requirement, sections);
  if (saysEnough(statements, !requirement.evidence, requirement.title)) return "filled";
  return statements.some(({ asks }) => asks) ? "question" : "empty";
}

/** The text of each required section that has a heading, but in which the analyst found nothing. It fills nothing. */
export function unservedText(
  { required, sections }: Pick<Subject, "required" | "sections">,
  mapping: Record<string, string[]>,
): Record<string, string> {
  const unserved = required.filter(({ key, sections: ids }) => own(mapping, key)?.length === 0 && ids.length > 0);
  return Object.fromEntries(
    unserved.map(({ key, sections: ids }) => [key, joinSections(sections.filter(({ id }) => ids.includes(id)))]),
  );
}

/** A template's section also goes by the names of the crew's section that it alone stands for. */
export function withKnownHeadings(
  template: Record<string, RequiredSection>,
  crew: Record<string, RequiredSection>,
): Record<string, RequiredSection> {
  const sections = { ...template };
  for (const { title, headings } of Object.values(crew)) {
    const match = headingMatcher([title, ...headings]);
    const [only, ...others] = Object.entries(sections).filter(([, each]) => match(readHeading(each.title)) > 0);
    if (only && others.length === 0)
      sections[only[0]] = { ...only[1], headings: [...only[1].headings, title, ...headings] };
  }
  return sections;
}

/** A template's main headings become the required sections, and the text under each its guidance. */
export function requirementsFromTemplate(text: string): {
  sections: Record<string, RequiredSection>;
  guidance: Record<string, string>;
} {
  const all = outlineOf(text);
  const sections: Record<string, RequiredSection> = {};
  const guidance: Record<string, string> = {};
  for (const [index, section] of mainHeadings(all).entries()) {
    const title = withoutNumbering(section.title).replace(/\s?[([]required[)\]]$/i, "");
    if (/^[[{<]|\{\{/.test(section.title)) continue;
    const key = /^[a-z][a-z\d-]*$/.test(slug(title)) ? slug(title) : `section-${index + 1}`;
    if (Object.hasOwn(sections, key)) continue;
    const under = subtree(all, section);
    const asked = allStatements(under)
      .flatMap((statement) => sentencesOf(statement.text.replace(/^[[<]|[\]>]$/g, "")))
      .filter((sentence) => /[?？]$/.test(sentence.text) && sentence.text.length <= 200)
      .map((sentence) => sentence.text);
    sections[key] = {
      title,
      headings: title.split(/ (?:&|and) /).slice(0, -1),
      questions: asked.length > 0 ? asked.slice(0, 2) : [`What should readers know under "${plainText(title)}"?`],
      evidence: /\b(?:evidence|research|competit|market (?:analysis|siz|validation))/i.test(title),
    };
    guidance[key] = joinSections(under);
  }
  if (Object.keys(sections).length > 0) return { sections, guidance };
  throw new QuorateError("invalid_input", "The template names no sections. Give each required section a heading.");
}

function matchHeadings(
  sections: readonly Section[],
  required: Record<string, RequiredSection>,
): { matches: Matches; excluded: Set<string> } {
  const matchers = Object.entries(required).map(([key, { title, headings }]) => ({
    key,
    match: headingMatcher([title, ...headings]),
  }));
  const keysFor = (heading: Heading, weight: number): [string, number][] =>
    matchers.map(({ key, match }): [string, number] => [key, weight * match(heading)]).filter(([, score]) => score > 0);
  const matches: Matches = new Map();
  const excluded = new Set<string>();
  for (const { id, title, level, parent } of sections) {
    if (level === 0) continue;
    const heading = readHeading(title);
    const underExclusion = excluded.has(parent ?? "");
    // A remark in brackets counts only where the rest says nothing: "Requirements (MVP)" is not the scope.
    const bare = title.includes("(") ? readHeading(title.replace(/\([^()]*\)/g, "")) : heading;
    const direct = keysFor(bare, 1);
    const found = direct.length > 0 || bare === heading ? direct : keysFor(heading, 0.4);
    // A heading that is exactly one section's name is no other's: "Technical Requirements" is the approach.
    const exact = found.filter(([, score]) => score === EXACT);
    const best = exact.length > 0 && bare.parts.length === 1 ? exact : found;
    if (underExclusion || (isExclusion(heading) && best.length === 0)) excluded.add(id);
    else if (best.length > 0) matches.set(id, new Map(best));
  }
  return { matches, excluded };
}

/** The first heading, if it names the document and not a part of it. */
function titleOf(sections: readonly Section[], matches: Matches): Section | undefined {
  const [first, ...others] = sections.filter(({ level }) => level > 0);
  if (!first) return undefined;
  const keys = matches.get(first.id) ?? new Map<string, number>();
  const exact = [...keys.values()].includes(EXACT);
  const under = subtree(sections, first).slice(1);
  const parts = new Set(under.flatMap(({ id }) => [...(matches.get(id)?.keys() ?? [])].filter((k) => !keys.has(k))));
  if (under.length === others.length) return parts.size > 0 || (!exact && first.level === 1) ? first : undefined;
  const bare = under.length === 0 && first.body.trim() === "";
  return (first.level === 1 && parts.size > 2) || (bare && !exact && keys.size < 2) ? first : undefined;
}

/** Some templates give their outline inside a code fence. */
function outlineOf(text: string): readonly Section[] {
  const outer = splitSections(text);
  const code = outer.flatMap(({ lines }) => lines.filter(({ kind }) => kind === "code").map(({ raw }) => raw));
  const inner = splitSections(code.join(""));
  return mainHeadings(outer).length < 3 && mainHeadings(inner).length >= 3 ? inner : outer;
}

/** The headings of the highest level that is used more than once, less the title and optional ones. */
function mainHeadings(sections: readonly Section[]): Section[] {
  const headed = sections
    .filter(({ level }) => level > 0)
    .filter(({ title }, index) => index > 0 || !/\b(?:template|document)\b/i.test(title))
    .filter(({ title }) => !NOT_REQUIRED.test(withoutNumbering(title)));
  const levels = [...new Set(headed.map(({ level }) => level))].sort();
  const groups = levels.map((level) => headed.filter((section) => section.level === level));
  return groups.find((group) => group.length > 1) ?? groups.at(-1) ?? [];
}

function own<T>(record: Record<string, T> | undefined, key: string): T | undefined {
  return record && Object.hasOwn(record, key) ? record[key] : undefined;
}
