import { type Artifact, documentOf } from "../../../document/artifact.js";
import { competitorsOf, INTENTS, intentSplit, type RankedPage, type SerpData } from "../sources/research.js";
import { address, escaped, fields, listSection, page, readRecord, tableSection } from "./record-text.js";

const TITLE = "Search results";
/** The share of results, in percent, under which no one intent describes a page. */
const CLEAR_INTENT = 80;

/** The record, with `summary` for report templates. */
export function serpArtifact(data: SerpData): Artifact {
  const own = data.results.filter(({ query }) => query === data.queries[0]);
  const summary = {
    intent: intentOf(data),
    split: splitOf(own),
    allSearches: data.queries.length > 1 ? splitOf(data.results) : "",
    competitors: competitorsOf(data),
    basis: `The intents are model-labelled from titles and snippets. ${data.pages?.length ? `Ranking pages read: ${data.pages.length}.` : "No page was opened."}`,
  };
  const text = page(
    `# ${TITLE}: ${escaped(data.keyword)}`,
    fields({
      Keyword: data.keyword,
      "Own site": data.site,
      Intent: summary.intent,
      "Split for this keyword": summary.split,
      "Split over all searches": summary.allSearches,
      Competitors: summary.competitors.join(", ") || "none",
    }),
    summary.basis,
    tableSection(
      "Results",
      ["Query", "Intent", "Title", "URL", "Snippet"],
      data.results.map((each) => [
        escaped(each.query),
        each.intent,
        escaped(each.title),
        address(each.url),
        escaped(each.snippet),
      ]),
    ),
    data.pages?.length
      ? tableSection(
          "Pages read",
          ["Page", "Words", "Headings"],
          data.pages.map(({ name, words, headings }) => [address(name), words, escaped(headings.join("; "))]),
        )
      : "",
    listSection("Features", data.features),
    listSection("People also ask", data.questions),
    listSection("Related searches", data.related),
    listSection("Queries", data.queries),
    listSection("Notes", data.notes),
  );
  return { ...documentOf(text, "serp.md"), data: { ...data, summary } };
}

export function parseSerp(text: string): SerpData {
  const read = readRecord(text, TITLE);
  return {
    kind: "serp",
    keyword: read.field("Keyword"),
    site: read.field("Own site"),
    queries: read.list("Queries"),
    results: read.table("Results").map(({ query = "", title = "", url = "", snippet = "", intent }) => ({
      query,
      title,
      url,
      snippet,
      intent: read.oneOf(intent, INTENTS),
    })),
    features: read.list("Features"),
    questions: read.list("People also ask"),
    related: read.list("Related searches"),
    notes: read.list("Notes"),
  };
}

/** Of the user's own keyword, whatever further searches found. */
export function intentOf({ results, queries }: SerpData): string {
  const [first] = intentSplit(results.filter(({ query }) => query === queries[0]));
  if (!first) return "unknown";
  return first.share >= CLEAR_INTENT ? first.intent : `mixed, led by ${first.intent}`;
}

function splitOf(results: RankedPage[]): string {
  const parts = intentSplit(results).map(({ intent, count }) => `${intent} ${count} of ${results.length}`);
  return parts.join(", ") || "no results";
}
