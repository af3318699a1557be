import type { Measure } from "../../../crew/crew.js";
import { type BriefData, recordOf } from "../sources/research.js";

const measure =
  (value: (data: BriefData) => number | null): Measure =>
  ({ artifact }) => {
    const data = recordOf([artifact.data], "brief");
    return { value: data ? value(data) : null };
  };

export const briefSections = measure(({ outline }) => outline.length);
export const briefLength = measure(({ words }) => words);
export const briefKeywords = measure(({ keywords }) => keywords.length);
export const briefLinks = measure(({ links }) => links?.length ?? null);
