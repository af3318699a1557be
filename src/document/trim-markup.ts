import { QuorateError } from "../errors.js";
import { LIMITS, tooDeep, tooLarge } from "./limits.js";

/** Elements that have no end tag, or need none. */
const OPEN_ENDED = new Set(
  "area base br col dd dt embed hr img input li link meta option p param source tbody td tfoot th thead tr track wbr".split(
    " ",
  ),
);
const UNREAD = new Set(["script", "style", "svg", "template", "noscript"]);

/**
 * One quick pass over HTML or XML, before a parser is given it: drops comments, scripts, styles and embedded data,
 * and refuses what is past a limit. `counts` picks the elements that count toward the limit on their number.
 */
export function trimMarkup(markup: string, name: string, counts: (element: string) => boolean = () => true): string {
  const tag = /<(?:!--|(\/?)([a-z][\w:.-]{0,60}))/gi;
  const kept: string[] = [];
  const open: string[] = [];
  let textBytes = 0;
  let elements = 0;
  let position = 0;
  while (position < markup.length) {
    tag.lastIndex = position;
    const match = tag.exec(markup);
    const text = markup.slice(position, match?.index);
    textBytes += Buffer.byteLength(text.trim());
    if (textBytes > LIMITS.textBytes) throw tooLarge(`The text of ${name}`, LIMITS.textBytes);
    kept.push(text);
    if (!match) break;

    const element = match[2]?.toLowerCase();
    position = after(markup, element ? ">" : "-->", tag.lastIndex);
    if (!element) continue;
    const source = markup.slice(match.index, position);
    const opens = !match[1] && !source.endsWith("/>");
    if (opens && UNREAD.has(element)) {
      position = after(markup, `</${element}`, position);
      position = after(markup, ">", position);
      continue;
    }
    kept.push(source.replace(/(["'=])data:[^"'>]*/gi, "$1"));
    if (!match[1] && counts(element) && ++elements > LIMITS.elements) {
      throw new QuorateError("limit_exceeded", `${name} is over the limit of ${LIMITS.elements} elements. Split it.`);
    }
    if (match[1] && open.includes(element)) open.length = open.lastIndexOf(element);
    if (opens && !OPEN_ENDED.has(element) && open.push(element) > LIMITS.nesting) throw tooDeep(name);
  }
  return kept.join("");
}

function after(markup: string, end: string, from: number): number {
  const pattern = new RegExp(end, "gi");
  pattern.lastIndex = from;
  return pattern.test(markup) ? pattern.lastIndex : markup.length;
}
