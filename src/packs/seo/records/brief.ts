import { z } from "zod";
import type { RecordContext, RecordKind } from "../../../agents/record-kind.js";
import { comparable } from "../../../document/plain-text.js";
import { factsOf, vouchedBy } from "../../../editing/facts.js";
import { QuorateError } from "../../../errors.js";
import { inputFile } from "../sources/input-file.js";
import { readPageList } from "../sources/page-list.js";
import { askLines, askResearch, keywordOf } from "./ask-research.js";
import { briefMaterial, DEFAULT_WORDS, linkTargets, researchForBrief } from "./brief-research.js";
import { briefArtifact, parseBrief } from "./brief-text.js";
import { briefSchema } from "./schemas.js";

const WORDS_PER_SECTION = 140;
/** A small model repeats itself when it has many headings to fill. */
const WORDS_PER_SMALL_SECTION = 220;
/** Puts a small model's first draft inside 1-2%. A large one gets no quota for each section: it would pad to meet it. */
const DENSITY = 0.011;
const plan = z.object({
  title: z.string(),
  description: z.string(),
  introduction: z.string().nullish(),
  outline: z.array(z.object({ heading: z.string(), words: z.number().nullish(), notes: z.string() })),
});
type Plan = z.output<typeof plan>;

/** What to write. The model plans the outline; the length, keywords and links come from the inputs and the research. */
export const brief: RecordKind = {
  schema: briefSchema,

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
    const known = researchForBrief(context);
    const { words } = known;
    const data = briefMaterial(context, known);
    const perSection = context.small ? WORDS_PER_SMALL_SECTION : WORDS_PER_SECTION;
    const count = Math.min(Math.max(Math.round(words / perSection), 3), 12);
    const task = { task: "plan-article", data, view: { count, words }, outputTokens: 500 + count * 180 };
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
      .map((part) => ({
        heading: sourced(part.heading),
        notes: sourced(part.notes),
        share: Math.max(part.words ?? WORDS_PER_SECTION, 1),
      }))
      .filter(({ heading }) => !seen.has(comparable(heading)) && seen.add(comparable(heading)));
    const opening = Math.min(words * 0.1, 120);
    const shares = parts.reduce((sum, { share }) => sum + share, 0);
    const outline = parts.map(({ heading, notes, share }) => {
      const length = Math.round(((words - (context.small ? opening / 2 : opening)) * share) / shares / 5) * 5;
      const uses = Math.max(Math.round(length * DENSITY), 1);
      const cue = `Use the phrase "${keyword}" ${uses === 1 ? "once" : `${uses} times`}.`;
      return { heading, notes: context.small ? `${notes} ${cue}`.trim() : notes, words: length };
    });
    const introduction = sourced(offered.introduction ?? "") || `Answer the search for "${keyword}" directly.`;
    const links = linkTargets(context, `${title} ${outline.map(({ heading }) => heading).join(" ")}`);
    const description = sourced(offered.description) || title;
    return { artifact: briefArtifact({ kind: "brief", ...known, title, description, introduction, outline, links }) };
  },

  parse: (text) => briefArtifact(parseBrief(text)),
};

async function planInSteps(context: RecordContext, data: string, count: number): Promise<Plan> {
  const unlabelled = (line = ""): string => line.replace(/^(title|(meta )?description|heading|section)( \d+)?: /i, "");
  const title = unlabelled((await askLines(context, { task: "article-title", data }, 1))[0]);
  const headings = await askLines(context, { task: "article-headings", data, view: { title } }, count);
  const [description] = await askLines(context, { task: "article-description", data, view: { title } }, 1);
  const outline = headings.map((heading) => ({ heading: unlabelled(heading), notes: "" }));
  return { title, description: unlabelled(description), outline };
}
