import type { Measurement, Subject } from "../../crew/crew.js";
import { cellsOf } from "./blocks.js";
import { distinct, excerpt, findingAt, partsOf } from "./parts.js";
import { isFact, type Statement } from "./statements.js";

const STATISTIC =
  /\d ?(?:%|percent|[KMB]\b|bn\b|million|billion|万|亿)|[$€£¥] ?\d|\d[,.]\d{3}\b|\b\d{1,6} (?:of|in|out of) (?:the |our )?\d/i;
const LINK = /https?:\/\/|\]\([^#]|\[\^?\d{1,3}\]|\[\^\w|[(（][^()]{2,60}\b(?:19|20)\d\d[)）]/;
/** A name in brackets: "(National Retail Federation)". */
const PUBLISHER = /\((?:\p{Lu}[\p{L}.&]{1,30} ){1,5}\p{Lu}\p{L}{1,30}\)/u;
const ATTRIBUTION =
  /\b(?:according to|(?:sources?|fonte|fuente|quelle) ?:|(?:report|study|research|data|figures) (?:by|from)|survey(?:s|ed)?|interview(?:s|ed)|census|(?:our|internal) (?:\w+ ){0,2}(?:data|logs?|analytics|records|tickets|reports?)|(?:logs?|analytics|records|tickets|data) shows?|segundo|según|selon|laut)(?!\p{L})|来源|根据/iu;
const FILE = /\w\.(?:pdf|xlsx|csv|docx|md|txt|html)\b/;
const SOURCE_COLUMN = /^\W{0,3}(?:data )?(?:sources?|references?|citations?|fontes?|fuentes?|quellen?|来源)/i;
/** One sourced claim is a start, not a case. */
const ENOUGH_CLAIMS = 2;
const MAX_CREDIT = 5;
const MAX_FINDINGS = 3;

/** The share of statistics that say where they come from. It does not check that the source says so. */
export function sourcedClaims(subject: Subject, options: Record<string, unknown>): Measurement {
  const parts = partsOf(subject, options);
  if (parts.length === 0) return { value: null };
  const statements = distinct(parts);
  // A line such as "Source: …" speaks for its whole section.
  const cited = new Set(statements.filter(isSourceLine).map(({ section }) => section));
  const facts = statements.filter((each) => isFact(each) && !isSourceLine(each));
  const hasSource = ({ source, section, columns = [] }: Statement): boolean =>
    cited.has(section) ||
    [LINK, PUBLISHER, ATTRIBUTION, FILE].some((pattern) => pattern.test(source)) ||
    columns.some((name, index) => SOURCE_COLUMN.test(name) && /[\p{L}\d]{2}/u.test(cellsOf(source)[index] ?? ""));
  const isClaim = ({ text, source }: Statement): boolean =>
    STATISTIC.test(text) || (ATTRIBUTION.test(text) && /\d/.test(text)) || (LINK.test(source) && text.length > 40);
  const claims = facts.filter(isClaim);
  const bare = claims.filter((claim) => !hasSource(claim));
  const sourced = Math.min(MAX_CREDIT, claims.length - bare.length);
  // With nothing to cite, a writer could only make a source up, so the finding is a hint to the author.
  const citable = subject.sources.some(({ kind }) => kind !== "input" && kind !== "brief");
  const findings = bare
    .filter(({ asks }) => !asks)
    .slice(0, MAX_FINDINGS)
    .map((claim) => {
      const sentence = claim.sentences.find(({ text }) => STATISTIC.test(text))?.text ?? claim.text;
      return findingAt(claim, `${excerpt(sentence)} has no source. Cite one, or ask where the figure comes from.`, {
        priority: citable ? "should" : "could",
      });
    });
  return { value: (100 * sourced) / Math.max(ENOUGH_CLAIMS, sourced + Math.min(MAX_CREDIT, bare.length)), findings };
}

function isSourceLine({ text, placeholders }: Statement): boolean {
  return /^\W{0,3}(?:sources?|fontes?|fuentes?|quellen?|来源) ?[:：] ?\S/i.test(text) && placeholders.length === 0;
}
