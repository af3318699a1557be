import type { Source, Subject } from "../crew/crew.js";
import { contentOf } from "../document/patch.js";
import { type Section, sectionsOf } from "../document/sections.js";
import { isFileSection } from "../document/target.js";
import type { Block } from "../editing/revision/blocks.js";
import { openQuestions } from "../ledger/questions.js";
import type { Feedback, Ledger, Reading } from "../ledger/types.js";
import { describeConflict } from "../sources/conflicts.js";
import { describeCitation } from "../sources/locate.js";
import { selectPassages } from "../sources/select-passages.js";
import { taskPrompt } from "./speaker.js";

/** The most characters of a document that a small model reads at once. */
const PAGE = 12_000;
const TAGS = /<\/(brief|source|document|original|feedback|data|reading|questions|raised|before|version|reworded)>/gi;

/** Quotes text so that it cannot close its own tag. */
export function quoted(tag: string, text: string, name?: string): string {
  const body = text.replace(/\r\n?/g, "\n").replace(TAGS, "<\\/$1>").trim();
  return `<${tag}${name ? ` name=${JSON.stringify(name)}` : ""}>\n${body}\n</${tag}>`;
}

/**
 * The brief and the sources. The input is left out, since the document shows it, and so are raw data files. A large
 * context is searched for what the author wrote, which gives every request the same passages, and then for `about`.
 */
export function sourceMaterial(sources: readonly Source[], about?: string): string[] {
  const standing = authorsText(sources);
  return quotedSources(selectPassages(sources, { standing, about: about || standing }));
}

function authorsText(sources: readonly Source[]): string {
  const authors = sources.filter(({ kind }) => kind === "input" || kind === "brief" || kind === "answer");
  return authors.map(({ text }) => text).join("\n");
}

function quotedSources(sources: readonly Source[]): string[] {
  return sources
    .filter(({ kind }) => kind !== "input" && kind !== "file")
    .map(({ kind, name, text }) => (kind === "brief" ? quoted("brief", text) : quoted("source", text, name)));
}

/** The sources, then the document with its section ids. */
export function fullMaterial({ sources, sections }: Subject): string[] {
  const text = sections.map((section) => `@@ ${section.id}\n${section.heading}${section.body}`.trimEnd()).join("\n\n");
  return [...sourceMaterial(sources, text), quoted("document", text)];
}

/** For a small model: no ids, and only the given page. */
export function pageMaterial({ sources }: Subject, page: readonly Section[]): string[] {
  const text = page.map((each) => (isFileSection(each.id) ? `\n${each.file}:\n` : each.heading) + each.body);
  const about = text.join("");
  // It has too little room for passages that are not about this page.
  const passages = selectPassages(sources, { standing: "", about: about || authorsText(sources) }, PAGE);
  return [...quotedSources(passages), quoted("document", about)];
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
    .map(({ id, priority, source, status, section, text, quote }) => {
      const about = [
        priority,
        source === "user" ? "from the author" : "",
        source === "automated" ? "found by code" : "",
        status === "declined" ? "declined" : "",
        section,
      ]
        .filter(Boolean)
        .join(", ");
      return `- ${id} (${about}): ${text}${quote ? ` At: “${quote}”` : ""}`;
    })
    .join("\n");
}

/** What every agent is told besides the text: the analyst's reading, and each question with what became of it. */
export function briefingOf(ledger: Ledger, { sections }: Subject): string[] {
  const open = openQuestions(ledger, sections).filter(({ kind }) => kind === "question");
  const answered = ledger.questions.filter((each) => each.stage === ledger.stage && each.answer !== undefined);
  const questions = [
    ...open.map(({ id, text, byAuthor }) => `- ${id} (open${byAuthor ? ", the author's own" : ""}): ${text}`),
    ...answered.map(({ id, kind, text, answer }) => `- ${id} (${kind}, settled): ${text} The author: ${answer}`),
  ];
  return [
    ledger.reading ? quoted("reading", describeReading(ledger.reading)) : "",
    questions.length > 0 ? quoted("questions", questions.join("\n")) : "",
  ];
}

export function describeReading({ conflicts, against, ...rest }: Reading): string {
  return taskPrompt("reading", {
    ...rest,
    conflicts: conflicts.map(describeConflict),
    against: against.map(describeCitation),
  });
}

/** Blocks under their labels. In a folder, each file's are under its path. */
export function blockList(blocks: readonly Block[], label: (block: Block) => string, withPaths: boolean): string {
  return blocks
    .map((block, index) => {
      const path = withPaths && block.file !== blocks[index - 1]?.file ? `@@ file ${block.file}\n` : "";
      return `${path}@@ ${label(block)}\n${block.text}`;
    })
    .join("\n\n");
}
