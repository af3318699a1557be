import type { Measure } from "../../../crew/crew.js";
import { wordsOf } from "../../../document/plain-text.js";
import { INTENTS, intentSplit, type Keyword, recordOf } from "../sources/research.js";

const measure =
  (value: (keywords: Keyword[]) => number): Measure =>
  ({ artifact }) => {
    const data = recordOf([artifact.data], "keywords");
    return { value: data ? value(data.keywords) : null };
  };

export const keywordCount = measure((keywords) => keywords.length);
export const clusterCount = measure((keywords) => new Set(keywords.map(({ cluster }) => cluster)).size);
export const intentsCovered = measure((keywords) => intentSplit(keywords).length);
export const funnelStages = measure((keywords) => new Set(keywords.map(({ funnel }) => funnel)).size);

/** The share of the rarest intent, in percent: 25 when the four are even. */
export const intentBalance = measure((keywords) => intentSplit(keywords)[INTENTS.length - 1]?.share ?? 0);

/** The share, in percent, of keywords of four words or more. */
export const longTailShare = measure((keywords) => {
  const long = keywords.filter(({ keyword }) => wordsOf(keyword).length >= 4);
  return keywords.length && Math.round((long.length / keywords.length) * 100);
});
