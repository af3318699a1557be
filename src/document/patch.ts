import { type Artifact, mainText, withFile } from "./artifact.js";
import { BOLD_LEVEL } from "./lenient-lines.js";
import { openFenceOf, readLines } from "./lines.js";
import { type Section, sectionsOf } from "./sections.js";
import type { Target } from "./target.js";
import { formatTarget, parseTarget } from "./target.js";

/** A section's new body. */
export interface Edit {
  target: Target;
  body: string;
}

const BACK_MATTER = /^\W*(\d+\W+)?(appendi|annex|references|glossary|(work|change) ?log|(revision|version) history)/i;

/** Applies the edits together. Every byte outside the edited bodies stays as it is. */
export function applyEdits(artifact: Artifact, edits: readonly Edit[]): Artifact {
  const bodies = new Map(edits.map((edit) => [formatTarget(edit.target), edit.body]));
  const eol = lineEndOf(mainText(artifact));
  const text = sectionsOf(artifact)
    .filter((section) => section.file === artifact.main)
    .map((section) => {
      const body = bodies.get(section.id);
      return body === undefined ? section.heading + section.body : rewritten(section, body, eol);
    });
  let result = withFile(artifact, artifact.main, text.join(""));
  for (const { target, body } of edits) {
    if (target.kind === "new") result = addSection(result, target.title, body);
    if (target.kind === "file") {
      const { path } = target;
      result = withFile(result, path, withLineEnds(`${body.trimEnd()}\n`, lineEndOf(artifact.files[path] ?? "")));
    }
  }
  return result;
}

export function replaceBody(artifact: Artifact, section: Section, body: string): Artifact {
  return applyEdits(artifact, [{ target: parseTarget(section.id), body }]);
}

/** Adds a section in the document's own style, at the end but before any appendix. */
export function addSection(artifact: Artifact, title: string, body: string): Artifact {
  const sections = sectionsOf(artifact).filter((section) => section.file === artifact.main);
  const eol = lineEndOf(mainText(artifact));
  const level = sectionLevel(sections);
  let at = sections.length;
  for (const [index, section] of [...sections.entries()].reverse()) {
    if (section.level === 0 || section.level > level) continue;
    if (section.level < level || !BACK_MATTER.test(section.title)) break;
    at = index;
  }
  const join = (some: Section[]): string => some.map((section) => section.heading + section.body).join("");
  const [before, after] = [join(sections.slice(0, at)), join(sections.slice(at))];
  const ends = before.slice(-4).replace(/\r\n?/g, "\n");
  const gap = before === "" || ends.endsWith("\n\n") ? "" : ends.endsWith("\n") ? "\n" : "\n\n";
  const heading = level === BOLD_LEVEL ? `**${title}**` : `${"#".repeat(level)} ${title}`;
  // A code block that the author left open would swallow the new section.
  const fence = openFenceOf(sections[at - 1]?.lines ?? [])?.concat("\n\n") ?? "";
  const added = `${gap}${fence}${[heading, body.trim()].filter(Boolean).join("\n\n")}\n${after ? "\n" : ""}`;
  return withFile(artifact, artifact.main, before + withLineEnds(added, eol) + after);
}

/** The level of the document's main sections: the highest that is used twice. */
export function sectionLevel(sections: readonly Section[]): number {
  const counts = new Map<number, number>();
  for (const { level } of sections) if (level > 0) counts.set(level, (counts.get(level) ?? 0) + 1);
  const levels = [...counts.keys()].sort((a, b) => a - b);
  return levels.find((level) => (counts.get(level) ?? 0) > 1) ?? levels.find((level) => level > 1) ?? 2;
}

/** A body without the blank lines and dividers around it, with plain line ends. This is what a writer sees. */
export function contentOf(section: Section): string {
  return frame(section).content.replace(/\r\n?/g, "\n");
}

/** Drops a repeat of the section's heading, and moves other headings below it, so the outline stays whole. */
export function fitBody(body: string, title: string, level: number): string {
  const lines = readLines(body.replace(/^\s*\n/, "").trimEnd());
  const first = lines[0]?.heading;
  const repeats = first?.title.toLowerCase() === title.toLowerCase();
  const rest = lines.slice(repeats ? (first.underlined ? 2 : 1) : 0);
  const highest = rest.reduce((least, line) => Math.min(least, line.heading?.level ?? BOLD_LEVEL), BOLD_LEVEL);
  const shift = Math.max(0, level + 1 - highest);
  const fitted = rest.map(({ heading, raw }) =>
    shift > 0 && heading && raw.startsWith("#")
      ? `${"#".repeat(Math.min(6, heading.level + shift))} ${heading.title}\n`
      : raw,
  );
  return fitted
    .join("")
    .replace(/^\s*\n/, "")
    .trimEnd();
}

function frame(section: Section): { lead: string; content: string; tail: string } {
  const { lines, body } = section;
  const first = lines.findIndex((line) => line.kind !== "blank");
  const last = lines.findLastIndex(
    (line) => line.kind !== "blank" && (line.kind !== "rule" || line.text.includes("|")),
  );
  if (last < 0) return { lead: "", content: "", tail: body };
  const length = (count: number): number => lines.slice(0, count).reduce((sum, line) => sum + line.raw.length, 0);
  const start = length(first) || (body.startsWith("\ufeff") ? 1 : 0);
  const end = length(last) + (lines[last]?.raw.replace(/[\r\n]+$/, "").length ?? 0);
  return { lead: body.slice(0, start), content: body.slice(start, end), tail: body.slice(end) };
}

function rewritten(section: Section, body: string, eol: string): string {
  const { lead, content, tail } = frame(section);
  const text = withLineEnds(body.trimEnd(), eol);
  if (content !== "") return section.heading + lead + text + tail;
  if (tail.startsWith("\ufeff")) return `\ufeff${text}${eol}${tail.slice(1)}`;
  const opening = section.heading === "" ? "" : /[\r\n]$/.test(section.heading) ? eol : eol + eol;
  return section.heading + opening + text + eol + (tail === "" || /^[\r\n]/.test(tail) ? tail : eol + tail);
}

export function lineEndOf(text: string): string {
  return /\r\n|\r|\n/.exec(text)?.[0] ?? "\n";
}

export function withLineEnds(text: string, eol: string): string {
  return text.replace(/\r\n|\r|\n/g, eol);
}
