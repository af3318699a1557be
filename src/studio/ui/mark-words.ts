import { diffArrays } from "diff";
import { splitTags } from "./markdown.js";

/** Past this many differing words, a section counts as rewritten. */
const MOST_EDITS = 1500;
const TOKEN = /&#?\w{1,10};|\p{Script=Han}|(?:(?!\p{Script=Han})[\p{L}\p{N}]){1,200}|\s{1,200}|./gsu;

interface Token {
  html: string;
  /** What is compared: a word with the address that it links to. Tags and spaces have none. */
  key?: string;
}

/** Two renderings of a section, with the words that only one has in `del` and `ins`. */
export function markWords(before: string, after: string): [string, string] {
  const [old, now] = [tokensOf(before), tokensOf(after)];
  const keys = (tokens: Token[]): string[] => tokens.flatMap(({ key }) => key ?? []);
  const parts = diffArrays(keys(old), keys(now), { maxEditLength: MOST_EDITS });
  const flags = (side: "removed" | "added", other: "removed" | "added"): boolean[] =>
    parts?.flatMap((part) => (part[other] ? [] : part.value.map(() => part[side]))) ?? [];
  return [marked(old, flags("removed", "added"), "del"), marked(now, flags("added", "removed"), "ins")];
}

function tokensOf(html: string): Token[] {
  let link = "";
  return splitTags(html).flatMap((part, index): Token[] => {
    if (index % 2 === 0)
      return (part.match(TOKEN) ?? []).map((text) => ({ html: text, key: text.trim() ? link + text : undefined }));
    if (part.startsWith("<a ") || part === "</a>") link = part === "</a>" ? "" : part;
    return [{ html: part }];
  });
}

function marked(tokens: Token[], differs: boolean[], tag: "del" | "ins"): string {
  let at = 0;
  const html = tokens.map(({ html, key }) => (key && (differs[at++] ?? true) ? `<${tag}>${html}</${tag}>` : html));
  return html.join("").replace(/<\/(del|ins)>(\s{0,200})<\1>/g, "$2");
}
