import type { Element } from "@xmldom/xmldom";
import type { Comment } from "../../ledger/comments.js";
import { AUTHOR, GAP, type Note, parseNote } from "./notes.js";
import type { Styles } from "./styles.js";
import type { WordFile } from "./word-file.js";
import { ancestor, child, children, descendants, insertAfter, insertBefore, isOn, remove, textOf } from "./xml.js";

const LONGEST_QUOTE = 200;
const OBJECTS = ["w:drawing", "w:pict", "w:object", "w:sym", "m:oMath"];

interface Passage {
  start?: Element;
  texts: Element[];
  /** It covers a picture or an equation. */
  hasObject?: boolean;
}

/**
 * People's open comments, each with its passage. Quorate's own open proposals and questions go back into the text as
 * markers, so that nothing becomes fact by passing through Word. A question whose passage has gone is `orphaned`, and goes too.
 */
export function takeComments(
  file: WordFile,
  styles: Styles,
): { comments: Comment[]; resolved: number; orphaned: number } {
  const passages = readPassages(file);
  const threads = new Map(
    children(file.part("commentsExtended")).map((each) => [each.getAttribute("w15:paraId"), each]),
  );
  const all = children(file.part("comments"), "w:comment").map((element) => {
    const paragraphs = descendants(element, "w:p");
    const key = paragraphs.at(-1)?.getAttribute("w14:paraId");
    return {
      key,
      thread: key ? threads.get(key) : undefined,
      author: element.getAttribute("w:author") || "A reader",
      lines: paragraphs.map(textOf).filter((line) => line.trim()),
      passage: passages.get(element.getAttribute("w:id")),
    };
  });
  const comments: Comment[] = [];
  const own: [Note, Passage][] = [];
  let resolved = 0;
  for (const { thread, author, lines, passage } of all.filter((each) => each.lines.length > 0)) {
    const parent = all.find(({ key }) => key && key === thread?.getAttribute("w15:paraIdParent"));
    if ([thread, parent?.thread].some((each) => each?.getAttribute("w15:done") === "1")) {
      if (author !== AUTHOR) resolved++;
    } else if (author !== AUTHOR) {
      const text = lines.join("\n") + (parent ? ` (In reply to: ${parent.lines[0]})` : "");
      comments.push({ author, text, quote: quoteOf(passage ?? parent?.passage) });
    } else if (passage) own.push([parseNote(lines), passage]);
  }
  const standing = own.filter(
    ([{ kind }, { texts, hasObject }]) =>
      kind !== "question" || hasObject || texts.some((each) => each.textContent?.trim()),
  );
  for (const [note, passage] of standing) restoreMarker(file, styles, note, passage);
  return { comments, resolved, orphaned: own.length - standing.length };
}

function readPassages(file: WordFile): Map<string | null, Passage> {
  const passages = new Map<string | null, Passage>();
  const open = new Map<string | null, Passage>();
  const names = ["w:commentRangeStart", "w:commentRangeEnd", "w:commentReference", "w:t"];
  for (const element of file.stories.flatMap((story) => descendants(story, ...names, ...OBJECTS))) {
    if (OBJECTS.includes(element.nodeName)) {
      for (const passage of open.values()) passage.hasObject = true;
      continue;
    }
    const id = element.getAttribute("w:id");
    if (element.nodeName === "w:t") for (const passage of open.values()) passage.texts.push(element);
    else if (element.nodeName !== "w:commentRangeStart") open.delete(id);
    if (element.nodeName === "w:t" || passages.has(id)) continue;
    const passage = { start: element, texts: [] };
    passages.set(id, passage);
    if (element.nodeName === "w:commentRangeStart") open.set(id, passage);
  }
  return passages;
}

/** A comment on a point takes its paragraph. */
function quoteOf(passage: Passage | undefined): string | undefined {
  const paragraph = ancestor(passage?.texts[0] ?? passage?.start, "w:p");
  const texts = passage?.texts.length ? passage.texts : descendants(paragraph, "w:t");
  const shown = texts.filter(
    (each) => ancestor(each, "w:p") === paragraph && !isOn(ancestor(each, "w:r"), "w:rPr", "w:vanish"),
  );
  const text = shown
    .map((each) => each.textContent)
    .join("")
    .trim();
  return text.length > LONGEST_QUOTE ? text.slice(0, LONGEST_QUOTE).replace(/\s\S*$/, "") : text || undefined;
}

function restoreMarker(file: WordFile, styles: Styles, { kind, text }: Note, { start, texts }: Passage): void {
  const words = text.replaceAll("[", "(").replaceAll("]", ")");
  const [first, last] = [ancestor(texts[0], "w:r"), ancestor(texts.at(-1), "w:r")];
  const alone = (marker: string): Element => file.make("w:p", {}, file.run(marker));
  if (kind === "proposal" && first && last) {
    insertBefore(first, file.run("[proposed: "));
    insertAfter(last, file.run("]"));
  } else if (kind === "block" && first) {
    const block = ancestor(first, "w:tbl") ?? ancestor(first, "w:p");
    if (block) insertBefore(block, alone(`[proposed below: ${words}]`));
  } else if (kind === "question") {
    const marker = `[open question: ${words}]`;
    const paragraph = ancestor(last ?? start, "w:p");
    if (first && texts.map((each) => each.textContent).join("") === GAP) {
      insertBefore(first, file.run(marker));
      for (const each of texts) remove(each);
    } else if (paragraph && (styles.headingLevel(paragraph) || !child(paragraph, "w:r")))
      insertAfter(paragraph, alone(marker));
    else paragraph?.appendChild(file.run(` ${marker}`));
  }
}
