import type { Element } from "@xmldom/xmldom";
import { AUTHOR, type Note, noteLines } from "../../document/word/notes.js";
import type { WordFile } from "../../document/word/word-file.js";
import { ancestor, child, children, descendants, insertAfter, insertBefore } from "../../document/word/xml.js";

/** Gathers the passages that notes concern, and writes the comments once the text stands. */
export class Comments {
  private readonly passages = new Map<Note, { first: Element; last: Element }>();

  constructor(private readonly file: WordFile) {}

  /** Extends the note's passage over these runs or paragraphs. */
  cover(note: Note, elements: readonly Element[]): void {
    const [first, last] = [this.passages.get(note)?.first ?? elements[0], elements.at(-1)];
    if (first && last) this.passages.set(note, { first, last });
  }

  write(date?: string): void {
    if (this.passages.size === 0) return;
    const { file } = this;
    const part = file.ensurePart("comments");
    let id = children(part).reduce((most, each) => Math.max(most, Number(each.getAttribute("w:id")) || 0), 0);
    for (const [note, { first, last }] of this.passages) {
      id++;
      const lines = noteLines(note).map((line) => file.make("w:p", {}, file.run(line)));
      const author = note.author?.replace(/[\p{Cc}\p{Cn}\p{Cs}]/gu, "") ?? AUTHOR;
      part.appendChild(file.make("w:comment", { id, author, date, initials: [...author][0] }, ...lines));
      const start = file.make("w:commentRangeStart", { id });
      const end = [
        file.make("w:commentRangeEnd", { id }),
        file.make("w:r", {}, file.make("w:commentReference", { id })),
      ];
      const [from, to] = [edge(first, 0), edge(last, -1)];
      const properties = child(from, "w:pPr");
      if (from.nodeName !== "w:p") insertBefore(from, start);
      else from.insertBefore(start, properties ? properties.nextSibling : from.firstChild);
      if (to.nodeName !== "w:p") insertAfter(to, ...end);
      else for (const each of end) to.appendChild(each);
    }
    this.passages.clear();
  }
}

/** A comment's marks stand outside tracked changes, so that it outlives accepting or rejecting them. */
function edge(element: Element, at: 0 | -1): Element {
  if (element.nodeName === "w:r") return ancestor(element, "w:ins", "w:del") ?? element;
  return element.nodeName === "w:p" ? element : (descendants(element, "w:p").at(at) ?? element);
}
