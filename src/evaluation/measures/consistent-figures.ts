import type { Finding, Measurement, Subject } from "../../crew/crew.js";
import { wordsOf } from "../../document/plain-text.js";
import { findingAt, scoreWithFaults } from "./parts.js";
import { allStatements, isFact, type Statement } from "./statements.js";

interface Quantity {
  name: string;
  unit: string;
  value: number;
  written: string;
}

/** "The total budget is $40,000", "Trial length: 14 days". */
const STATED =
  /^([\p{L}\d][\p{L}\d' -]{2,60}?)(?: ?[:=]| (?:is|are|will be)(?: (?:set|capped|estimated|fixed) at)?) (?:about |around |~)?(([$€£]?)(\d[\d,]{0,15}(?:\.\d{1,4})?) ?(k|m|million|bn|billion)?(?!\p{L}) ?(%|\p{L}{1,20})?)(.{0,40})/iu;
/** The figure belongs to one case, or is one end of a range. */
const QUALIFIED = /^\s?(?:[-–→+/]|to \d)|\b(?:for|in|on|at|by|per|when|if|after|before|during|today|now|currently)\b/i;
/** Labels that a document uses afresh for each item. */
const FIELDS = new Set(
  "target baseline current goal cost price effort estimate duration size total priority score weight value impact time timeline it this that there result probability likelihood step phase".split(
    " ",
  ),
);
const SCALE: Record<string, number> = { k: 1e3, m: 1e6, million: 1e6, bn: 1e9, billion: 1e9 };
const MAX_FINDINGS = 10;

/** Falls with each named quantity that is given two values. */
export function consistentFigures(subject: Subject): Measurement {
  const first = new Map<string, { quantity: Quantity; statement: Statement }>();
  const findings = new Map<string, Finding>();
  const levels = new Map(subject.sections.map(({ id, level }) => [id, level]));
  for (const statement of allStatements(subject.sections).filter(isFact)) {
    for (const quantity of statement.sentences.flatMap(({ text }) => quantityIn(text))) {
      const key = `${quantity.name}|${quantity.unit}`;
      const earlier = first.get(key);
      if (!earlier) first.set(key, { quantity, statement });
      else if (earlier.quantity.value !== quantity.value && !areCases(earlier.statement, statement, levels)) {
        const { written } = earlier.quantity;
        const message = `"${quantity.name}" is ${quantity.written} here but ${written} on line ${earlier.statement.line}. Which holds?`;
        if (!findings.has(key)) findings.set(key, findingAt(statement, message));
      }
    }
  }
  return {
    value: scoreWithFaults(subject, findings.size, 0.3),
    findings: [...findings.values()].slice(0, MAX_FINDINGS),
  };
}

function quantityIn(sentence: string): Quantity[] {
  const [, label, figure = "", currency, digits = "", scale = "", word = "", rest = ""] = STATED.exec(sentence) ?? [];
  if (!label || QUALIFIED.test(`${word}${rest}`)) return [];
  const name = wordsOf(label)
    .join(" ")
    .replace(/^(?:the|our) /, "");
  if (FIELDS.has(name)) return [];
  const value = Number(digits.replaceAll(",", "")) * (SCALE[scale.toLowerCase()] ?? 1);
  const written = (currency && word ? figure.slice(0, -word.length) : figure).trim().replace(/,$/, "");
  return [{ name, unit: currency || word.toLowerCase().replace(/s$/, ""), value, written }];
}

/** Nested items, lists in one section, and subsections side by side describe different cases: tiers, phases, years. */
function areCases(a: Statement, b: Statement, levels: Map<string, number>): boolean {
  if (a.kind === "item" && b.kind === "item" && (a.section === b.section || a.indent + b.indent > 0)) return true;
  if (a.section === b.section) return false;
  const numbered = (statement: Statement): boolean => /\p{L} \d/u.test(statement.section.title);
  const siblings = a.section.parent === b.section.parent && (levels.get(a.section.parent ?? "") ?? 0) > 1;
  return siblings || (numbered(a) && numbered(b));
}
