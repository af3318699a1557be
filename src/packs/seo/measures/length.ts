import type { Finding, Measure, Subject } from "../../../crew/crew.js";
import { type Section, sectionsOf } from "../../../document/sections.js";
import { recordOf } from "../sources/research.js";
import { bound } from "./bound.js";
import { proseOf, wordingOf, wordsInProse } from "./prose.js";

const WORDS_PER_EDIT = 120;
const MOST_FINDINGS = 12;

export const wordCount: Measure = ({ sections }) => ({ value: wordsInProse(proseOf(sections)) });

/** The brief's length, else the `words` input, else the length of the article as it came in. */
export const targetLength: Measure = (subject) => ({ value: targetOf(subject) || null });

/** In percent, either way. */
export const lengthOffTarget: Measure = (subject, options) => {
  const target = targetOf(subject);
  if (!target) return { value: null };
  const words = wordsInProse(proseOf(subject.sections));
  const value = Math.round((Math.abs(words - target) / target) * 1000) / 10;
  return { value, findings: value > bound(options, "max", 10) ? shareOut(subject, words, target) : [] };
};

function targetOf({ records, inputs, original }: Subject): number {
  const asked = recordOf(records, "brief")?.words || Number(inputs.words);
  return asked > 0 ? asked : original ? wordsInProse(proseOf(sectionsOf(original))) : 0;
}

/** Spreads the difference over the thinnest or the longest sections, so that no edit has to halve one. */
function shareOut({ sections }: Subject, words: number, target: number): Finding[] {
  const sizes = new Map<Section, number>();
  for (const { section, kind, words } of proseOf(sections)) {
    if (kind !== "heading") sizes.set(section, (sizes.get(section) ?? 0) + words.length);
  }
  const gap = target - words;
  const summary = `The article has ${words} words and should have ${target}.`;
  const ranked = [...sizes].filter(([, size]) => size > 0).sort((a, b) => Math.sign(gap) * (a[1] - b[1]));
  const chosen: [Section, number][] = [];
  let room = 0;
  for (const entry of ranked.slice(0, MOST_FINDINGS)) {
    if (room >= Math.abs(gap)) break;
    chosen.push(entry);
    room += gap > 0 ? WORDS_PER_EDIT : entry[1] / 3;
  }
  if (chosen.length === 0) return [{ line: sections.at(-1)?.line ?? 1, message: summary }];
  return chosen.map(([section, size]) => {
    const change = gap > 0 ? gap / chosen.length : Math.max((gap * size) / 3 / room, -size * 0.45);
    const how = gap > 0 ? "Lengthen" : "Shorten";
    const message = `${summary} ${how} this section from ${size} to about ${Math.round(size + change)} words.`;
    const [longest] = proseOf(sections)
      .filter((passage) => passage.section === section && passage.kind !== "heading")
      .sort((a, b) => b.words.length - a.words.length);
    return { line: section.line, ...(gap < 0 && longest && wordingOf(longest)), section: section.id, message };
  });
}
