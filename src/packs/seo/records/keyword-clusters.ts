import { wordsOf } from "../../../document/plain-text.js";
import { isFunctionWord, overlap, stem, termsOf } from "../sources/phrases.js";
import type { Intent, Keyword } from "../sources/research.js";

const SMALLEST = 3;
const MOST_BY_WORD = 7;
const BY_INTENT: Record<Intent, string> = {
  informational: "learning",
  commercial: "comparing",
  transactional: "buying",
  navigational: "finding a site",
};

/**
 * Gives every keyword a cluster of at least three. Those without one, or all with `regroup`, are grouped by a word
 * that they share, and else by intent. What is left of a small cluster joins the nearest large one.
 */
export function clustered(keywords: Keyword[], seed: string, regroup: boolean): Keyword[] {
  const topic = new Set(termsOf(seed));
  const all = keywords.map((each) => ({ ...each, cluster: regroup ? "" : each.cluster }));
  const loose = (): Keyword[] => all.filter(({ cluster }) => !cluster);
  const members = (name: string): Keyword[] => all.filter(({ cluster }) => cluster === name);
  const names = (): string[] => [...new Set(all.map(({ cluster }) => cluster))].filter(Boolean);
  const dissolveSmall = (): void => {
    for (const group of names().map(members)) if (group.length < SMALLEST) for (const each of group) each.cluster = "";
  };

  dissolveSmall();
  while (names().length < MOST_BY_WORD) {
    const shared = commonestWord(loose(), topic);
    if (!shared) break;
    for (const each of shared.keywords) each.cluster = shared.word;
  }
  for (const each of loose()) each.cluster = BY_INTENT[each.intent];
  dissolveSmall();

  const large = names().map((name) => {
    const group = members(name);
    const terms = new Set(group.flatMap(({ keyword }) => termsOf(keyword)).filter((term) => !topic.has(term)));
    return { name, group, terms };
  });
  for (const each of loose()) {
    const nearness = ({ group, terms }: (typeof large)[number]): number =>
      overlap(termsOf(each.keyword), terms) +
      group.filter(({ intent }) => intent === each.intent).length / group.length;
    each.cluster = large.toSorted((a, b) => nearness(b) - nearness(a))[0]?.name ?? seed.toLowerCase();
  }
  return all;
}

function commonestWord(keywords: Keyword[], topic: Set<string>): { word: string; keywords: Keyword[] } | undefined {
  const groups = new Map<string, { word: string; keywords: Keyword[] }>();
  for (const each of keywords) {
    for (const word of wordsOf(each.keyword)) {
      if (isFunctionWord(word) || topic.has(stem(word)) || /^\d+$/.test(word)) continue;
      const group = groups.get(stem(word)) ?? { word, keywords: [] };
      if (group.keywords.at(-1) !== each) group.keywords.push(each);
      groups.set(stem(word), group);
    }
  }
  return [...groups.values()]
    .filter((group) => group.keywords.length >= SMALLEST)
    .sort((a, b) => b.keywords.length - a.keywords.length)[0];
}
