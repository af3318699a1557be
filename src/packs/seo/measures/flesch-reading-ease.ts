import { syllable } from "syllable";
import type { Finding, Measure } from "../../../crew/crew.js";
import { isFunctionWord } from "../sources/phrases.js";
import { bound } from "./bound.js";
import { type Passage, proseOf, readerWords, sentencesOf, wordingOf } from "./prose.js";
import { remembered } from "./remembered.js";

export interface Counts {
  words: number;
  sentences: number;
  syllables: number;
}

const MOST_FINDINGS = 12;

export function fleschFormula({ words, sentences, syllables }: Counts): number {
  return 206.835 - 1.015 * (words / Math.max(sentences, 1)) - 84.6 * (syllables / words);
}

/** English only. Below `min`, the findings are the passages that pull the score down most. */
export const fleschReadingEase: Measure = ({ sections }, options) => {
  const passages = proseOf(sections).filter(({ words }) => words.length > 0);
  if (!isEnglish(passages)) return { value: null };
  const counted = passages.map((passage) => ({ passage, ...countsOf(passage.text) }));
  const sum = (key: keyof Counts): number => counted.reduce((total, counts) => total + counts[key], 0);
  const words = sum("words");
  const value =
    Math.round(fleschFormula({ words, sentences: sum("sentences"), syllables: sum("syllables") }) * 10) / 10;
  const min = bound(options, "min", 60);
  if (value >= min) return { value };

  const hardest = counted
    .filter(({ passage }) => passage.lines.length > 0)
    .map((counts) => ({ ...counts, drag: (min + 5 - fleschFormula(counts)) * counts.words }))
    .filter(({ drag }) => drag > 0)
    .sort((a, b) => b.drag - a.drag);
  const findings: Finding[] = [];
  // Twice what is owed, so that one passage that resists rewording does not hold up the rest.
  let owed = 2 * (min + 5 - value) * words;
  for (const { passage, drag } of hardest.slice(0, MOST_FINDINGS)) {
    if (owed <= 0) break;
    owed -= drag;
    findings.push(findingOn(passage));
  }
  return { value, findings };
};

function findingOn(passage: Passage): Finding {
  const { text, words } = passage;
  const longest = sentencesOf(text).reduce((most, sentence) => Math.max(most, readerWords(sentence).length), 0);
  const heavy = [...new Set(words.map(lettersOf).filter((word) => syllablesOf(word) > 3))].slice(0, 4);
  const advice = [
    longest > 20 ? `Split its ${longest}-word sentence into sentences of about 12 words.` : "Keep its sentences short.",
    heavy.length > 0 ? `Use short, plain words for: ${heavy.join(", ")}.` : "Use short, plain words.",
  ];
  return { ...wordingOf(passage), message: `This passage is hard to read. ${advice.join(" ")}` };
}

/** A label of one or two words is no sentence, or a list of names would pass for easy prose. */
const countsOf = remembered((text): Counts => {
  const words = readerWords(text);
  return {
    words: words.length,
    sentences: sentencesOf(text).filter((sentence) => readerWords(sentence).length > 2).length,
    syllables: words.reduce((sum, word) => sum + syllablesOf(word), 0),
  };
});

const syllablesOf = remembered((word): number => Math.max(syllable(word.slice(0, 60)), 1));

function lettersOf(word: string): string {
  return word.toLowerCase().replace(/[^\p{L}-]/gu, "");
}

/** English prose is a third function words; other languages share only a few short ones, such as "a" and "in". */
function isEnglish(passages: Passage[]): boolean {
  const sample = passages.flatMap(({ words }) => words).slice(0, 400);
  const common = sample.map(lettersOf).filter((word) => word !== "a" && word !== "do" && isFunctionWord(word));
  return sample.length > 0 && common.length / sample.length >= 0.08;
}
