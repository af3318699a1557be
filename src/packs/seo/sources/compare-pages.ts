import { wordsOf } from "../../../document/plain-text.js";
import { splitSections } from "../../../document/sections.js";
import { type Passage, proseOf, wordsInProse } from "../measures/prose.js";
import { remembered } from "../measures/remembered.js";
import { isFunctionWord, overlap, stem, termsOf } from "./phrases.js";
import type { RankingPage } from "./ranking.js";

const MOST_TERMS = 30;
/** Words that any page may use, whatever its subject. */
const EVERYDAY = new Set(
  `about add after again all almost also always another any around as away back bad because been before being best better
   between big both but come could day days done down each easy either else enough even ever every few find first get give
   go goes good got great guide had half has have he help her here him his if into just keep know last least leave less let like
   little long look lot made make many may me might more most much must need never new next no not nothing now off often
   once one only other out over own part people per put rather really right same say see she should simple since so some
   start still such sure take than their them then there these they thing think those three through time too try turn two under
   until up us use used using usual usually very want was way well were while whole will without work would yes yet`
    .split(/\s+/)
    .map(stem),
);

export const passagesOfPage = remembered((text): Passage[] => proseOf(splitSections(text)));

export function outlineOf({ name, text }: RankingPage): { name: string; words: number; headings: string[] } {
  const passages = passagesOfPage(text);
  const headings = passages.filter(({ kind, section }) => kind === "heading" && section.level > 1);
  return { name, words: wordsInProse(passages), headings: headings.slice(0, 30).map((each) => each.text) };
}

/** The words and pairs of words that half of the pages use, and at least two, the most widely used first. */
export function sharedTerms(pages: readonly RankingPage[], keyword: string): string[] {
  const topic = new Set(termsOf(keyword));
  const found = new Map<string, { term: string; pages: Set<RankingPage>; uses: number }>();
  for (const page of pages) {
    // A link's words name another page, and are no part of the subject.
    const unlinked = page.text.replace(/\[[^[\]]{0,200}\]\([^()]{0,2000}\)/g, ",");
    for (const words of passagesOfPage(unlinked).flatMap(({ text }) => text.split(/[.,!?;:()]/).map(wordsOf))) {
      const telling = words.map((word) => (isTelling(word) && !topic.has(stem(word)) ? word : ""));
      for (const [at, word] of telling.entries()) {
        if (!word) continue;
        for (const term of telling[at + 1] ? [word, `${word} ${telling[at + 1]}`] : [word]) {
          const key = termsOf(term).join(" ");
          const entry = found.get(key) ?? { term, pages: new Set(), uses: 0 };
          entry.pages.add(page);
          entry.uses++;
          found.set(key, entry);
        }
      }
    }
  }
  const shared = [...found].filter(([, entry]) => entry.pages.size >= Math.max(2, pages.length / 2));
  const inPairs = new Set(shared.flatMap(([key]) => (key.includes(" ") ? key.split(" ") : [])));
  return shared
    .filter(([key]) => !inPairs.has(key))
    .map(([, entry]) => entry)
    .sort((a, b) => b.pages.size - a.pages.size || b.uses - a.uses)
    .slice(0, MOST_TERMS)
    .map(({ term }) => term);
}

/** Whether one passage, with its heading, has two thirds of the words that set the question apart from the keyword. */
export function takesUp(passages: readonly Passage[], question: string, keyword: string): boolean {
  const topic = new Set(termsOf(keyword));
  const wanted = new Set(termsOf(wordsOf(question).filter(isTelling).join(" ")).filter((term) => !topic.has(term)));
  return passages.some(
    ({ section, text }) => overlap(termsOf(`${section.title} ${text}`), wanted) * 3 >= wanted.size * 2,
  );
}

function isTelling(word: string): boolean {
  return word.length > 2 && !/\d|['’]/.test(word) && !isFunctionWord(word) && !EVERYDAY.has(stem(word));
}
