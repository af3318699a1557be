import { diffArrays } from "diff";
import type { Artifact } from "../document/artifact.js";
import { splitSections } from "../document/sections.js";

// The `diff` package aligns the lines. Its own patch writer gives nothing at all once it runs out of time or edits,
// and documents of up to 2 MB must still get a correct diff, so hunks are put together here.
const CONTEXT = 3;
const MAX_EDITS = 1000;
const TIME_LIMIT_MS = 2000;

/** The moment after which passages are shown as replaced whole: still a correct diff, but not the shortest. */
export function diffDeadline(): number {
  return Date.now() + TIME_LIMIT_MS;
}

/** Every line of both texts, with its line end, after a space, `-` or `+`. */
export function markLines(before: string, after: string, deadline: number): string[] {
  const lines = (text: string): string[] => text.match(/[^\n]*\n|[^\n]+/g) ?? [];
  return align(lines(before), lines(after), deadline).flatMap(({ mark, items }) => items.map((line) => mark + line));
}

/** A unified diff of every file that differs, which `patch -p1` applies. */
export function unifiedDiff(before: Artifact, after: Artifact, deadline = diffDeadline()): string {
  const paths = new Set([after.main, ...Object.keys(before.files), ...Object.keys(after.files)]);
  paths.delete(before.main === after.main ? "" : before.main);
  return [...paths]
    .map((path) => {
      const [old, now] = [before.files[path === after.main ? before.main : path], after.files[path]];
      if (old === now) return "";
      const names = `--- ${old === undefined ? "/dev/null" : `a/${path}`}\n+++ ${now === undefined ? "/dev/null" : `b/${path}`}\n`;
      return names + hunks(markBySection(old ?? "", now ?? "", deadline));
    })
    .join("");
}

/** The changed lines with some around them, under `@@` headers. */
export function hunks(marked: readonly string[]): string {
  const shown = new Uint8Array(marked.length);
  for (const [index, line] of marked.entries()) {
    if (line[0] !== " ") shown.fill(1, Math.max(index - CONTEXT, 0), index + CONTEXT + 1);
  }
  let text = "";
  let [old, now] = [0, 0];
  for (let start = 0, end = 0; start < marked.length; start = end) {
    while (shown[end] === shown[start]) end++;
    const lines = marked.slice(start, end);
    const olds = lines.filter((line) => line[0] !== "+").length;
    const nows = lines.filter((line) => line[0] !== "-").length;
    if (shown[start]) {
      text += `@@ -${olds ? old + 1 : old},${olds} +${nows ? now + 1 : now},${nows} @@\n`;
      text += lines.map((line) => (line.endsWith("\n") ? line : `${line}\n\\ No newline at end of file\n`)).join("");
    }
    old += olds;
    now += nows;
  }
  return text;
}

/** Sections are paired first, so that the cost follows the largest section and not the file. */
function markBySection(before: string, after: string, deadline: number): string[] {
  // A unified diff knows only \n as a line end, so a section may not end anywhere else.
  if (/\r(?!\n)/.test(before + after)) return markLines(before, after, deadline);
  const texts = (text: string): Map<string, string> =>
    new Map(splitSections(text).map((section) => [section.id, section.heading + section.body]));
  const [old, now] = [texts(before), texts(after)];
  const passages: [string, string][] = [];
  let unpaired: [string, string] | undefined;
  for (const { mark, items } of align([...old.keys()], [...now.keys()], deadline)) {
    if (mark === " ") {
      for (const id of items) passages.push([old.get(id) ?? "", now.get(id) ?? ""]);
      unpaired = undefined;
      continue;
    }
    if (!unpaired) {
      unpaired = ["", ""];
      passages.push(unpaired);
    }
    unpaired[mark === "-" ? 0 : 1] += items.map((id) => (mark === "-" ? old : now).get(id)).join("");
  }
  return passages.flatMap(([left, right]) => markLines(left, right, deadline));
}

function align(before: string[], after: string[], deadline: number): { mark: string; items: string[] }[] {
  if (before.length === after.length && before.every((item, index) => item === after[index])) {
    return [{ mark: " ", items: before }];
  }
  const timeout = deadline - Date.now();
  const parts = timeout > 0 ? diffArrays(before, after, { maxEditLength: MAX_EDITS, timeout }) : undefined;
  return (
    parts?.map((part) => ({ mark: part.added ? "+" : part.removed ? "-" : " ", items: part.value })) ?? [
      { mark: "-", items: before },
      { mark: "+", items: after },
    ]
  );
}
