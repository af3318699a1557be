import type { Artifact } from "./artifact.js";
import { type Line, readLines } from "./lines.js";
import { fileSection } from "./target.js";

/** A heading and the text up to the next heading of any level. Joined in order, sections give back the file. */
export interface Section {
  /** A slug of the title, numbered when repeated; or `front-matter`, `preamble`, `part-N`, `file:PATH`. */
  id: string;
  title: string;
  /** 0 without a heading. */
  level: number;
  file: string;
  /** The line on which it starts. */
  line: number;
  /** The id of the section that it stands under. */
  parent?: string;
  /** As saved, with line ends. */
  heading: string;
  body: string;
  /** The lines of the body. */
  lines: Line[];
}

const PART_SIZE = 1500;
const RECENT = 8;
/** The sections of a longer text take too much memory to keep many. */
const LARGE = 500_000;
const recent = new Map<string, Section[]>();
const bySlug = new WeakMap<readonly Section[], Map<string, Section>>();

/** The main file's sections, then one for each other file. The result is shared: do not change it. */
export function sectionsOf(artifact: Artifact): readonly Section[] {
  const main = splitSections(artifact.files[artifact.main] ?? "", artifact.main);
  if (!artifact.folder) return main;
  const others = Object.entries(artifact.files).filter(([path]) => path !== artifact.main);
  return [
    ...main,
    ...others.map(([path, text]) => ({ ...bare(fileSection(path), path, readLines(text)), title: path })),
  ];
}

export function splitSections(text: string, file = "document.md"): readonly Section[] {
  const known = recent.get(text);
  if (known?.[0]?.file === file) return known;
  const sections = split(readLines(text), file);
  recent.set(text, sections);
  while (recent.size > (text.length > LARGE ? 2 : RECENT)) recent.delete(recent.keys().next().value ?? "");
  return sections;
}

export function joinSections(sections: readonly Section[]): string {
  return sections.map((section) => section.heading + section.body).join("");
}

/** A section and all that stands under it. */
export function subtree(sections: readonly Section[], root: Section): Section[] {
  const start = sections.indexOf(root);
  let end = start + 1;
  while (root.level > 0 && (sections[end]?.level ?? 0) > root.level) end++;
  return sections.slice(start, end);
}

export function sectionAt(sections: readonly Section[], line: number, file?: string): Section | undefined {
  const path = file ?? sections[0]?.file;
  if (path !== sections[0]?.file) return sections.findLast((section) => section.file === path && section.line <= line);
  // The main file's sections come first, in order. There may be a finding for each, so they are halved, not walked.
  let [low, high] = [0, sections.length];
  while (low < high) {
    const middle = (low + high) >>> 1;
    const section = sections[middle];
    if (section && section.file === path && section.line <= line) low = middle + 1;
    else high = middle;
  }
  return sections[low - 1];
}

export function slug(title: string): string {
  const words = title.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? [];
  const start = words.findIndex((word) => !/^\d+$/.test(word));
  return [...words.slice(Math.max(start, 0)).join("-")].slice(0, 48).join("") || "section";
}

function split(lines: Line[], file: string): Section[] {
  const front = lines.filter((line) => line.kind === "front");
  const first = lines.findIndex((line) => line.heading);
  const lead = lines.slice(front.length, first < 0 ? undefined : first);
  const sections: Section[] = [];
  if (front.length > 0) sections.push({ ...bare("front-matter", file, front), title: "Front matter" });
  if (first < 0) return [...sections, ...parts(lead, file)];
  const opening = parts(lead, file);
  if (opening.length > 1) sections.push(...opening);
  else if (lead.length > 0) sections.push({ ...bare("preamble", file, lead), title: "Preamble" });

  const taken = new Set(["front-matter", "preamble", ...opening.map((part) => part.id)]);
  const repeats = new Map<string, number>();
  const open: Section[] = [];
  for (let index = first; index < lines.length; ) {
    const start = lines[index];
    if (!start?.heading) break;
    const { level, title, underlined } = start.heading;
    const bodyStart = index + (underlined ? 2 : 1);
    let end = bodyStart;
    while (end < lines.length && !lines[end]?.heading) end++;
    const base = slug(title);
    let id = base;
    while (taken.has(id)) {
      repeats.set(base, (repeats.get(base) ?? 1) + 1);
      id = `${base}-${repeats.get(base)}`;
    }
    taken.add(id);
    while ((open.at(-1)?.level ?? 0) >= level) open.pop();
    const section: Section = {
      ...bare(id, file, lines.slice(bodyStart, end)),
      title,
      level,
      line: start.number,
      parent: open.at(-1)?.id,
      heading: rawOf(lines.slice(index, bodyStart)),
    };
    sections.push(section);
    open.push(section);
    index = end;
  }
  return sections;
}

/** A document without headings is cut at blank lines. */
function parts(lines: Line[], file: string): Section[] {
  const groups: Line[][] = [];
  let size = Number.POSITIVE_INFINITY;
  for (const [index, line] of lines.entries()) {
    const startsBlock = index === 0 || (lines[index - 1]?.kind === "blank" && line.kind !== "blank");
    if (startsBlock && size >= PART_SIZE) {
      groups.push([]);
      size = 0;
    }
    groups.at(-1)?.push(line);
    size += line.text.length;
  }
  return groups.map((group, index) => ({ ...bare(`part-${index + 1}`, file, group), title: `Part ${index + 1}` }));
}

function bare(id: string, file: string, lines: Line[]): Section {
  return { id, title: id, level: 0, file, line: lines[0]?.number ?? 1, heading: "", body: rawOf(lines), lines };
}

function rawOf(lines: Line[]): string {
  return lines.map((line) => line.raw).join("");
}

/** Finds a section by its id or its title, in any letter case. */
export function findSection(sections: readonly Section[], name: string): Section | undefined {
  const byId = sections.find((each) => each.id === name);
  if (byId) return byId;
  const titles = bySlug.get(sections) ?? new Map(sections.map((each) => [slug(each.title), each] as const).reverse());
  bySlug.set(sections, titles);
  return titles.get(slug(name));
}
