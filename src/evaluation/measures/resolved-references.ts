import type { Finding, Measurement, Subject } from "../../crew/crew.js";
import { comparable } from "../../document/plain-text.js";
import { findingAt, scoreWithFaults } from "./parts.js";
import { allStatements, isFact, type Statement } from "./statements.js";

const ANCHOR = /\]\(#([^()\s]{1,200})\)/g;
const NUMBERED =
  /(?:\b(?:see|in|per) |\()(?:(?:section |§ ?)(\d{1,2}(?:\.\d{1,2}){0,3})|appendix ([A-Z]|\d{1,2}))\b(?! of\b)/gi;
const NAMED = /\b[Ss]ee (?:the )?["“]?([A-Z][\w &-]{2,40}?)["”]? (?:section(?! of| in)|below|above)\b/g;
const ID = /\b([A-Z]{1,5})-?(\d{1,3}(?:\.\d{1,2})?)\b/g;
const LEADING_ID = /^\W{0,6}(?:[\d.]{1,8} )?([A-Z]{1,5})-?(\d{1,3}(?:\.\d{1,2})?)\b/;
const MAY_REFER = /[\d#]|[Ss]ee |[Aa]ppendix /;
const MAX_FINDINGS = 10;

/** Falls with each link, section number or id that points at nothing in the document. */
export function resolvedReferences(subject: Subject): Measurement {
  const statements = allStatements(subject.sections);
  const titles = subject.sections.filter(({ level }) => level > 0).map(({ title }) => title);
  const checks = [anchorCheck(subject.text, titles), headingCheck(titles, statements), idCheck(titles, statements)];
  const findings = new Map<string, Finding>();
  for (const statement of statements.filter((each) => isFact(each) && MAY_REFER.test(each.source))) {
    for (const message of checks.flatMap((check) => check(statement))) {
      if (!findings.has(message) && findings.size < MAX_FINDINGS) findings.set(message, findingAt(statement, message));
    }
  }
  return { value: scoreWithFaults(subject, findings.size, 0.15), findings: [...findings.values()] };
}

type Check = (statement: Statement) => string[];

function anchorCheck(text: string, titles: string[]): Check {
  // Sites differ in how they turn a heading into an anchor, so only the letters are compared.
  const letters = (name: string): string => name.toLowerCase().replace(/\P{L}/gu, "");
  const explicit = [...text.matchAll(/(?:\b(?:id|name)=["']|\{#)([^"'}\s]{1,200})/g)].map(([, id = ""]) => id);
  const targets = new Set(["", "top", ...titles, ...explicit].map(letters));
  return ({ source }) =>
    [...source.matchAll(ANCHOR)]
      .filter(([, anchor = ""]) => !anchor.includes("%") && !targets.has(letters(anchor)))
      .map(([, anchor]) => `The link to #${anchor} leads to no heading.`);
}

function headingCheck(titles: string[], statements: Statement[]): Check {
  const numbers = new Set(
    titles.flatMap((title) => /^\W{0,6}(?:section )?(\d[\d.]{0,10}\d|\d)\b/i.exec(title)?.[1] ?? []),
  );
  const labels = statements.flatMap(({ source }) => /^(?:[-*+] )?\*\*([^*]{2,60})\*\*/.exec(source)?.[1] ?? []);
  let names: Set<string> | undefined;
  const exists = (name: string): boolean => {
    names ??= new Set([...titles, ...labels].flatMap((title) => phrasesOf(comparable(title))));
    return names.has(comparable(name));
  };
  return ({ text, source }) => {
    if (!/see|section|appendix|§/i.test(text)) return [];
    // A line that names another document may mean that one's sections.
    if (/\]\(|\.(?:md|pdf|docx?)\b|\b(?:RFC|Act|GDPR|ISO|spec|standard)\b/.test(source)) return [];
    const numbered = [...text.matchAll(NUMBERED)].flatMap(([, number, appendix]) => {
      if (appendix) return exists(`appendix ${appendix}`) ? [] : `Appendix ${appendix}`;
      return number && numbers.size >= 3 && !numbers.has(number) ? `section ${number}` : [];
    });
    const named = [...text.matchAll(NAMED)].flatMap(([, name = ""]) => (exists(name) ? [] : `"${name}"`));
    return [...numbered, ...named].map((name) => `This refers to ${name}, which the document does not have.`);
  };
}

/** An id dangles only in a series that the document itself defines, at the start of its lines or headings. */
function idCheck(titles: string[], statements: Statement[]): Check {
  const series = new Map<string, Set<number>>();
  for (const text of [...titles, ...statements.map((statement) => statement.text)]) {
    const [, prefix, number] = LEADING_ID.exec(text) ?? [];
    if (prefix)
      series.set(prefix, (series.get(prefix) ?? new Set<number>()).add(Number(number)).add(Math.trunc(Number(number))));
  }
  return ({ text }) =>
    [...text.matchAll(ID)]
      .filter(([id, prefix = "", number]) => {
        const defined = series.get(prefix);
        // P95, Q3 and S3 are words of the trade, not references.
        const isReference = prefix.length > 1 || id.includes("-");
        return isReference && defined && defined.size >= 2 && !defined.has(Math.trunc(Number(number)));
      })
      .map(([id]) => `This refers to ${id}, which is not defined anywhere.`);
}

function phrasesOf(title: string): string[] {
  const words = title.split(" ").slice(0, 12);
  return words.flatMap((_, start) =>
    words.slice(start).map((__, extra) => words.slice(start, start + extra + 1).join(" ")),
  );
}
