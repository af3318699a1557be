import type { Measurement, Subject } from "../../crew/crew.js";
import { wordsOf } from "../../document/plain-text.js";
import { cellsOf } from "./blocks.js";
import { carriesMeaning } from "./boilerplate.js";
import { isEnglish } from "./is-english.js";
import { distinct, excerpt, findingAt, isMarked, partsOf } from "./parts.js";
import { isFact, type Statement } from "./statements.js";

const RESPONSE_LABEL =
  /\b(?:mitigations?|response|countermeasures?|contingency|fallback|remedy|treatment|controls?|actions?|plan)\b/i;
const RESPONSE =
  /(?:\b(?:mitigat\w{1,4}|contingency|fall ?back|countermeasures?|(?:response|plan|remedy|action) ?:|we(?: will|'ll|’ll)(?! not| lose| miss| fail)|so we|to (?:reduce|limit|prevent|avoid|counter|address) (?:this|it|that)|(?:addressed|reduced|handled|managed|offset|covered) (?:by|with|through)|will be (?:required|tested|monitored|reviewed))|→|->)(.{0,200})/i;
/** Lines that describe the risk before them. */
const DETAIL =
  /^(?:mitigations?|response|contingency|fallback|impact|likelihood|probability|severity|owner|status|description|trigger)\b[\w ]{0,12}:|^(?:we will|to (?:mitigate|reduce))\b/i;
const NOT_A_RISK = /^(?:assumptions?|open questions?|dependenc(?:y|ies))\b/i;
const MAX_FINDINGS = 5;

/** The share of risks that come with a response. A proposed response counts half. */
export function mitigatedRisks(subject: Subject, options: Record<string, unknown>): Measurement {
  const parts = partsOf(subject, options);
  if (parts.length === 0 || !isEnglish(subject.sections)) return { value: null };
  const statements = distinct(parts).filter(({ section, kind }) => kind !== "code" && !NOT_A_RISK.test(section.title));
  const risks = groupRisks(statements);
  const open = risks.filter((risk) => !risk.some(responds));
  // Responses may be listed apart from the risks, under a heading of their own.
  const apart = statements.filter((each) => isResponseList(each) && isFact(each)).length;
  const bare = open.slice(apart);
  const proposed = statements.filter((each) => each.proposed !== "").length;
  const answered = risks.length - bare.length + Math.min(risks.length === 0 ? 1 : bare.length, proposed) / 2;
  const findings = bare
    .filter((risk) => !risk.some(isMarked))
    .slice(0, MAX_FINDINGS)
    .map(([risk]) =>
      findingAt(risk, `The risk ${excerpt(nameOf(risk))} has no mitigation. Say what will be done about it.`),
    );
  return { value: (100 * answered) / Math.max(1, risks.length), findings };
}

type Risk = [Statement, ...Statement[]];

/** A risk is a row, an item with what is nested in it, a paragraph, or a subsection that has its own "Mitigation:". */
function groupRisks(statements: Statement[]): Risk[] {
  const listed = new Set(
    statements.filter((each) => each.kind !== "prose" && isFact(each)).map(({ section }) => section),
  );
  const risks: Risk[] = [];
  let current: Risk | undefined;
  let underLabel = false;
  for (const statement of statements.filter((each) => !isResponseList(each))) {
    const { kind, text, section, indent } = statement;
    if (current?.[0].section !== section) current = undefined;
    if (kind === "prose") underLabel = DETAIL.test(text) && text.endsWith(":");
    const nested = current && kind !== "row" && (indent > current[0].indent || (underLabel && kind === "item"));
    if (current && (nested || DETAIL.test(text) || text === "" || isOneRisk(section.title))) current.push(statement);
    else if (opensRisk(statement, listed.has(section))) {
      current = [statement];
      risks.push(current);
    }
  }
  return risks;
}

function responds(statement: Statement, index: number, risk: Statement[]): boolean {
  const { text, columns, sentences, repeats } = statement;
  if (sentences.length === 0 && !repeats) return false;
  const column = columns?.findIndex((name) => RESPONSE_LABEL.test(name)) ?? -1;
  if (column >= 0) return saysSomething(cellsOf(text)[column]);
  const label = risk[index - 1]?.text ?? "";
  return saysSomething(RESPONSE.exec(text)?.[1]) || (label.endsWith(":") && RESPONSE_LABEL.test(label));
}

function saysSomething(text = ""): boolean {
  return wordsOf(text).some((word) => carriesMeaning(word) && !/^(?:tb[dca]|todo)$/.test(word));
}

function isResponseList({ section }: Statement): boolean {
  return (
    /^[\W\d]{0,10}(?:risk )?(?:mitigation|contingenc)/i.test(section.title) &&
    section.parent !== undefined &&
    !/^[\W\d]{0,10}risk mitigations?$/i.test(section.title)
  );
}

function isOneRisk(title: string): boolean {
  return /^\W{0,4}(?:risk ?\d{0,3}|R-?\d{1,3}) ?[:.–—-]/i.test(title);
}

/** Beside a list, a plain paragraph only introduces it. A detail that comes first belongs to the heading's risk. */
function opensRisk(statement: Statement, besideList: boolean): boolean {
  const { kind, source, text } = statement;
  if (kind === "prose" && DETAIL.test(text) && besideList) return true;
  if (!isFact(statement) || NOT_A_RISK.test(text)) return false;
  return kind !== "prose" || !besideList || /^(?:\*\*|risk\b)/i.test(source);
}

function nameOf({ text, kind, section }: Statement): string {
  if (isOneRisk(section.title) || DETAIL.test(text)) return section.title;
  return kind === "row" ? (cellsOf(text).find((cell) => cell.length > 8) ?? text) : text;
}
