import type { Fix } from "../../crew/crew.js";
import { withFile } from "../../document/artifact.js";
import { type Line, readLines } from "../../document/lines.js";
import { internalLinks, unlinkedPages } from "./measures/links.js";
import { proseOf } from "./measures/prose.js";
import type { Page } from "./sources/page-list.js";
import { isFunctionWord, stem, termsOf } from "./sources/phrases.js";

const AIM = 3;
/** Links, code, tags, markers and addresses, inside which no link may start. */
const TAKEN = /\[[^[\]]{0,1000}\](?:\([^()]{0,2000}\))?|`[^`]{0,500}`|<[^<>]{0,2000}>|\S{0,200}[/@]\S{0,2000}/g;

/** Links phrases that name a listed page. Pages that no phrase names go on a closing line. */
export const addInternalLinks: Fix = (subject) => {
  const pages = unlinkedPages(
    subject,
    Math.max(AIM - (internalLinks(subject, { threshold: { min: 0 } }).value ?? 0), 1),
  );
  if (pages.length === 0) return null;
  const lines = readLines(subject.text);
  const prose = proseOf(subject.sections)
    .filter(({ kind, source }) => kind !== "row" && !source.includes("<a ") && !/^\[[^\]]{1,200}\]: /.test(source))
    .filter(({ lines }) => lines.length === 1 || lines.every(({ text }) => isBalanced(text)))
    .flatMap((passage) => passage.lines.flatMap(({ number }) => lines[number - 1] ?? []));
  const keyword = new Set(termsOf(String(subject.inputs.keyword ?? "")));
  const unplaced = pages.filter((page) => !linkPhrase(prose, page, keyword));
  let text = lines.map(({ raw }) => raw).join("");
  if (unplaced.length > 0) {
    const end = /\r\n|\r|\n/.exec(text)?.[0] ?? "\n";
    const links = unplaced.map((page) => link(page.title, page)).join(", ");
    text += `${/[\r\n]$/.test(text) ? "" : end}${end}Related reading: ${links}.${end}`;
  }
  const rationale = `Linked pages from the page list: ${pages.map(({ url }) => url).join(", ")}.`;
  return { artifact: withFile(subject.artifact, subject.artifact.main, text), rationale };
};

/** Links the longest run of words that all belong to the page's title, unless it only repeats the article's topic. */
function linkPhrase(lines: Line[], page: Page, keyword: ReadonlySet<string>): boolean {
  const title = new Set(termsOf(page.title));
  let best: { line: Line; start: number; end: number; size: number } | undefined;
  for (const line of lines) {
    const free = line.raw.replace(TAKEN, (taken) => "#".repeat(taken.length));
    let run: { start: number; terms: Set<string> } | undefined;
    let last = 0;
    for (const { 0: word, index } of free.matchAll(/[\p{L}\p{N}][\p{L}\p{M}\p{N}'’]*/gu)) {
      if (!/^[ -]$/.test(free.slice(last, index))) run = undefined;
      last = index + word.length;
      const lower = word.toLowerCase();
      if (isFunctionWord(lower)) continue;
      if (!title.has(stem(lower)) || run?.terms.has(stem(lower))) {
        run = undefined;
        continue;
      }
      run ??= { start: index, terms: new Set() };
      const { size } = run.terms.add(stem(lower));
      const names = size >= Math.min(2, title.size) && [...run.terms].some((term) => !keyword.has(term));
      if (names && size > (best?.size ?? 0)) best = { line, start: run.start, end: last, size };
    }
  }
  if (!best) return false;
  const { line, start, end } = best;
  line.raw = line.raw.slice(0, start) + link(line.raw.slice(start, end), page) + line.raw.slice(end);
  return true;
}

function link(text: string, { url }: Page): string {
  return `[${text}](${/[()]/.test(url) ? `<${url}>` : url})`;
}

function isBalanced(text: string): boolean {
  return text.split("[").length === text.split("]").length && text.split("<").length <= text.split(">").length;
}
