import type { Element } from "@xmldom/xmldom";
import { AUTHOR } from "../../document/word/notes.js";
import { resolveChanges } from "../../document/word/revisions.js";
import type { WordFile } from "../../document/word/word-file.js";
import {
  ancestor,
  child,
  children,
  copy,
  descendants,
  insertAfter,
  insertBefore,
  remove,
  unwrap,
} from "../../document/word/xml.js";

const UNIQUE = [
  "w:bookmarkStart",
  "w:bookmarkEnd",
  "w:commentRangeStart",
  "w:commentRangeEnd",
  "w:commentReference",
  "w:sectPr",
  "w:sdtPr",
  "w:sdtEndPr",
];
const DELETED_NAMES: Record<string, string> = { "w:t": "w:delText", "w:instrText": "w:delInstrText" };

/** Marks runs, paragraphs and rows as inserted or deleted. */
export class Tracker {
  private id: number;

  constructor(
    private readonly file: WordFile,
    private readonly date: string,
  ) {
    const numbered = file.stories.flatMap((story) =>
      descendants(story, "w:ins", "w:del", "w:moveFrom", "w:moveTo", "w:bookmarkStart", "wp:docPr"),
    );
    const ids = numbered.map((each) => Number(each.getAttribute("w:id") ?? each.getAttribute("id")));
    this.id = ids.reduce((most, id) => (id > most && id < 2e9 ? id : most), 10_000);
  }

  inserted(runs: readonly Element[]): Element[] {
    return runs.map((run) => this.change("w:ins", run));
  }

  /** Puts an insertion after a run. Changes cannot nest, so another author's insertion is split around it. */
  insertAfter(previous: Element, insertion: readonly Element[]): void {
    const parent = previous.parentNode as Element;
    if (!/^w:(ins|moveTo|del)$/.test(parent.nodeName)) {
      insertAfter(previous, ...insertion);
      return;
    }
    const rest = copy(parent, false);
    rest.setAttribute("w:id", String(++this.id));
    while (previous.nextSibling) rest.appendChild(previous.nextSibling);
    if (rest.firstChild) insertAfter(parent, rest);
    this.insertAfter(parent, insertion);
  }

  deleteRun(run: Element): void {
    for (const text of children(run)) {
      const name = DELETED_NAMES[text.nodeName];
      if (name) run.replaceChild(this.file.make(name, { "xml:space": "preserve" }, text.textContent ?? ""), text);
    }
    this.wrap(run, "w:del");
  }

  /** Marks a new paragraph, row or table, with all that is in it. */
  insertWhole(element: Element): void {
    for (const run of runsOf(element)) this.wrap(run, "w:ins");
    for (const each of withInner(element, "w:p", "w:tr")) this.markEnd(each, "w:ins");
  }

  /** Comments stay, and so do pictures unless they have `moved`, since the crew has not seen them. */
  deleteWhole(element: Element, moved: boolean): void {
    for (const paragraph of withInner(element, "w:p")) {
      const fields = descendants(paragraph, "w:fldChar").map((each) => each.getAttribute("w:fldCharType"));
      const isCut = fields.filter((type) => type === "begin").length !== fields.filter((type) => type === "end").length;
      const staying = [
        ...(moved || element !== paragraph ? [] : ["w:drawing", "w:pict", "w:object"]),
        ...(isCut ? ["w:fldChar", "w:instrText"] : []),
      ];
      for (const run of runsOf(paragraph).filter(
        (each) => descendants(each, "w:commentReference", ...staying).length === 0,
      ))
        this.deleteRun(run);
      if (descendants(paragraph, "w:sectPr", ...staying).length === 0) this.markEnd(paragraph, "w:del");
    }
    for (const row of withInner(element, "w:tr")) this.markEnd(row, "w:del");
  }

  /** Marks the end of a paragraph, or a row. */
  markEnd(element: Element, kind: "w:ins" | "w:del"): void {
    const ensure = (parent: Element, name: string, next: Element | undefined): Element =>
      child(parent, name) ?? (parent.insertBefore(this.file.make(name), next ?? null) as Element);
    const first = children(element).find((each) => each.nodeName !== "w:tblPrEx");
    const properties = ensure(element, `${element.nodeName}Pr`, first);
    const last = children(properties).find((each) => /^w:(sectPr|pPrChange|trPrChange)$/.test(each.nodeName));
    const holder = element.nodeName === "w:tr" ? properties : ensure(properties, "w:rPr", last);
    const next = holder === properties ? last : children(holder).find((each) => each.nodeName !== "w:ins");
    if (!child(holder, kind)) holder.insertBefore(this.change(kind), next ?? null);
  }

  /** A copy for a passage that moves, without what a file may hold only once. */
  duplicate(element: Element): Element {
    const twin = copy(element);
    resolveChanges(twin, "accept");
    for (const each of descendants(twin, ...UNIQUE)) remove(each);
    for (const each of descendants(twin, "w:sdt", "w:sdtContent")) unwrap(each);
    for (const each of descendants(twin, "wp:docPr")) each.setAttribute("id", String(++this.id));
    for (const each of withInner(twin, "w:p", "w:tr")) each.removeAttribute("w14:paraId");
    for (const each of descendants(twin, "w:footnoteReference", "w:endnoteReference")) this.duplicateNote(each);
    return twin;
  }

  /** Points a new reference at a copy of its footnote or endnote. */
  duplicateNote(reference: Element): void {
    const notes = children(this.file.part(reference.nodeName === "w:footnoteReference" ? "footnotes" : "endnotes"));
    const note = notes.find((each) => each.getAttribute("w:id") === reference.getAttribute("w:id"));
    if (!note) return;
    const twin = this.duplicate(note);
    const id = notes.reduce((most, each) => Math.max(most, Number(each.getAttribute("w:id"))), 0) + 1;
    for (const each of [twin, reference]) each.setAttribute("w:id", String(id));
    this.insertWhole(twin);
    note.parentNode?.appendChild(twin);
  }

  private wrap(run: Element, kind: "w:ins" | "w:del"): void {
    const previous = run.previousSibling as Element | null;
    // Each inserted run has a mark of its own, so that a comment can begin or end at it.
    const isOwn = kind === "w:del" && previous?.nodeName === kind && Number(previous.getAttribute("w:id")) === this.id;
    const wrapper = isOwn ? previous : this.change(kind);
    if (!isOwn) insertBefore(run, wrapper);
    wrapper.appendChild(run);
  }

  private change(kind: string, ...content: Element[]): Element {
    return this.file.make(kind, { id: ++this.id, author: AUTHOR, date: this.date }, ...content);
  }
}

/** The runs and equations that still stand, but for those inside text boxes. */
export function runsOf(element: Element): Element[] {
  return descendants(element, "w:r", "m:oMath").filter(
    (run) => !ancestor(run, "w:del", "w:moveFrom", "w:r", "m:oMath"),
  );
}

function withInner(element: Element, ...names: string[]): Element[] {
  const inner = descendants(element, ...names).filter((each) => !ancestor(each, "w:r"));
  return names.includes(element.nodeName) ? [element, ...inner] : inner;
}
