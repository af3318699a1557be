import { stripVTControlCharacters } from "node:util";
import type { Check, Scores } from "../ledger/types.js";
import type { Usage } from "../models/types.js";
import { plural } from "../report/plural.js";
import { figure, type ScoreRow } from "../report/score-rows.js";
import { style } from "./terminal.js";

/** Aligned columns under a dim heading. */
export function table(head: string[], rows: string[][], indent = ""): string {
  if (rows.length === 0) return "";
  const all = [head.map(style.dim), ...rows];
  const width = (cell = ""): number => stripVTControlCharacters(cell).length;
  const widths = head.map((_, column) => all.reduce((most, row) => Math.max(most, width(row[column])), 0));
  const pad = (cell: string, column: number): string => cell + " ".repeat((widths[column] ?? 0) - width(cell));
  return all.map((row) => (indent + row.map(pad).join("  ")).trimEnd()).join("\n");
}

/** A titled list, or nothing when it is empty. */
export function block(title: string, items: readonly string[], most = Number.POSITIVE_INFINITY): string {
  if (items.length === 0) return "";
  const more = items.length > most ? [style.dim(`  and ${items.length - most} more`)] : [];
  return [style.bold(title), ...items.slice(0, most).map((item) => wrap(`  ${oneLine(item)}`, 4)), ...more].join("\n");
}

export function paragraphs(...parts: (string | false | null | undefined)[]): string {
  return parts.filter(Boolean).join("\n\n");
}

/** Breaks a line at spaces to fit a terminal. Elsewhere a line stays one line, for `grep`. */
export function wrap(line: string, hanging = 0): string {
  const columns = process.stdout.isTTY ? Math.min(process.stdout.columns || 80, 120) : 0;
  if (!columns) return line;
  let used = -1;
  const words = line.split(" ").map((word, index) => {
    const size = stripVTControlCharacters(word).length;
    const fits = index === 0 || used + 1 + size < columns || used <= hanging;
    used = fits ? used + 1 + size : hanging + size;
    return (index === 0 ? "" : fits ? " " : `\n${" ".repeat(hanging)}`) + word;
  });
  return words.join("");
}

export function oneLine(text: string, most = Number.POSITIVE_INFINITY): string {
  const flat = text.replace(/[\t\r\n]+ */g, " ").trim();
  return flat.length > most ? `${flat.slice(0, most - 1).replace(/[\ud800-\udbff]$/, "")}…` : flat;
}

export function scoreTable(rows: ScoreRow[], indent = "  "): string {
  const compared = rows.some((row) => row.before !== null);
  const proposes = rows.some((row) => row.ifAccepted !== undefined);
  return table(
    ["", ...(compared ? ["before", "after"] : ["score"]), ...(proposes ? ["if accepted"] : []), "target", ""],
    rows.map(({ name, before, after, ifAccepted, target }) => [
      name === "overall" ? style.bold(name) : name,
      ...(compared ? [figure(before)] : []),
      figure(after),
      ...(proposes ? [figure(ifAccepted)] : []),
      target === null ? "" : figure(target),
      target === null || after === null ? "" : after >= target ? style.green("met") : style.yellow("below"),
    ]),
    indent,
  );
}

export function scoreLine(scores: Scores): string {
  const { overall, ...metrics } = scores;
  const parts = Object.entries(metrics).map(([name, value]) => `${name} ${figure(value)}`);
  return parts.length > 0 ? `${style.bold(`overall ${figure(overall)}`)}: ${parts.join(", ")}` : "";
}

export function checkLine({ name, actual, required, passed, advisory }: Check): string {
  if (passed === null) return `${name} not checked`;
  return `${name} ${figure(actual)}, needs ${required}${advisory ? " (advisory)" : ""}`;
}

export function usageLine(usage: Usage): string {
  const { calls, inputTokens, outputTokens, estimated, cost, currency, unpricedCalls } = usage;
  const tokens = `${estimated ? "about " : ""}${(inputTokens + outputTokens).toLocaleString("en-US")} tokens`;
  const rest = unpricedCalls ? ` and ${plural(unpricedCalls, "call")} of unknown price` : "";
  const spend =
    cost === null ? "cost unknown" : cost === 0 && !rest ? "no cost" : `cost ${money(cost, currency)}${rest}`;
  return [plural(calls, "call"), tokens, ...(calls > 0 ? [spend] : [])].join(", ");
}

export function money(amount: number, currency: Usage["currency"], digits = 4): string {
  return `${currency ? "$" : ""}${amount.toFixed(digits)}`;
}

export function duration(ms: number): string {
  const seconds = Math.round(ms / 1000);
  return seconds < 60 ? `${seconds}s` : `${Math.floor(seconds / 60)}m ${seconds % 60}s`;
}

export function colourDiff(diff: string): string {
  const colours: Record<string, (text: string) => string> = { "+": style.green, "-": style.red, "@": style.cyan };
  return diff.replace(/^[-+@].*/gm, (line) => colours[line.charAt(0)]?.(line) ?? line);
}

/** Such as `2026-03-01 14:05`. */
export function localTime(iso: string): string {
  const time = new Date(iso);
  return new Date(time.getTime() - time.getTimezoneOffset() * 60_000).toISOString().slice(0, 16).replace("T", " ");
}
