import type { Finding, Measure, Measurement, Subject } from "../../../crew/crew.js";
import { readFrontMatter } from "../../skill/read-front-matter.js";
import { overlap, termsOf } from "../sources/phrases.js";
import { recordOf } from "../sources/research.js";
import { proseOf } from "./prose.js";

/** Search results cut off what is longer. */
const LONGEST_TITLE = 60;
const LONGEST_DESCRIPTION = 160;
const OPENING_WORDS = 100;
const NO_ALT = /!\[\s*\][([]|<img\b(?![^<>]{0,2000}\balt=)[^<>]{0,2000}>/gi;

/** 1 if the title, from the front matter or else the H1, is missing or too long. */
export const titleFaults: Measure = (subject) => {
  const title = titleOf(subject);
  if (!title) return counted([{ line: 1, message: "There is no title. Give the article an H1 with its keyword." }]);
  return counted(tooLong("title", title, LONGEST_TITLE));
};

/** 1 if the description is missing or too long. An article without front matter may keep it elsewhere. */
export const descriptionFaults: Measure = (subject) => {
  const description = fieldOf(subject, "description");
  if (description) return counted(tooLong("description", description, LONGEST_DESCRIPTION));
  const message = `There is no description. Add one of up to ${LONGEST_DESCRIPTION} characters to the front matter.`;
  if (readFrontMatter(subject.sections).present) return counted([{ line: 1, message }]);
  return { value: null, findings: [{ line: 1, message, priority: "could" }] };
};

/** Each H1 after the first, and each skipped level. A title in the front matter may stand in for the H1. */
export const headingFaults: Measure = (subject) => {
  const headings = subject.sections.filter(({ level }) => level > 0);
  const first = headings.find(({ level }) => level === 1);
  return counted(
    headings.flatMap((heading, at): Finding[] => {
      const { level, line, title } = heading;
      const above = headings[at - 1]?.level ?? 1;
      if (level === 1 && heading !== first)
        return [{ line, message: `“${title}” is a second H1. Keep one, and make this an H2 or take it out.` }];
      if (level <= above + 1) return [];
      return [{ line, message: `“${title}” skips from H${above} to H${level}. Make it an H${above + 1}.` }];
    }),
  );
};

/** How many pictures have no alt text. */
export const missingAltText: Measure = ({ sections }) =>
  counted(
    proseOf(sections).flatMap(({ line, source }) =>
      [...source.matchAll(NO_ALT)].map(() => ({ line, message: "A picture has no alt text. Say what it shows." })),
    ),
  );

/** The share, in percent, of the title, H1, description, opening and subheadings that hold the keyword's words. */
export const keywordPlacement: Measure = (subject) => {
  const keyword = String(recordOf(subject.records, "brief")?.keyword ?? subject.inputs.keyword ?? "");
  const wanted = new Set(termsOf(keyword));
  const passages = proseOf(subject.sections);
  const headings = passages.filter(({ kind }) => kind === "heading");
  const body = passages.filter(({ kind, words }) => kind !== "heading" && words.length > 0);
  const opening = body.flatMap(({ words }) => words).slice(0, OPENING_WORDS);
  const places: [string, (Pick<Finding, "line"> & { text: string })[]][] = [
    ["the title", [fieldOf(subject, "title") ?? []].flat()],
    ["the description", [fieldOf(subject, "description") ?? []].flat()],
    ["the H1", headings.filter(({ section }) => section.level === 1)],
    [`the first ${OPENING_WORDS} words`, body.slice(0, 1).map(({ line }) => ({ line, text: opening.join(" ") }))],
    ["any subheading", headings.filter(({ section }) => section.level > 1)],
  ];
  const present = places.filter(([, texts]) => texts.length > 0);
  if (wanted.size === 0 || present.length === 0) return { value: null };
  const findings = present
    .filter(([, texts]) => !texts.some(({ text }) => overlap(termsOf(text), wanted) === wanted.size))
    .map(([place, texts]) => ({ line: texts[0]?.line ?? 1, message: `“${keyword}” is not in ${place}.` }));
  return { value: Math.round(100 * (1 - findings.length / present.length)), findings };
};

interface Placed {
  line: number;
  text: string;
}

function fieldOf({ sections }: Subject, name: string): Placed | undefined {
  const { value, line = 1 } = readFrontMatter(sections).fields.get(name) ?? {};
  const text = String(value ?? "").trim();
  return text ? { line, text } : undefined;
}

function titleOf(subject: Subject): Placed | undefined {
  return fieldOf(subject, "title") ?? proseOf(subject.sections).find(({ section }) => section.level === 1);
}

function tooLong(name: string, { line, text }: Placed, most: number): Finding[] {
  const { length } = [...text];
  const message = `The ${name} has ${length} characters, and search results show about ${most}. Shorten it.`;
  return length > most ? [{ line, message, remove: [text] }] : [];
}

function counted(findings: Finding[]): Measurement {
  return { value: findings.length, findings };
}
