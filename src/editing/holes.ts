import type { Artifact } from "../document/artifact.js";
import { findMarkers, replaceMarkers, withProposalsAccepted } from "../document/markers.js";
import { passagesOf } from "../document/passages.js";
import { joinSections, type Section, splitSections, subtree } from "../document/sections.js";
import { markersToSettle } from "../document/settle-markers.js";
import { isCodeFile } from "../document/target.js";

/** An open question that stands inside a sentence, a row or a line of code, which is incomplete without it. */
export interface Hole {
  file: string;
  questions: string[];
  /** The passage, with `[…]` for each question. */
  text: string;
  inScript: boolean;
}

/** Other passages refer to it by its number. */
const NUMBERED = /^(?:task|step|phase|t-?) ?\d/i;

export function holesIn(artifact: Artifact): Hole[] {
  const open = new Set(markersToSettle(artifact).flatMap(({ kind, text }) => (kind === "question" ? text : [])));
  if (open.size === 0) return [];
  return Object.entries(artifact.files).flatMap(([file, content]) => {
    const inScript = isScript(artifact, file);
    const whole = withProposalsAccepted(content);
    const passages = inScript ? [{ kind: "code", text: whole }] : passagesOf(whole);
    return passages.flatMap(({ kind, text: passage }) => {
      const questions = findMarkers(passage).flatMap(({ text }) => (open.has(text) ? text : []));
      const marked = replaceMarkers(passage, ({ text, raw }) => (open.has(text) ? "[…]" : raw));
      const pieces = kind === "code" ? marked.split("\n").filter((line) => line.includes("[…]")) : [marked];
      const text = pieces.join(" ").replace(/\s+/g, " ").trim();
      return questions.length > 0 && (inScript || /[\p{L}\p{N}]/u.test(text))
        ? { file, questions, text, inScript }
        : [];
    });
  });
}

/** Takes out the headings under which `before` had something and `after` has nothing. The title stays. */
export function withoutEmptiedHeadings(before: Artifact, after: Artifact): Artifact {
  const files = Object.entries(after.files).map(([file, text]) => {
    if (text === before.files[file] || isScript(after, file)) return [file, text];
    const [old, sections] = [splitSections(before.files[file] ?? "", file), splitSections(text, file)];
    const filled = new Set(old.flatMap((each) => (hasText(old, each) ? each.id : [])));
    const title = sections.find(({ level }) => level > 0);
    const isEmptied = (section: Section): boolean =>
      section.level > (section === title ? 1 : 0) &&
      filled.has(section.id) &&
      subtree(sections, section).every(({ body, title }) => !body.trim() && !NUMBERED.test(title));
    const gone = new Set(sections.filter(isEmptied).flatMap((section) => subtree(sections, section)));
    return [file, joinSections(sections.filter((section) => !gone.has(section)))];
  });
  return { ...after, files: Object.fromEntries(files) };
}

function hasText(sections: readonly Section[], root: Section): boolean {
  return subtree(sections, root).some(({ body }) => body.trim());
}

function isScript({ main }: Artifact, path: string): boolean {
  return path !== main && isCodeFile({ kind: "file", path });
}
