import type { Measure } from "../../../crew/crew.js";
import { wordsOf } from "../../../document/plain-text.js";
import { overlap, termsOf } from "../sources/phrases.js";
import { recordOf } from "../sources/research.js";
import { bound } from "./bound.js";
import { proseOf, wordingOf, wordsInProse } from "./prose.js";
import { remembered } from "./remembered.js";

const MOST_FINDINGS = 20;
const clausesOf = remembered((text): string[][] => text.split(/[.!?;:] /).map(termsOf));

/** Matches of the keyword ÷ words × 100. Case, hyphens, endings, word order and function words do not count. */
export const keywordDensity: Measure = ({ sections, inputs, records }, options) => {
  const keyword = String(recordOf(records, "brief")?.keyword ?? inputs.keyword ?? "");
  if (wordsOf(keyword).length === 0) return { value: null };
  const literal = termsOf(keyword).length === 0;
  const phrase = literal ? wordsOf(keyword) : termsOf(keyword);
  const passages = proseOf(sections).map((passage) => {
    const clauses = literal ? [wordsOf(passage.text)] : clausesOf(passage.text);
    const matches = clauses.reduce((sum, terms) => sum + countMatches(terms, phrase), 0);
    return { passage, matches, near: overlap(clauses.flat(), new Set(phrase)) };
  });
  const words = wordsInProse(proseOf(sections));
  const matches = passages.reduce((sum, each) => sum + each.matches, 0);
  const value = words && Math.round((matches / words) * 10_000) / 100;
  const [min, max] = [bound(options, "min", 1), bound(options, "max", 2)];
  if (value >= min && value <= max) return { value };

  // Near the low end, since each further use reads worse.
  const wanted = Math.max(Math.ceil((words * (min + (max - min) / 10)) / 100), 1);
  const edits = Math.min(Math.abs(wanted - matches), MOST_FINDINGS);
  const summary = `The article uses "${keyword}" ${matches === 1 ? "once" : `${matches} times`}; aim for ${wanted}.`;
  const body = passages.filter(({ passage }) => passage.kind !== "heading" && passage.words.length > 0);
  const chosen =
    value < min
      ? body.sort((a, b) => a.matches - b.matches || b.near - a.near || b.passage.words.length - a.passage.words.length)
      : body.filter((each) => each.matches > 0).sort((a, b) => b.matches - a.matches);
  const times = Math.ceil(edits / Math.max(chosen.length, 1));
  const advice =
    value < min
      ? `Work "${keyword}", or a close form of it, into this passage ${times > 1 ? `${times} more times` : "once more"}.`
      : `Use a pronoun or a synonym in place of ${times > 1 ? `${times} uses` : "one use"} of it in this passage.`;
  const findings = chosen
    .slice(0, edits)
    .map(({ passage }) => ({ ...wordingOf(passage), message: `${summary} ${advice}` }));
  return { value, findings: findings.length > 0 ? findings : [{ line: sections.at(-1)?.line ?? 1, message: summary }] };
};

function countMatches(terms: string[], phrase: string[]): number {
  const wanted = phrase.toSorted().join(" ");
  let count = 0;
  for (let at = 0; at < terms.length; at++) {
    if (!phrase.includes(terms[at] ?? "")) continue;
    if (
      terms
        .slice(at, at + phrase.length)
        .sort()
        .join(" ") !== wanted
    )
      continue;
    count++;
    at += phrase.length - 1;
  }
  return count;
}
