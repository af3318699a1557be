import type { Outline } from "../../../agents/record-kind.js";
import { type Artifact, documentOf } from "../../../document/artifact.js";
import { slug } from "../../../document/sections.js";
import type { BriefData } from "../sources/research.js";
import { address, escaped, fields, listSection, page, readRecord, tableSection } from "./record-text.js";

const TITLE = "Content brief";
const TERMS = "Terms that the ranking pages share";
const UNANSWERED = "Questions that no ranking page answers";
const OVERLAP = "Overlap with your own pages";

export function briefArtifact(data: BriefData): Artifact {
  const { keyword, title, description, links } = data;
  const text = page(
    `# ${TITLE}: ${escaped(keyword)}`,
    fields({
      Keyword: keyword,
      Title: title,
      Description: description,
      Audience: data.audience,
      Intent: data.intent,
      Words: data.words,
      Introduction: data.introduction ?? "",
    }),
    tableSection(
      "Outline",
      ["Heading", "Words", "Notes"],
      data.outline.map(({ heading, words, notes }) => [escaped(heading), words ?? "", escaped(notes)]),
    ),
    listSection("Keywords", data.keywords),
    listSection(TERMS, data.terms ?? []),
    listSection(UNANSWERED, data.unanswered ?? []),
    listSection(OVERLAP, data.overlap ?? []),
    listSection("Notes", data.notes ?? []),
    links
      ? tableSection(
          "Link targets",
          ["Kind", "Title", "URL"],
          links.map((link) => [link.kind, escaped(link.title), address(link.url)]),
        )
      : "",
  );
  const frontMatter: Outline["frontMatter"] = { title, description, slug: slug(keyword), keyword };
  return { ...documentOf(text, "brief.md"), data: { ...data, frontMatter } };
}

export function parseBrief(text: string): BriefData {
  const read = readRecord(text, TITLE);
  const count = (cell = ""): number => Number.parseInt(cell.replaceAll(",", ""), 10) || 0;
  const links = read.table("Link targets").map(({ kind, title = "", url = "" }) => ({
    kind: kind === "internal" ? ("internal" as const) : ("source" as const),
    title,
    url,
  }));
  return {
    kind: "brief",
    keyword: read.field("Keyword"),
    title: read.field("Title"),
    description: read.field("Description"),
    audience: read.field("Audience"),
    intent: read.field("Intent"),
    words: count(read.field("Words")),
    outline: read
      .table("Outline")
      .map(({ heading = "", notes = "", words }) => ({ heading, notes, words: count(words) || undefined }))
      .filter(({ heading }) => heading),
    keywords: read.list("Keywords"),
    introduction: read.field("Introduction"),
    terms: read.list(TERMS),
    unanswered: read.list(UNANSWERED),
    overlap: read.list(OVERLAP),
    notes: read.list("Notes"),
    links: links.length > 0 ? links : null,
  };
}
