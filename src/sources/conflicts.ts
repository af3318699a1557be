import type { Source } from "../crew/crew.js";
import type { Conflict } from "../ledger/types.js";
import { describeCitation, locate } from "./locate.js";

export interface QuotedConflict {
  first: string;
  second: string;
  why: string;
}

/** Those whose two quotes code finds. */
export function locateConflicts(sources: readonly Source[], quoted: readonly QuotedConflict[]): Conflict[] {
  return quoted.flatMap(({ why, ...quotes }) => {
    const [first, second] = [locate(sources, quotes.first), locate(sources, quotes.second)];
    return first && second ? [{ why, first, second }] : [];
  });
}

export function describeConflict({ why, first, second }: Conflict): string {
  return `${why} ${describeCitation(first)} against ${describeCitation(second)}.`;
}
