import { wordsOf } from "../../../document/plain-text.js";

/** A heading's words, and those of each part of one that joins several ("Goals & Success Metrics"). */
export interface Heading {
  whole: string;
  parts: string[][];
}

/** The strength of a heading that is the phrase and nothing else. */
export const EXACT = 3;

const NUMBERING =
  /^[^\p{L}]{0,40}(?:(?:[IVX]{1,4}|[A-Za-z])[.)] |(?:part|section|chapter) [\dIVX]{1,4}\b[^\p{L}]{0,6})?/iu;
const JOINER = /[&,/:;()|+·—–：（）、与和及]| - | (?:and|or|e|y|et|und) /i;
const ARTICLES = setOf("the a an our");
const NEGATIONS = setOf("non not no out outside anti future excluded fora fuera hors nicht 非 不 反");
/** After one of these, a noun is not what the heading is about: "Dealing with users". */
const LINKS = setOf("for to of in on with by from about we that per de do da del du des");
/** Words that may follow a phrase without changing its subject. */
const TAILS = setOf("statement overview summary analysis definition description assessment list detail section");
const MAX_MODIFIERS = 3;

export function withoutNumbering(title: string): string {
  return title.replace(NUMBERING, "").trim() || title;
}

export function readHeading(title: string): Heading {
  const text = withoutNumbering(title);
  const parts = text
    .split(JOINER)
    .map(stems)
    .filter((part) => part.length > 0);
  return { whole: parts.flat().join(" "), parts };
}

/** Whether it names what is left out, as "Non-Goals" and "Out of Scope" do. */
export function isExclusion({ parts }: Heading): boolean {
  return /^(?:\w+ )?(?:non goal|out of scope|not in scope|anti goal|非 目 标)/.test(parts[0]?.join(" ") ?? "");
}

/** Makes a function that says how well a heading names one of the phrases: 0 for not at all, up to `EXACT`. */
export function headingMatcher(phrases: readonly string[]): (heading: Heading) => number {
  const known = new Set(phrases.map((phrase) => readHeading(phrase).whole).filter(Boolean));
  return (heading) => {
    if (known.has(heading.whole)) return EXACT;
    if (isExclusion(heading)) return 0;
    return Math.max(0, ...heading.parts.map((part, index) => partStrength(part, known) / (index === 0 ? 1 : 1.1)));
  };
}

/** The phrase must be the part's subject: "Market Risks" is about risks, not the market. */
function partStrength(part: string[], known: Set<string>): number {
  const modifiers = MAX_MODIFIERS + (part[0]?.length === 1 ? 1 : 0);
  for (let start = 0; start <= Math.min(modifiers, part.length - 1); start++) {
    const before = part[start - 1] ?? "";
    if (NEGATIONS.has(before) || LINKS.has(before)) return 0;
    for (let end = Math.min(part.length, start + 8); end > start; end--) {
      const rest = part.slice(end, end + 3);
      const isSubject = LINKS.has(rest[0] ?? "") || rest.every((word) => TAILS.has(word));
      if (isSubject && known.has(part.slice(start, end).join(" "))) return (2 * (end - start)) / part.length;
    }
  }
  return 0;
}

function stems(text: string): string[] {
  return wordsOf(text.normalize("NFD").replace(/[\u0300-\u036f]/g, ""))
    .filter((word) => !ARTICLES.has(word))
    .map((word) => (word.length > 3 ? word.replace(/ies$/, "y").replace(/(?<![siu])s$|(?<=kpi)s$/, "") : word));
}

function setOf(words: string): Set<string> {
  return new Set(words.split(" "));
}
