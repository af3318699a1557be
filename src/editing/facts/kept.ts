import { comparable, coverage, wordsOf } from "../../document/plain-text.js";
import { cellsOfRow, statedLines, vouchedBy, vouchedFacts } from "../facts.js";
import type { Fact } from "./fact.js";

/** A row or a task with this share of its words in one line was reworded, and not lost. */
const REWORDED = 0.6;
/** Comparing more pairs of lines than this would take minutes; then only exact rows count as kept. */
const MOST_PAIRS = 4e6;
const DIRECTION = { "<": -1, under: -1, ">": 1, over: 1 };

/**
 * Says whether `text` still states a fact of `other`. A row or task may have been reworded into a line of `fresh`, but
 * not into one that `other` has too: that is its neighbour.
 */
export function keptIn(text: string, other: string, fresh: string = text): (fact: Fact) => boolean {
  const theirs = new Set(/\||\[x\]/i.test(other) ? statedLines(other).map((line) => comparable(line.text)) : []);
  const byKey = new Map<string, Fact[]>();
  const ticks: Set<string>[] = [];
  for (const fact of vouchedFacts(text)) {
    if (fact.kind === "tick" && !theirs.has(`x ${comparable(fact.text)}`)) ticks.push(new Set(wordsOf(fact.text)));
    for (const key of [fact.key, ...(fact.holds ?? [])]) {
      const same = byKey.get(key) ?? [];
      if (!same.some(({ bound, per }) => bound === fact.bound && per === fact.per)) byKey.set(key, [...same, fact]);
    }
  }
  let lines: Set<string>[] | undefined;
  let earlier: Set<string> | undefined;
  let shown: string | undefined;
  let work = 0;
  const isReworded = (fact: Fact, among: readonly Set<string>[]): boolean => {
    work += among.length;
    const own = [...new Set(wordsOf(fact.text))];
    return (
      work < MOST_PAIRS && among.some((words) => own.filter((word) => words.has(word)).length >= own.length * REWORDED)
    );
  };
  return (fact) => {
    if (byKey.get(fact.key)?.some((kept) => agrees(fact, kept))) return true;
    if (fact.kind === "tick") return isReworded(fact, ticks);
    if (fact.kind === "name" && fact.key.startsWith("code:")) {
      shown ??= statedLines(text)
        .map((line) => line.text)
        .join("\n");
      work += shown.length / 100;
      return work < MOST_PAIRS && shown.includes(fact.text);
    }
    if (fact.kind !== "row") return false;
    // Row 4 may have been split into 4a and 4b.
    const id = comparable(cellsOfRow(fact.text)[0] ?? "");
    const parts = [`row:${id}a`, `row:${id}b`];
    if (/\d$/.test(id) && parts.every((key) => byKey.has(key))) {
      earlier ??= vouchedBy(other);
      if (!parts.some((key) => earlier?.has(key))) return true;
    }
    lines ??= wordsByLine(fresh, theirs);
    return isReworded(fact, lines);
  };
}

/** The columns of `before`'s tables whose heading and cells `after` no longer has, each with its table's rows. */
export function lostColumns(before: string, after: string): { heading: string; rows: string[] }[] {
  const tables = tablesOf(before);
  if (tables.length === 0) return [];
  const headers = tablesOf(after).map(([header = ""]) => new Set(wordsOf(header)));
  const lines = wordsByLine(after);
  let work = 0;
  return tables.flatMap(([header = "", ...rows]) =>
    cellsOfRow(header).flatMap((heading, column) => {
      work += headers.length + Math.min(rows.length, 20) * lines.length;
      if (column === 0 || work > MOST_PAIRS || headers.some((words) => coverage(heading, words) >= REWORDED)) return [];
      const filled = rows
        .slice(0, 20)
        .map(cellsOfRow)
        .filter((cells) => wordsOf(cells[column] ?? "").length > 0);
      const kept = filled.filter((cells) =>
        lines.some((words) => [cells[0], cells[column]].every((cell = "") => coverage(cell, words) >= 0.5)),
      );
      return kept.length * 2 < filled.length ? [{ heading, rows }] : [];
    }),
  );
}

function agrees(fact: Fact, other: Fact): boolean {
  const [was, is] = [fact, other].map(({ bound }) => (bound ? DIRECTION[bound] : 0));
  const bounded = fact.bound === "<" || fact.bound === ">" ? was === is : (was ?? 0) * (is ?? 0) >= 0;
  return bounded && (!fact.per || !other.per || fact.per === other.per);
}

function wordsByLine(text: string, except?: ReadonlySet<string>): Set<string>[] {
  return statedLines(text).flatMap((line) =>
    line.text && !except?.has(comparable(line.text)) ? new Set(wordsOf(line.text)) : [],
  );
}

/** Each table as its rows, the header first. */
function tablesOf(text: string): string[][] {
  const tables: string[][] = [];
  const lines = text.includes("|") ? statedLines(text) : [];
  for (const [index, { kind, text: row }] of lines.entries()) {
    if (kind === "row" && lines[index + 1]?.kind === "rule" && lines[index - 1]?.kind !== "row") tables.push([row]);
    else if (kind === "row") tables.at(-1)?.push(row);
  }
  return tables;
}
