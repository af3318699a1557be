import { type Line, readLines } from "../document/lines.js";
import type { Ledger, Round } from "../ledger/types.js";
import { lineage } from "../ledger/versions.js";

const HEADER = "| Iteration | Score | Changes | Exit reason |";
const MOST_CHANGES = 6;

/** Removes the heading and table that an earlier run appended. A section of that title that opens with prose stays. */
export function withoutHistory(text: string, title: string): string {
  const lines = readLines(text);
  const span = findTable(lines, title);
  if (!span) return text;
  const before = rawOf(lines.slice(0, span.start));
  const after = rawOf(lines.slice(span.end));
  const spaced = lines[span.start - 1]?.text === "";
  if (!spaced) return before + after;
  const restored = before.slice(0, before.length - (lines[span.start - 1]?.raw.length ?? 0));
  return after === "" && !/[\r\n]$/.test(text) ? restored.replace(/(?:\r\n|\r|\n)$/, "") : restored + after;
}

/** Ends the text with a row for each iteration of the current stage, in place of an earlier table. */
export function withHistory(text: string, title: string, ledger: Ledger): string {
  const body = withoutHistory(text, title);
  const rounds = ledger.rounds.filter((round) => round.stage === ledger.stage);
  if (rounds.length === 0) return body;
  const ending = ledger.outcome?.reason ?? ledger.pause?.reason;
  const rows = rounds.map((round, index) => rowOf(round, index === rounds.length - 1 ? ending : undefined, ledger));
  const end = /\r\n|\r|\n/.exec(body)?.[0] ?? "\n";
  const table = [`## ${title}`, "", HEADER, "|---|---|---|---|", ...rows].join(end);
  // The output lacks a final line end exactly when the text did, which lets `withoutHistory` restore every byte.
  return /[\r\n]$/.test(body) ? body + end + table + end : body + end + end + table;
}

function rowOf(round: Round, ending: string | undefined, ledger: Ledger): string {
  const reasons = [...new Set([round.exit, ending])].filter(Boolean).join(", then ");
  const kept = ledger.versions.find((version) => version.id === round.rolledBackTo);
  const exit = [reasons, kept && `returned to iteration ${kept.iteration}`].filter(Boolean).join("; ");
  const changes = round.iteration === 0 ? "input" : changesIn(round, ledger);
  return `| ${round.iteration} | ${round.scores.overall ?? "-"} | ${changes} | ${exit || "-"} |`;
}

/** The writer's own account of an iteration, as one cell. New parts, such as those of a split, come first. */
function changesIn({ version, iteration }: Round, ledger: Ledger): string {
  const made = lineage(ledger, version).filter((each) => each.iteration === iteration);
  const told = made
    .reverse()
    .flatMap(({ changes }) => changes)
    .sort((a, b) => Number(b.kind === "added") - Number(a.kind === "added"))
    .flatMap(({ description }) => description.split(/(?<=\.) (?=\p{Lu})/u));
  const all = [...new Set(told.map((text) => text.replace(/\s+/g, " ").replace(/\.$/, "").replaceAll("|", "\\|")))];
  const rest = all.length > MOST_CHANGES ? [`and ${all.length - MOST_CHANGES} more`] : [];
  return [...all.slice(0, MOST_CHANGES), ...rest].join("; ") || "none";
}

function findTable(lines: Line[], title: string): { start: number; end: number } | undefined {
  const wanted = title.toLowerCase();
  for (let start = lines.length - 1; start >= 0; start--) {
    const line = lines[start];
    const heading = line?.heading?.title.toLowerCase() === wanted;
    if (!heading && line?.text !== `## ${title}`) continue;
    let first = start + (line?.heading?.underlined ? 2 : 1);
    while (lines[first]?.text === "") first++;
    let end = first;
    while (lines[end]?.text.startsWith("|")) end++;
    // After a fence that the author never closed, the appended table reads as code.
    const appended = end === lines.length && lines[first]?.text === HEADER;
    if (end > first && (heading || appended)) return { start, end };
  }
  return undefined;
}

function rawOf(lines: Line[]): string {
  return lines.map((line) => line.raw).join("");
}
