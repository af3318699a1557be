import type { Element } from "@xmldom/xmldom";
import type { Comment } from "../../ledger/comments.js";
import { plural } from "../../report/plural.js";
import { equationText } from "./equation.js";
import { AUTHOR } from "./notes.js";
import { type Numbered, readNumbering } from "./numbering.js";
import { takeComments } from "./read-comments.js";
import { resolveChanges } from "./revisions.js";
import { stateChoice, stateLook } from "./state-runs.js";
import { Styles } from "./styles.js";
import type { WordFile } from "./word-file.js";
import { ancestor, child, descendants, insertAfter, insertBefore, remove, textOf, unwrap } from "./xml.js";

/** Opens a list item's text with its number, or with none for a bullet, since the converter would count from 1. */
export const ITEM_SIGN = /(<li>)?\ufdd6(\d*)\ufdd7/g;
/** Ends a paragraph with its place in the file, when that is read to be edited. */
const SOURCE_SIGN = /\ufdd4\d+\ufdd5/;
const LONGEST_HEADING = 200;

/**
 * Rewrites a file, in place, to say plainly what a reader of it sees, which the converter would lose or change.
 * `notices` tell of what was read in another form, or not at all.
 */
export function simplify(file: WordFile): { comments: Comment[]; notices: string[] } {
  const styles = new Styles(file);
  const all = (...names: string[]): Element[] => file.stories.flatMap((story) => descendants(story, ...names));
  const notices: string[] = [];
  const tell = (count: number, noun: string, fate: string): void => {
    if (count > 0) notices.push(`${plural(count, noun)}: ${fate}.`);
  };

  const changes = file.stories.flatMap((story) => resolveChanges(story, "accept"));
  const authors = [...new Set(changes.map((each) => each.getAttribute("w:author") || AUTHOR))].join(", ");
  tell(changes.length, "tracked change", `read as accepted (by ${authors})`);
  const hidden = all("w:r").filter((run) => textOf(run) && styles.isHidden(run));
  tell(new Set(hidden.map((run) => ancestor(run, "w:p"))).size, "passage", "hidden text, which was not read");
  for (const run of hidden) remove(run);
  const numbering = readNumbering(file, styles);
  const { comments, resolved, orphaned } = takeComments(file, styles);
  tell(resolved, "resolved comment", "not read");
  tell(orphaned, "open question", "dropped, with the passage that was rejected or deleted");

  for (const field of all("w:fldSimple")) {
    const address = /^\s*HYPERLINK\s/.test(field.getAttribute("w:instr") ?? "") && field.getAttribute("w:instr");
    const mark = (fldCharType: string): Element => file.make("w:r", {}, file.make("w:fldChar", { fldCharType }));
    if (address)
      insertBefore(field, mark("begin"), file.make("w:r", {}, file.make("w:instrText", {}, address)), mark("separate"));
    if (address) insertAfter(field, mark("end"));
    unwrap(field);
  }
  for (const wrapper of all("w:customXml", "w:dir", "w:bdo", "m:oMathPara")) unwrap(wrapper);
  for (const list of all("w:ddList")) stateChoice(file, list);
  for (const gap of all("w:cr", "w:ptab"))
    gap.parentNode?.replaceChild(file.make(gap.nodeName === "w:cr" ? "w:br" : "w:tab"), gap);
  for (const ruby of all("w:ruby"))
    ruby.parentNode?.replaceChild(file.make("w:t", {}, textOf(child(ruby, "w:rubyBase"))), ruby);
  const equations = all("m:oMath");
  for (const equation of equations) equation.parentNode?.replaceChild(file.run(equationText(equation)), equation);
  tell(equations.length, "equation", "read as one line of text");

  const drawings = all("w:drawing", "w:pict", "w:object").filter((each) => !ancestor(each, "mc:Choice"));
  const pictures = drawings.filter((each) => descendants(each, "a:blip").length > 0);
  for (const properties of pictures.flatMap((each) => descendants(each, "wp:docPr"))) {
    if (!properties.getAttribute("descr")?.trim() && !properties.getAttribute("title"))
      properties.setAttribute("descr", "no description");
  }
  tell(pictures.length, "picture", "the crew sees only the description");
  const shapes = drawings.filter((each) => !pictures.includes(each) && !(each.nodeName === "w:pict" && textOf(each)));
  tell(shapes.length + all("w:altChunk").length, "object", "charts, shapes and embedded files are not read");
  const margins = [...file.parts("header"), ...file.parts("footer")].map(textOf).filter((text) => /\p{L}/u.test(text));
  if (margins.length > 0) notices.push(`headers and footers: not read (“${margins[0]?.trim().slice(0, 60)}”).`);

  for (const run of all("w:r")) stateLook(file, styles, run);
  for (const paragraph of descendants(file.body, "w:p")) stateRole(file, styles, paragraph, numbering.get(paragraph));
  return { comments, notices };
}

/** Writes out a paragraph's heading level and automatic number. */
function stateRole(file: WordFile, styles: Styles, paragraph: Element, numbered: Numbered | undefined): void {
  const level = styles.headingLevel(paragraph);
  if (!level && !numbered) return;
  const text = textOf(paragraph);
  const properties = child(paragraph, "w:pPr") ?? file.make("w:pPr");
  if (!properties.parentNode) paragraph.insertBefore(properties, paragraph.firstChild);
  const set = (element: Element): void => {
    remove(child(properties, element.nodeName));
    properties.appendChild(element);
  };
  const isHeading = level && text.length <= LONGEST_HEADING && !ancestor(paragraph, "w:tc");
  if (isHeading) set(file.make("w:pStyle", { val: `Heading${level}` }));
  if (!numbered) return;
  const { label, list, level: depth } = numbered;
  if (!text.replace(SOURCE_SIGN, "").trim() && descendants(paragraph, "w:sym").length === 0) {
    if (!label || !ancestor(paragraph, "w:tc")) return;
    // In a column of ids, the number is all that the cell says.
    set(file.make("w:numPr", {}, file.make("w:ilvl", { val: 0 }), file.make("w:numId", { val: 0 })));
    insertAfter(properties, file.run(label));
    return;
  }
  set(file.make("w:numPr", {}, file.make("w:ilvl", { val: Math.min(depth, 4) }), file.make("w:numId", { val: list })));
  const count = /^(\d+)[.)]$/.exec(label)?.[1];
  if (label)
    insertAfter(
      properties,
      file.run(isHeading ? `${label} ` : `\ufdd6${count ?? ""}\ufdd7${count ? "" : `${label} `}`),
    );
}
