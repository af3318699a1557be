import type { Measure } from "../../../crew/crew.js";
import { competitorsOf, intentSplit, recordOf, type SerpData } from "../sources/research.js";

const measure =
  (value: (data: SerpData) => number): Measure =>
  ({ artifact }) => {
    const data = recordOf([artifact.data], "serp");
    return { value: data ? value(data) : null };
  };

/** The share of all results, in percent, that have the commonest intent. */
export const intentConfidence = measure(({ results }) => intentSplit(results)[0]?.share ?? 0);
export const competitors = measure((data) => competitorsOf(data).length);
/** Kinds of block on the result page. Plain links are one, so a page that has only those is documented too. */
export const serpFeatures = measure(({ features }) => features.length);
