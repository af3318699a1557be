import type { RecordContext } from "../../../agents/record-kind.js";
import { comparable } from "../../../document/plain-text.js";
import { authoritiesOf } from "../sources/authorities.js";
import { outlineOf, passagesOfPage, sharedTerms, takesUp } from "../sources/compare-pages.js";
import { inputFile } from "../sources/input-file.js";
import { closestPages, type Page, readPageList } from "../sources/page-list.js";
import { overlap, termsOf } from "../sources/phrases.js";
import { rankingOf } from "../sources/ranking.js";
import { type BriefData, intentSplit, recordOf } from "../sources/research.js";
import { siteOf } from "../sources/site.js";
import { keywordOf } from "./ask-research.js";
import { intentOf } from "./serp-text.js";

export const DEFAULT_WORDS = 1200;
/** A length taken from the ranking pages stays within these. */
const [SHORTEST, LONGEST] = [600, 3000];

type Researched = Omit<BriefData, "kind" | "title" | "description" | "outline" | "links">;

/** The part of a brief that code takes from the inputs and the research. */
export function researchForBrief(context: RecordContext): Researched {
  const keyword = keywordOf(context);
  const serp = recordOf(context.records, "serp");
  const { pages, questions } = rankingOf(context);
  const lengths = pages.map((page) => outlineOf(page).words).sort((a, b) => a - b);
  const median = lengths[Math.floor(lengths.length / 2)];
  const usual = median && Math.min(Math.max(Math.round(median / 50) * 50, SHORTEST), LONGEST);
  const words = Number(context.inputs.words ?? usual ?? DEFAULT_WORDS);
  const keywords = [keyword, ...companionsOf(context).slice(0, Math.min(Math.ceil(words / 100), 15))];
  const isAnswered = (question: string): boolean =>
    pages.some(({ text }) => takesUp(passagesOfPage(text), question, keyword));
  return {
    keyword,
    words,
    audience: String(context.inputs.audience ?? ""),
    intent: serp ? intentOf(serp) : "",
    keywords,
    terms: sharedTerms(pages, keyword),
    unanswered: pages.length > 0 ? (serp?.questions ?? questions).filter((each) => !isAnswered(each)) : [],
    overlap: overlapsOf(ownPages(context), keywords),
    notes: median ? [`The ranking pages have ${lengths[0]} to ${lengths.at(-1)} words; the median is ${median}.`] : [],
  };
}

/** The other keywords that one page can serve: those of the keyword's cluster, with the intent that ranks for it. */
function companionsOf(context: RecordContext): string[] {
  const all = recordOf(context.records, "keywords")?.keywords ?? [];
  const own = all.find(({ keyword }) => comparable(keyword) === comparable(keywordOf(context))) ?? all[0];
  const serp = recordOf(context.records, "serp");
  const [ranking] = intentSplit(serp?.results.filter(({ query }) => query === serp.queries[0]) ?? []);
  return all
    .filter(({ cluster, intent }) => cluster === own?.cluster && intent === (ranking ?? own).intent)
    .map(({ keyword }) => keyword)
    .filter((keyword) => comparable(keyword) !== comparable(keywordOf(context)));
}

/** A page overlaps when its title or address has all the words of a keyword, or all that set it apart from the first. */
function overlapsOf(pages: Page[], keywords: string[]): string[] {
  const topic = new Set(termsOf(keywords[0] ?? ""));
  const marks = keywords.map((keyword) => {
    const own = termsOf(keyword).filter((term) => !topic.has(term));
    return { keyword, terms: new Set(own.length > 1 ? own : termsOf(keyword)) };
  });
  return pages
    .flatMap(({ title, url, terms }) => {
      const rival = marks.find((each) => each.terms.size > 0 && overlap(terms, each.terms) === each.terms.size);
      return rival ? `${title} (${url}) may already serve "${rival.keyword}". Link to it, and do not repeat it.` : [];
    })
    .slice(0, 8);
}

/** What the model plans from. */
export function briefMaterial(context: RecordContext, known: Researched): string {
  const { small, sources } = context;
  const serp = recordOf(context.records, "serp");
  const list = (label: string, items: string[] = []): string =>
    items.length > 0 ? `${label}:\n${items.slice(0, small ? 4 : 30).join("\n")}` : "";
  const authors = sources.filter(({ kind }) => kind === "brief" || kind === "answer" || (kind === "context" && !small));
  const results = serp?.results.map(({ title, snippet }) => `${title}: ${snippet}`);
  const outlines = rankingOf(context)
    .pages.map(outlineOf)
    .map(({ name, words, headings }) => `${name} (${words} words): ${headings.join("; ")}`);
  const own = closestPages(ownPages(context), known.keyword, known.keywords.join(" "), 10).map(({ title }) => title);
  const searched = (recordOf(context.records, "keywords")?.keywords ?? [])
    .filter(({ volume, intent }) => volume && (intent === "informational" || intent === "commercial"))
    .sort((a, b) => (b.volume ?? 0) - (a.volume ?? 0))
    .slice(0, 15)
    .map(({ keyword }) => keyword);
  const last = recordOf([context.previous?.data], "brief")?.outline.map(({ heading }) => heading);
  return [
    `Keyword: ${known.keyword}`,
    known.audience && `Audience: ${known.audience}`,
    known.intent && `Search intent: ${known.intent}`,
    list("Other keywords", known.keywords.slice(1)),
    list("People also ask", serp?.questions),
    list("Questions that no ranking page answers", known.unanswered),
    list("Terms that the ranking pages share", known.terms),
    ...(small
      ? []
      : [
          list("Related searches", serp?.related),
          list("Most searched for, in any cluster; take up only what this article's reader would ask", searched),
          list("What ranks", results),
          list("The ranking pages' headings", outlines),
          sources.find(({ name }) => name === "ranking pages")?.text,
          list("The site's own pages", own),
          list("Overlap with them", known.overlap),
        ]),
    ...authors.map(({ name, text }) => `From the author (${name}):\n${text}`),
    list("Your last outline", last),
  ]
    .filter(Boolean)
    .join("\n\n");
}

export function linkTargets(context: RecordContext, outline: string): BriefData["links"] {
  const most = context.small ? 3 : 5;
  const pages = closestPages(ownPages(context), keywordOf(context), outline, most);
  const own = new Set([String(context.inputs.site ?? ""), ...pages.map(({ url }) => url)].map(siteOf));
  const sources = authoritiesOf(context).filter(({ url }) => !own.has(siteOf(url)));
  const links = [
    ...pages.map(({ title, url }) => ({ kind: "internal" as const, title, url })),
    ...sources.slice(0, most).map((source) => ({ kind: "source" as const, ...source })),
  ];
  return links.length > 0 ? links : null;
}

function ownPages(context: RecordContext): Page[] {
  const file = inputFile(context, "pages");
  return file ? readPageList(file) : [];
}
