import type { Source, Subject } from "../crew/crew.js";
import { contentOf } from "../document/patch.js";
import { type Section, sectionsOf } from "../document/sections.js";
import { isFileSection } from "../document/target.js";
import type { Feedback } from "../ledger/types.js";

/** The most characters of a document that a small model reads at once. */
const PAGE = 12_000;
const TAGS = /<\/(brief|source|document|original|feedback|data)>/gi;

/** Quotes text so that it cannot close its own tag. */
export function quoted(tag: string, text: string, name?: string): string {
  const body = text.replace(/\r\n?/g, "\n").replace(TAGS, "<\\/$1>").trim();
  return `<${tag}${name ? ` name=${JSON.stringify(name)}` : ""}>\n${body}\n</${tag}>`;
}

/** The brief and the sources. The input is left out, since the document shows it, and so are raw data files. */
export function sourceMaterial(sources: readonly Source[]): string[] {
  return sources
    .filter(({ kind }) => kind !== "input" && kind !== "file")
    .map(({ kind, name, text }) => (kind === "brief" ? quoted("brief", text) : quoted("source", text, name)));
}

/** The sources, then the document with its section ids. */
export function fullMaterial({ sources, sections }: Subject): string[] {
  const text = sections.map((section) => `@@ ${section.id}\n${section.heading}${section.body}`.trimEnd()).join("\n\n");
  return [...sourceMaterial(sources), quoted("document", text)];
}

/** For a small model: no ids, and only the given page. */
export function pageMaterial({ sources }: Subject, page: readonly Section[]): string[] {
  const text = page.map((each) => (isFileSection(each.id) ? `\n${each.file}:\n` : each.heading) + each.body);
  return [...sourceMaterial(sources), quoted("document", text.join(""))];
}

/** A long document in runs of whole sections; with `wanted`, only the runs that hold one of those. */
export function pagesOf(sections: readonly Section[], wanted?: readonly Section[]): Section[][] {
  const pages: Section[][] = [[]];
  let size = 0;
  for (const section of sections) {
    if (size > 0 && size + section.body.length > PAGE) {
      pages.push([]);
      size = 0;
    }
    pages.at(-1)?.push(section);
    size += section.heading.length + section.body.length;
  }
  return wanted?.length ? pages.filter((page) => page.some((section) => wanted.includes(section))) : pages;
}

/** The author's own text of the sections that have changed, against which a reviewer can spot an invented claim. */
export function originalMaterial({ original, sections }: Subject): string {
  const now = new Map(sections.map((section) => [section.id, section.body]));
  const changed = (original ? sectionsOf(original) : []).filter(
    (each) => now.get(each.id)?.trim() !== each.body.trim(),
  );
  return changed.length
    ? quoted("original", changed.map((each) => `@@ ${each.id}\n${contentOf(each)}`).join("\n\n"))
    : "";
}

export function feedbackList(items: readonly Feedback[]): string {
  return items
    .map(({ id, priority, source, section, text, quote }) => {
      const about = [priority, source === "user" ? "from the author" : "", section].filter(Boolean).join(", ");
      return `- ${id} (${about}): ${text}${quote ? ` At: “${quote}”` : ""}`;
    })
    .join("\n");
}
