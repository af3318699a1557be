import { readLines } from "../document/lines.js";
import { withoutMarkers } from "../document/markers.js";
import { comparable } from "../document/plain-text.js";

/** What an edit may neither drop nor make up. */
export interface Fact {
  kind: "figure" | "link" | "row" | "code";
  /** Equal for two spellings of one fact, such as "1,200" and "1200". */
  key: string;
  text: string;
}

const LINK = /https?:\/\/[^\s<>()[\]"'`|]{1,2000}|(?<=\]\()[^\s()#][^\s()]{0,2000}/g;
const FIGURE =
  /(?<![\w#.]|\w#|[A-Z]-|\d,)(\d{1,3}(?:,\d{3}){1,6}(?!\d)|\d{1,20})((?:\.\d{1,10}){0,3})( ?(?:%|per ?cent\b)|(?:[kKMB]|bn| (?:thousand|million|billion))\b)?/g;
const LABEL = /\b(?:step|phase|task|section|stage|part|milestone|story|option|item|wave|figure|table|tier)s? $/i;
const PLACEHOLDER = /\{\{[^{}]{0,200}\}\}|(?<!\])\[[^[\]]{1,300}\](?![([:])|\b(?:TBD|TODO|TBC)\b/g;
const SCALE: Record<string, number> = { k: 1e3, t: 1e3, m: 1e6, b: 1e9 };
const NUMBER_WORDS = "zero one two three four five six seven eight nine ten eleven twelve".split(" ");
const NUMBER_WORD = new RegExp(`\\b(?:${NUMBER_WORDS.join("|")})\\b`, "gi");

/** The facts that a text states. Ids, list numbers and marked text are not facts. */
export function factsOf(text: string): Fact[] {
  const facts: Fact[] = [];
  let code: string[] = [];
  const endCode = (): void => {
    if (code.length > 0) facts.push({ kind: "code", key: `code:${code.join("\n")}`, text: code[0] ?? "" });
    code = [];
  };
  for (const line of readLines(withoutMarkers(text))) {
    if (line.kind === "code") {
      if (line.text) code.push(line.text);
      continue;
    }
    endCode();
    if (line.kind === "fence" || line.kind === "comment") continue;
    if (line.kind === "row") facts.push(...rowOf(line.text));
    const stated = line.text.replace(/^(?:#+ ?\d[\d.]{0,20}|(?:[-*+] )?\d{1,3}[.)](?!\d)|\| ?\d{1,2} ?\|)/, "");
    // One line can hold more figures than a call can take arguments.
    for (const fact of inlineFacts(stated)) facts.push(fact);
  }
  endCode();
  return facts;
}

/** The same, leaving out what stands in a template's placeholders. */
export function authorsFacts(text: string): Fact[] {
  return factsOf(withoutPlaceholders(text));
}

export function withoutPlaceholders(text: string): string {
  return withoutMarkers(text)
    .split(/(^ *```[\s\S]{0,20000}?^ *```)/m)
    .map((part, index) => (index % 2 === 1 ? part : part.replace(PLACEHOLDER, "")))
    .join("");
}

/** The keys of all that a text can vouch for: its facts, figures in its code, and small numbers in words. */
export function vouchedBy(text: string): Set<string> {
  const stated = withoutMarkers(text);
  const words = (stated.match(NUMBER_WORD) ?? []).map((word) => `figure:${NUMBER_WORDS.indexOf(word.toLowerCase())}`);
  const code = /```|~~~/.test(stated) ? readLines(stated).filter(({ kind }) => kind === "code") : [];
  const facts = [...factsOf(stated), ...code.flatMap((line) => inlineFacts(line.text))];
  const paths = facts.flatMap(({ key }) => /^link:[^/]+\.[^/]+(\/.+)/.exec(key)?.[1] ?? []);
  return new Set([...facts.map((fact) => fact.key), ...words, ...paths.map((path) => `link:${path}`)]);
}

function inlineFacts(text: string): Fact[] {
  const facts: Fact[] = [];
  const rest = text.replace(LINK, (found) => {
    const link = found.replace(/[.,;:!?*_]{1,5}$/, "");
    facts.push({ kind: "link", key: `link:${link.replace(/^https?:\/\/(www\.)?|\/$/g, "")}`, text: link });
    return " ";
  });
  for (const match of rest.matchAll(FIGURE)) {
    const [found, whole = "", fraction = "", unit = ""] = match;
    if (!unit && LABEL.test(rest.slice(Math.max(0, match.index - 12), match.index))) continue;
    const digits = whole.replaceAll(",", "") + fraction;
    const percent = /%|cent/.test(unit);
    const value = Number(digits) * (percent ? 1 : (SCALE[unit.trim().charAt(0).toLowerCase()] ?? 1));
    const key = Number.isNaN(value) ? digits : Number(value.toPrecision(15));
    facts.push({ kind: "figure", key: `figure:${key}${percent ? "%" : ""}`, text: found });
  }
  return facts;
}

/** A row is known by its first cell, so that its other cells may be filled in or reworded. */
function rowOf(text: string): Fact[] {
  const first = text.split("|").map(comparable).find(Boolean);
  return first ? [{ kind: "row", key: `row:${first}`, text }] : [];
}
