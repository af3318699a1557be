import type { Line } from "../../document/lines.js";
import { plainText } from "../../document/plain-text.js";
import type { Section } from "../../document/sections.js";

export interface PlannedRequirement {
  /** As written. */
  id: string;
  key: string;
  text: string;
  line: number;
}

const ID = String.raw`(?:[A-Z][A-Z0-9]{0,11}-){1,3}\d{1,4}(?:\.\d{1,3}){0,2}[a-z]?|(?:R|FR|NFR|REQ|US|BR)\d{1,4}(?:\.\d{1,3}){0,2}|(?:User Story|Requirement) \d{1,3}`;
const DEFINITION = new RegExp(String.raw`^[|[ ]{0,3}(${ID})\b[\]| :.)–—-]*`);
const MENTION = new RegExp(
  String.raw`(?<![A-Za-z\d])(${ID})(?![A-Za-z\d])(?:(?:[-–]| to | through | – |\.\.)(${ID}))?`,
  "g",
);
/** Ids of standards, and of things that are not work to be done: criteria, decisions, risks, questions, tasks. */
const OTHER = /^(?:UTF|SHA|AES|ISO|RFC|CVE|SOC|GPT|SC|AC|ADR|DEC|RISK|RSK|Q|OQ|T|TC|TASK|KPI)-/;
const USUAL = /^(?:(?:N?FR|REQ|US|BR)[-\d]|R\d|User|Requirement)/;
const LATER =
  /\b(?:v[2-9]|out of scope|non-?goals?|future|later|deferred|won['’]t|next (?:iteration|release)|post-(?:mvp|launch)|nice to have)\b/i;
const SET_ASIDE =
  /^\W{0,4}(?:[\d.]{1,6} )?(?:risks?|assumptions|open questions|decisions|success (?:metrics|criteria))\b/i;
const LONGEST_RANGE = 100;

/**
 * The first-release requirements: lines that open with an id, outside what is set aside for later. If some have a
 * usual prefix or stand under a heading of requirements, the other ids (of goals or constraints, say) are left out.
 */
export function readRequirements(sections: readonly Section[]): PlannedRequirement[] {
  const found: PlannedRequirement[] = [];
  const skipped = new Set<string | undefined>();
  const sure: PlannedRequirement[] = [];
  const listing = new Set<string | undefined>();
  const define = (text: string, line: number, section: Section): void => {
    const [opening, id] = DEFINITION.exec(text) ?? [];
    if (!opening || !id || OTHER.test(id) || isTaggedLater(text)) return;
    const requirement = { id, key: keyOf(id), text: text.slice(opening.length).split("|")[0]?.trim() ?? "", line };
    found.push(requirement);
    if (USUAL.test(id) || listing.has(section.id)) sure.push(requirement);
  };
  for (const section of sections) {
    const topic = section.parent !== undefined || section.level > 1;
    const aside =
      topic && !DEFINITION.test(section.title) && (LATER.test(section.title) || SET_ASIDE.test(section.title));
    if (aside || skipped.has(section.parent) || isTaggedLater(section.title)) {
      skipped.add(section.id);
      continue;
    }
    if (listing.has(section.parent) || (topic && /requirement|stories/i.test(section.title))) listing.add(section.id);
    define(section.title, section.line, section);
    let later = false;
    for (const line of section.lines) {
      if (isLabel(line)) later = LATER.test(line.text);
      if (!later && /^(prose|item|row)$/.test(line.kind)) define(plainText(line.text), line.number, section);
    }
  }
  return sure.length > 0 ? sure : found;
}

/** The keys of the ids that a text names, with ranges such as "FR-1 to FR-4" filled in. */
export function requirementsNamed(text: string): string[] {
  return [...text.matchAll(MENTION)].flatMap(([, first = "", last]) => {
    if (!last) return [keyOf(first)];
    const [, prefix = "", from] = /^(.*?)(\d+)$/.exec(keyOf(first)) ?? [];
    const span = Math.min(Number(keyOf(last).slice(prefix.length)) - Number(from), LONGEST_RANGE) || 0;
    const between = Array.from({ length: Math.max(span, 0) }, (_, step) => prefix + (Number(from) + step));
    return [keyOf(first), ...between, keyOf(last)];
  });
}

function keyOf(id: string): string {
  return id
    .replace("User Story ", "US")
    .replace("Requirement ", "R")
    .replace(/(?<!\d)0+(?=\d)/g, "")
    .replace(/(?<!\d)-/g, "");
}

/** As in "FR-9 (v2)", or a table's cell that says only "Later". */
function isTaggedLater(text: string): boolean {
  const tags = text.slice(0, 2000).match(/[([|][^()[\]|]{1,24}(?=[)\]|])/g) ?? [];
  return tags.some((tag) => LATER.exec(tag.slice(1).trim())?.index === 0);
}

function isLabel(line: Line): boolean {
  return line.kind === "prose" && line.text.length < 60 && /(:|\*\*)$/.test(line.text);
}
