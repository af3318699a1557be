import { findMarkers } from "../../document/markers.js";

/** A slot that its author has yet to fill. */
export interface Placeholder {
  index: number;
  raw: string;
  /** What it asks for, if it says. */
  hint: string;
}

/** How a question that stands in for a template's slot begins. The text around it is still the template's. */
export const SLOT_QUESTION = "What goes under";

const CANDIDATE = new RegExp(
  [
    /\{\{[^{}]{1,200}\}\}/,
    /\{[A-Za-z][\w\s'/-]{1,80}\}/,
    /\\?<[A-Za-z][\w\s'/,-]{1,120}\\?>/,
    /\\?\[[^[\]]{1,600}\]/,
    /\b(?:TB[DCA]|tb[dc]|TODO|FIXME)\b(?::[^\r\n|[\]]{1,200})?/,
    /\b[Tt]o\sbe\s(?:determined|decided|defined|confirmed|completed|written|added)\b|\b[Cc]oming\ssoon\b/,
    /\b[Ll]orem\sipsum[^\r\n|]{0,600}/,
    /\$X{1,3}\b|\bX{1,3}%|\bXXX\b|\?{3,9}/,
  ]
    .map((pattern) => pattern.source)
    .join("|"),
  "g",
);
/** Code, comments, addresses, wiki links, and quoted wording, whose slots the product fills: "Hello, [Name]". */
const NOT_PROSE =
  /(?<![\w"])["“][^"“”\r\n|]{1,300}["”]|`[^`]{1,500}`|<!--[^>]{0,2000}-->|\bhttps?:\/\/[^\s)>\]|]{1,2000}|\[\[[^[\]]{1,200}\]\]/g;
const SLOT_WORD =
  /^(?:insert|enter|add|describe|list|your|e\.g|user|role|persona|action|benefit|outcome|goal|reason|context|x{1,3}|n|tb[dca]|todo)\b|\b(?:name|date|here|number|amount|placeholder|title|description|value|metric|target|owner)$/i;
const CITATION =
  /^[\^!@#]|^[\d\s,.;–-]+$|^[A-Z]{1,6}[\d-]{0,8}$|\b(?:19|20)\d\d[a-z]?$|^(?:sic$|(?:source|ref|see|proposed|open question)\b)|^["']/;
const HTML =
  /^(?:a|b|i|u|p|s|br|hr|em|strong|su[bp]|div|span|img|table|t[rdh]|thead|tbody|[uo]l|li|h\d|details|summary|code|pre|kbd|center|small|mark|del|ins|blockquote|figure|figcaption|picture|section)(?: open)?\s?\/?$/i;

/** Not links, checkboxes, citations, code or markers. `references` are the document's link labels, in lower case. */
export function findPlaceholders(source: string, references: ReadonlySet<string>): Placeholder[] {
  const text = masked(source);
  const found: Placeholder[] = [];
  for (const { 0: match, index } of text.matchAll(CANDIDATE)) {
    const end = index + match.length;
    const raw = source.slice(index, end);
    const inner = raw
      .replace(/^\\?[[{<]{1,2}|\\?[\]}>]{1,2}$/g, "")
      .replace(/\s+/g, " ")
      .trim();
    const before = text.slice(Math.max(0, index - 16), index);
    if (references.has(inner.toLowerCase()) || !isSlot(match, inner, before, text.slice(end, end + 16))) continue;
    const hint = inner.replace(/^(?:tb[dca]|todo|fixme)\b:?|^(?:lorem ipsum|to be |coming soon).*|^\W*x*\W*$/i, "");
    found.push({ index, raw: raw.trimEnd(), hint: hint.replaceAll("_", " ").trim() });
  }
  return found;
}

function isSlot(match: string, inner: string, before: string, after: string): boolean {
  const opens = /(?:^|[\r\n|:：])[\s>*_+-]*(?:\d{1,3}[.)]\s)?(?:\[[ xX]\]\s)?[*_]*$/.test(before);
  const alone = opens && /^[\s*_.]*(?:$|[\r\n|])/.test(after);
  const attached = /[\p{L}\p{N}/\]$=]$/u.test(before);
  if (match.startsWith("{{")) return !attached;
  switch (match.replace(/^\\/, "")[0]) {
    case "[":
      if (attached || /^[([]|^:\s/.test(after) || /^[xX]?$/.test(inner) || /^\[[ xX]\]/.test(match)) return false;
      if (/^(?:TB[DCA]|TODO|XXX?)$/.test(inner)) return true;
      if (CITATION.test(inner) || /^Source\b/.test(inner) || !/\p{L}/u.test(inner)) return false;
      return alone || SLOT_WORD.test(inner) || (/[_*]$/.test(before) && /^[_*](?!\*)/.test(after));
    case "<":
      return !attached && !HTML.test(inner) && (alone || SLOT_WORD.test(inner));
    case "{":
      return !attached && (alone || (/^[A-Z]/.test(inner) && SLOT_WORD.test(inner)));
    default:
      if (/^(?:TODO|FIXME)$/.test(match)) return alone;
      return /^(?:to\sbe|coming|\?)/i.test(match) ? alone : true;
  }
}

/** The same length as the source, so that positions hold. */
function masked(source: string): string {
  const hide = (text: string): string => "·".repeat(text.length);
  let from = 0;
  let text = "";
  for (const { raw } of source.includes("[") ? findMarkers(source).filter(({ block }) => !block) : []) {
    const at = source.indexOf(raw, from);
    text += source.slice(from, at) + hide(raw);
    from = at + raw.length;
  }
  return (text + source.slice(from)).replace(NOT_PROSE, hide);
}
