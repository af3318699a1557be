import type { Line } from "../document/lines.js";
import { readLines } from "../document/lines.js";
import { withoutMarkers } from "../document/markers.js";
import { comparable } from "../document/plain-text.js";
import { amountReader, impliedUnit } from "./facts/amounts.js";
import { readDates } from "./facts/dates.js";
import type { Fact } from "./facts/fact.js";
import { readLinks, readNames } from "./facts/names.js";
import { inFigures, withDurationsInDigits, withStatisticsInDigits } from "./facts/spelt-out.js";

export type { Fact };

const PLACEHOLDER = /\{\{[^{}]{0,200}\}\}|(?<!\])\[(?![xX]\])[^[\]]{1,300}\](?![([:])|\b(?:TBD|TODO|TBC)\b/g;
const NUMBERING = /^(?:#+ ?\d[\d.]{0,20}|(?:[-*+] )?\d{1,3}[.)](?!\d)|\| ?\d{1,2} ?(?=\|)|[-*+>] )/;
/** Emphasis and escapes. One asterisk between digits is a product. */
const MARKUP = /(?!(?<=\d)\*\d)\*+|(?<![a-z\d])_+|_+(?![a-z\d])|\\(?=[$<>])/gi;
const TICKED = /^(?:[-*+]|\d{1,3}[.)]) +\[[xX]\] +(.+)/;

/** The facts that a text states. List numbers, comments and marked text hold none. */
export function factsOf(text: string): Fact[] {
  return factsIn(statedLines(text), withStatisticsInDigits);
}

/**
 * The facts that an edit must keep: none from a template's placeholders, but also a span such as "six weeks".
 * A writer may add such a span, which it often works out from dates, so that is left to the fact check.
 */
export function authorsFacts(text: string): Fact[] {
  return factsIn(statedLines(withoutPlaceholders(text)), (line) => withDurationsInDigits(withStatisticsInDigits(line)));
}

export function withoutPlaceholders(text: string): string {
  return withoutMarkers(text)
    .split(/(^ *```[\s\S]{0,20000}?^ *```)/m)
    .map((part, index) => (index % 2 === 1 ? part : part.replace(PLACEHOLDER, "")))
    .join("");
}

/** All that a text can vouch for: its facts, those in its code, and those that it spells out. */
export function vouchedFacts(text: string): Fact[] {
  const lines = statedLines(text);
  const facts = factsIn(lines, (line) => line);
  for (const line of lines) {
    const spelt = inFigures(line.text);
    if (line.kind === "code" || spelt !== line.text) readLine(spelt, undefined, (fact) => facts.push(fact));
  }
  return facts;
}

/** The keys of the same. */
export function vouchedBy(text: string): Set<string> {
  const keys = new Set<string>();
  for (const { key, holds = [] } of vouchedFacts(text)) for (const each of [key, ...holds]) keys.add(each);
  return keys;
}

export function cellsOfRow(row: string): string[] {
  return row
    .replace(/^\||\|$/g, "")
    .split(/(?<!\\)\|/)
    .map((cell) => cell.trim());
}

/** A text's lines without what a reader would not see, or would not take as fact. */
export function statedLines(text: string): Line[] {
  const stated = withoutMarkers(text);
  const lines = readLines(stated).filter(
    ({ kind, text }) => kind !== "comment" && !/^\[[^\]]{1,20}\]: (?:#|<>) /.test(text),
  );
  if (!stated.includes("<!--")) return lines;
  let isHidden = false;
  return lines.map((line) => {
    if (line.kind === "blank") isHidden = false;
    if (line.kind === "code") return line;
    const shown = line.text.split(/(<!--|-->)/).filter((part) => {
      if (part === "<!--") isHidden = true;
      const wasHidden = isHidden;
      if (part === "-->") isHidden = false;
      return !wasHidden;
    });
    return { ...line, text: shown.join(" ").trim() };
  });
}

function factsIn(lines: readonly Line[], prepare: (line: string) => string): Fact[] {
  const facts: Fact[] = [];
  const add = (fact: Fact): number => facts.push(fact);
  let code: string[] = [];
  let units: (string | undefined)[] = [];
  const firsts = new Set<string>();
  const endCode = (): void => {
    if (code.length > 0) add({ kind: "code", key: `code:${code.join("\n")}`, text: code[0] ?? "" });
    code = [];
  };
  for (const [index, { kind, text }] of lines.entries()) {
    if (kind === "code") {
      if (text) code.push(text);
      continue;
    }
    endCode();
    if (kind === "blank") {
      units = [];
      firsts.clear();
    }
    if (kind === "fence" || kind === "blank" || kind === "rule") continue;
    const task = TICKED.exec(text)?.[1];
    if (task) add({ kind: "tick", key: `tick:${comparable(task)}`, text: task });
    const stated = prepare(text.replace(NUMBERING, ""));
    if (kind !== "row" && !text.startsWith("|")) {
      readLine(stated, undefined, add);
      continue;
    }
    // A row is known by its first cell, so that its other cells may be filled in or reworded, unless another has the same.
    const cells = cellsOfRow(stated);
    const first = cells.map(comparable).find(Boolean);
    if (lines[index + 1]?.kind === "rule") units = cells.map(impliedUnit);
    else if (first) {
      const whole = `row:${comparable(stated)}`;
      add({ kind: "row", key: firsts.has(first) ? whole : `row:${first}`, text, holds: [whole] });
      firsts.add(first);
    }
    for (const [column, cell] of cells.entries()) {
      const isBare = /^[\d.,]+$/.test(cell);
      readLine(cell, isBare ? units[column] : undefined, (fact) =>
        add(isBare ? { ...fact, holds: [...(fact.holds ?? []), `cell:${fact.value}`] } : fact),
      );
    }
  }
  endCode();
  return facts;
}

function readLine(line: string, unit: string | undefined, add: (fact: Fact) => void): void {
  const plain = /[^ -~]/.test(line)
    ? line.replace(/[０-９．，]/g, (char) => (char === "，" ? char : char.normalize("NFKC")))
    : line;
  const rest = [readLinks, readDates, readNames].reduce((text, read) => read(text, add), plain);
  if (/\d/.test(rest)) amountReader(unit)(rest.replace(MARKUP, ""), add);
}
