import { diffArrays } from "diff";

/** With both sides it is kept or edited; with one, removed or added. */
export interface Pair<T> {
  before?: T;
  after?: T;
}

/** Past this many comparisons, a stretch is taken as replaced whole. */
const MOST_COMPARISONS = 40_000;
/** Past this many differences, so is everything. A limit in time would give other results on other machines. */
export const MOST_DIFFERENCES = 4000;

/** Pairs equal items, and between those the likest, all in order. A `likeness` of 0 keeps two apart. */
export function align<T>(
  before: readonly T[],
  after: readonly T[],
  key: (item: T) => string,
  likeness: (before: T, after: T) => number,
): Pair<T>[] {
  const pairs: Pair<T>[][] = [];
  let [old, fresh, oldStart, freshStart] = [0, 0, 0, 0];
  const parts = diffArrays(before.map(key), after.map(key), { maxEditLength: MOST_DIFFERENCES }) ?? [];
  for (const { added, removed, count } of parts) {
    if (!added) old += count;
    if (!removed) fresh += count;
    if (added || removed) continue;
    pairs.push(
      pairLikest(before.slice(oldStart, old - count), after.slice(freshStart, fresh - count), likeness),
      before.slice(old - count, old).map((item, at) => ({ before: item, after: after[fresh - count + at] })),
    );
    [oldStart, freshStart] = [old, fresh];
  }
  return [...pairs.flat(), ...pairLikest(before.slice(oldStart), after.slice(freshStart), likeness)];
}

function pairLikest<T>(before: T[], after: T[], likeness: (before: T, after: T) => number): Pair<T>[] {
  if (before.length * after.length > MOST_COMPARISONS)
    return [...before.map((item) => ({ before: item })), ...after.map((item) => ({ after: item }))];
  const best = new Map<number, number>();
  const cell = (i: number, j: number): number => i * (after.length + 1) + j;
  const from = (i: number, j: number): number => best.get(cell(i, j)) ?? 0;
  for (const [i, old] of [...before.entries()].reverse()) {
    for (const [j, fresh] of [...after.entries()].reverse())
      best.set(cell(i, j), Math.max(from(i + 1, j), from(i, j + 1), from(i + 1, j + 1) + likeness(old, fresh)));
  }
  const pairs: Pair<T>[] = [];
  for (let [i, j] = [0, 0]; i < before.length || j < after.length; ) {
    if (i < before.length && from(i, j) === from(i + 1, j)) pairs.push({ before: before[i++] });
    else if (from(i, j) === from(i, j + 1)) pairs.push({ after: after[j++] });
    else pairs.push({ before: before[i++], after: after[j++] });
  }
  return pairs;
}
