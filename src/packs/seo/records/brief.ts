import { z } from "zod";
import type { RecordContext, RecordKind } from "../../../agents/record-kind.js";
import { comparable } from "../../../document/plain-text.js";
import { factsOf, vouchedBy } from "../../../editing/facts.js";
import { QuorateError } from "../../../errors.js";
import { inputFile } from "../sources/input-file.js";
import { closestPages, readPageList } from "../sources/page-list.js";
import { type BriefData, recordOf } from "../sources/research.js";
import { siteOf } from "../sources/site.js";
import { askLines, askResearch, keywordOf } from "./ask-research.js";
import { briefArtifact, parseBrief } from "./brief-text.js";
import { intentOf } from "./serp-text.js";

const DEFAULT_WORDS = 1200;
const WORDS_PER_SECTION = 220;
/** With the title and the headings, this puts a first draft inside 1-2%. */
const DENSITY = 0.011;
const plan = z.object({
  title: z.string(),
  description: z.string(),
  outline: z.array(z.object({ heading: z.string(), notes: z.string() })),
});
type Plan = z.output<typeof plan>;

/** What to write. The model plans the outline; the length, keywords and links come from the inputs and the research. */
export const brief: RecordKind = {
  async check(given) {
    const words = Number(given.inputs.words ?? DEFAULT_WORDS);
    if (!Number.isInteger(words) || words < 100 || words > 10_000) {
      throw new QuorateError("invalid_option", `words is ${words}. Give a whole number from 100 to 10000.`);
    }
    const pages = inputFile(given, "pages");
    if (pages) readPageList(pages);
  },

  async produce(context) {
    const keyword = keywordOf(context);
    const words = Number(context.inputs.words ?? DEFAULT_WORDS);
    const serp = recordOf(context.records, "serp");
    const researched = recordOf(context.records, "keywords")?.keywords.map((each) => each.keyword) ?? [];
    const others = researched.filter((each) => comparable(each) !== comparable(keyword));
    const known = {
      keyword,
      words,
      audience: String(context.inputs.audience ?? ""),
      intent: serp ? intentOf(serp) : "",
      keywords: [keyword, ...others.slice(0, Math.min(Math.ceil(words / 100), 15))],
    };
    const data = material(context, known);
    const count = Math.min(Math.max(Math.round(words / WORDS_PER_SECTION), 3), 12);
    const task = { task: "plan-article", data, view: { count, words }, outputTokens: 300 + count * 150 };
    const offered = context.small
      ? await planInSteps(context, data, count)
      : await askResearch(context, task, { kind: "json", schema: plan });

    // The brief is a source for the writer, so a figure or link that the model made up here would pass for a fact.
    const vouched = vouchedBy(
      [data, ...context.sources.filter(({ kind }) => kind === "search").map(({ text }) => text)].join("\n"),
    );
    const sourced = (text: string): string =>
      text
        .split(/(?<=[.!?]) /)
        .filter((sentence) => factsOf(sentence).every(({ key }) => vouched.has(key) || /^figure:\d$/.test(key)))
        .join(" ")
        .trim();
    const title = sourced(offered.title) || keyword.charAt(0).toUpperCase() + keyword.slice(1);
    const seen = new Set(["", comparable(title)]);
    const parts = offered.outline
      .map(({ heading, notes }) => ({ heading: sourced(heading), notes: sourced(notes) }))
      .filter(({ heading }) => !seen.has(comparable(heading)) && seen.add(comparable(heading)));
    const each = Math.round((words * 0.95) / parts.length / 5) * 5;
    const uses = Math.max(Math.round(each * DENSITY), 1);
    const cue = `Use the phrase "${keyword}" ${uses === 1 ? "once" : `${uses} times`}.`;
    const outline = parts.map(({ heading, notes }) => ({ heading, notes: `${notes} ${cue}`.trim(), words: each }));
    const links = linkTargets(context, `${title} ${outline.map(({ heading }) => heading).join(" ")}`);
    const description = sourced(offered.description) || title;
    return { artifact: briefArtifact({ kind: "brief", ...known, title, description, outline, links }) };
  },

  parse: (text) => briefArtifact(parseBrief(text)),
};

function material(
  context: RecordContext,
  known: Pick<BriefData, "keyword" | "audience" | "intent" | "keywords">,
): string {
  const serp = recordOf(context.records, "serp");
  const list = (label: string, items: string[] = []): string =>
    items.length > 0 ? `${label}:\n${items.slice(0, context.small ? 4 : 20).join("\n")}` : "";
  const notes = context.sources.filter(
    ({ kind }) => kind === "brief" || kind === "answer" || (kind === "context" && !context.small),
  );
  const last = recordOf([context.previous?.data], "brief");
  return [
    `Keyword: ${known.keyword}`,
    known.audience && `Audience: ${known.audience}`,
    known.intent && `Search intent: ${known.intent}`,
    list("Other keywords", known.keywords.slice(1)),
    list("People also ask", serp?.questions),
    context.small
      ? ""
      : list(
          "What ranks",
          serp?.results.map(({ title, snippet }) => `${title}: ${snippet}`),
        ),
    ...notes.map(({ name, text }) => `From the author (${name}):\n${text}`),
    list(
      "Your last outline",
      last?.outline.map(({ heading }) => heading),
    ),
  ]
    .filter(Boolean)
    .join("\n\n");
}

async function planInSteps(context: RecordContext, data: string, count: number): Promise<Plan> {
  const unlabelled = (line = ""): string => line.replace(/^(title|(meta )?description|heading|section)( \d+)?: /i, "");
  const title = unlabelled((await askLines(context, { task: "article-title", data }, 1))[0]);
  const headings = await askLines(context, { task: "article-headings", data, view: { title } }, count);
  const [description] = await askLines(context, { task: "article-description", data, view: { title } }, 1);
  const outline = headings.map((heading) => ({ heading: unlabelled(heading), notes: "" }));
  return { title, description: unlabelled(description), outline };
}

function linkTargets(context: RecordContext, outline: string): BriefData["links"] {
  const file = inputFile(context, "pages");
  const serp = recordOf(context.records, "serp");
  if (!file && !serp) return null;
  const pages = file ? closestPages(readPageList(file), keywordOf(context), outline, context.small ? 3 : 5) : [];
  const seen = new Set([String(context.inputs.site ?? ""), ...pages.map(({ url }) => url)].map(siteOf));
  const sources = (serp?.results ?? [])
    .toSorted((a, b) => Number(b.intent === "informational") - Number(a.intent === "informational"))
    .filter(({ url }) => !seen.has(siteOf(url)) && seen.add(siteOf(url)))
    .slice(0, context.small ? 3 : 5);
  return [
    ...pages.map(({ title, url }) => ({ kind: "internal" as const, title, url })),
    ...sources.map(({ title, url }) => ({ kind: "source" as const, title, url })),
  ];
}
