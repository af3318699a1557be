import type { Finding, Requirement, Subject } from "../../crew/crew.js";
import { isFileSection } from "../../document/target.js";
import { fillOf, mapRequirements } from "../requirements.js";
import { saysEnough, statementsFor } from "./content.js";
import { headingMatcher, readHeading } from "./heading-match.js";
import { allStatements, type Statement } from "./statements.js";

/** With this share of the required sections filled, the absence of faults means something. */
const SUBSTANTIAL = 2 / 3;
const MAX_QUOTE = 1000;
const substances = new WeakMap<Subject, number>();

/**
 * The statements of each section that the option `sections` names, or of the whole document without it. Waived
 * sections are left out. Where a template has replaced the crew's sections, the option `headings` finds their like.
 */
export function partsOf(subject: Subject, options: Record<string, unknown>): Statement[][] {
  if (!Array.isArray(options.sections)) return [allStatements(subject.sections)];
  const headings = (options.headings ?? {}) as Record<string, unknown>;
  return options.sections.flatMap((name) => {
    const serving = requirementsFor(subject, String(name), headings[name]).filter(isDue);
    return serving.length === 0 ? [] : [distinct(serving.map((each) => statementsFor(each, subject.sections)))];
  });
}

/** Parts joined, each line once, as one heading may serve two sections. */
export function distinct(parts: Statement[][]): Statement[] {
  const seen = new Set<Statement["lines"]>();
  return parts.flat().filter(({ lines }) => !seen.has(lines) && seen.add(lines));
}

export function isDue(requirement: Requirement): boolean {
  return requirement.settled !== "waived";
}

/** From 0 to 1: how much there is to find fault with. An empty document is free of faults, and earns nothing by it. */
function substanceOf(subject: Subject): number {
  const substance = substances.get(subject) ?? weigh(subject);
  substances.set(subject, substance);
  return substance;
}

function weigh({ required, sections }: Subject): number {
  const due = required.filter(isDue);
  if (due.length === 0) return saysEnough(allStatements(sections), true) ? 1 : 0;
  const filled = due.filter((requirement) => fillOf(requirement, sections) === "filled");
  return Math.min(1, filled.length / (due.length * SUBSTANTIAL));
}

/** Each fault costs the same share, however long the document is, so that more text cannot dilute it. */
export function scoreWithFaults(subject: Subject, faults: number, cost: number): number {
  return 100 * substanceOf(subject) * (1 - cost) ** faults;
}

/** For faults of wording, of which a long document has many: each required section can lose only its own share. */
export function scoreBySection(subject: Subject, faulty: readonly Statement[]): number {
  const due = subject.required.filter(isDue);
  const owners = new Map(due.flatMap(({ key, sections }) => sections.map((id) => [id, key] as const)));
  const counts = new Map<string | undefined, number>();
  for (const { section } of faulty) counts.set(owners.get(section.id), (counts.get(owners.get(section.id)) ?? 0) + 1);
  const lost = [...counts.values()].reduce((sum, count) => sum + 1 - 0.75 ** count, 0);
  return 100 * substanceOf(subject) * (1 - lost / (due.length + 1));
}

/** Whether the writer has already done what it can: offered a proposal, or asked. */
export function isMarked(statement: Statement): boolean {
  return statement.asks || statement.proposed !== "";
}

export function findingAt(statement: Statement, message: string, more: Partial<Finding> = {}): Finding {
  const [first, second] = statement.lines;
  const quotable = !second && first.text.length <= MAX_QUOTE;
  const { file } = statement.section;
  const elsewhere = isFileSection(statement.section.id);
  return {
    line: first.number,
    message,
    ...(elsewhere && { file }),
    ...(quotable && { quote: first.raw.trim() }),
    ...more,
  };
}

/** The start of a passage, in quotation marks. */
export function excerpt(passage: string): string {
  const text = passage.replace(/^\| ?/, "");
  return `"${text.length > 60 ? `${text.slice(0, 57).replace(/\s\S*$/, "")}…` : text}"`;
}

function requirementsFor({ required, sections }: Subject, key: string, known: unknown): Requirement[] {
  const same = required.filter((requirement) => requirement.key === key);
  if (same.length > 0) return same;
  const headings = Array.isArray(known) ? known.map(String) : [];
  const match = headingMatcher([key, ...headings]);
  const alike = required.filter(({ title }) => match(readHeading(title)) > 0);
  if (alike.length > 0) return alike;
  const guidance = { [key]: required.map((requirement) => requirement.guidance ?? "").join("\n") };
  const wanted = { [key]: { title: key, headings, questions: [], evidence: false } };
  return mapRequirements(sections, wanted, { guidance }).filter((found) => found.sections.length > 0);
}
