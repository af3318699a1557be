import { wordsOf } from "../../document/plain-text.js";

/** A heading's words, and those of each part of one that joins several ("Goals & Success Metrics"). */
export interface Heading {
  whole: string;
  parts: string[][];
}

/** The strength of a heading that is the phrase and nothing else. */
export const EXACT = 3;
const WHOLE_PART = 2;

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
const MAX_WORDS = 16;
const RECENT = 2000;
const recent = new Map<string, Heading>();

export function withoutNumbering(title: string): string {
  return title.replace(NUMBERING, "").trim() || title;
}

/** The result is shared: do not change it. */
export function readHeading(title: string): Heading {
  const heading = recent.get(title) ?? split(title);
  if (recent.size >= RECENT) recent.clear();
  recent.set(title, heading);
  return heading;
}

function split(title: string): Heading {
  const text = withoutNumbering(title.replace(/`[^`]*`/g, ""));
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
  const openers = new Set([...known].map((phrase) => phrase.split(" ")[0]));
  return (heading) => {
    if (known.has(heading.whole)) return EXACT;
    if (!heading.parts.some((part) => part.some((word) => openers.has(word)))) return 0;
    if (isExclusion(heading) || heading.parts.flat().length > MAX_WORDS) return 0;
    const strengths = heading.parts.map((part) => partStrength(part, known));
    if (strengths.length === 1 && strengths[0] === WHOLE_PART) return EXACT;
    // In a long heading, a passing mention at its end is not its subject.
    const long = (heading.parts[0]?.length ?? 0) > MAX_MODIFIERS && /^[a-z]/.test(heading.whole);
    return Math.max(
      0,
      ...strengths.map((each, index) => (index === 0 ? each : long && each < WHOLE_PART ? 0 : each * 0.9)),
    );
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
      if (!isSubject || !known.has(part.slice(start, end).join(" "))) continue;
      return (WHOLE_PART * (end - start)) / part.filter((word, index) => index < end || !TAILS.has(word)).length;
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
