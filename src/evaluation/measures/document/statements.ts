import { findMarkers, withoutMarkers } from "../../../document/markers.js";
import { plainText, wordsOf } from "../../../document/plain-text.js";
import type { Section } from "../../../document/sections.js";
import { type Block, readBlocks } from "./blocks.js";
import { carriesMeaning, isExample, isFiller, isGuidance } from "./boilerplate.js";
import { findPlaceholders, type Placeholder } from "./find-placeholders.js";

export interface Sentence {
  text: string;
  words: string[];
  /** The form in which sentences are compared. */
  key: string;
}

/** A block of the document, read once for all measures. */
export interface Statement extends Block {
  section: Section;
  line: number;
  /** Its Markdown on one line, without markers. */
  source: string;
  /** Its plain words, without markers. */
  text: string;
  /** What it says that is real and new: no placeholder, guidance, example, filler, question or repeat. */
  sentences: Sentence[];
  /** The text of its proposals. */
  proposed: string;
  asks: boolean;
  /** Positions are in the raw text of its lines. */
  placeholders: Placeholder[];
  /** The earlier statement that says all the same. */
  repeats?: Statement;
}

const SUMMARY = /summary|overview|abstract|tl;?dr|^preamble$/i;
const SENTENCE_END = /(?<=[.!?]["”)]?)(?<!\b(?:e\.g|i\.e|vs|etc|approx|[A-Z]|Mr|Ms|Dr)\.) (?=\P{Ll})|(?<=[。！？])/u;
const REFERENCE = /^\[([^[\]^]{1,100})\]: ?(?:<|\.{0,2}\/|#|\w{2,10}:|\S{1,500}$)/;
const read = new WeakMap<readonly Section[], Map<string, Statement[]>>();

/** Each section's statements, by its id. The result is shared: do not change it. */
export function statementsBySection(sections: readonly Section[]): ReadonlyMap<string, Statement[]> {
  const known = read.get(sections);
  if (known) return known;
  const references = new Set(
    sections.flatMap(({ lines }) => lines.flatMap(({ text }) => REFERENCE.exec(text)?.[1]?.toLowerCase() ?? [])),
  );
  const statements = new Map(sections.map((section) => [section.id, readSection(section, references)]));
  // A summary may quote the body, so it is the summary that repeats, wherever it stands.
  const all = [...statements.values()].flat();
  dropRepeats([...all.filter((each) => !inSummary(each)), ...all.filter(inSummary)]);
  read.set(sections, statements);
  return statements;
}

export function allStatements(sections: readonly Section[]): Statement[] {
  return [...statementsBySection(sections).values()].flat();
}

export function inSummary(statement: Statement): boolean {
  return SUMMARY.test(statement.section.title);
}

/** Whether it states something as fact, in words. */
export function isFact(statement: Statement): boolean {
  return statement.sentences.length > 0 && statement.kind !== "code";
}

export function sentencesOf(text: string): Sentence[] {
  return text.split(SENTENCE_END).flatMap((sentence) => {
    const words = wordsOf(sentence);
    return words.length > 0 ? { text: sentence, words, key: words.join(" ") } : [];
  });
}

function readSection(section: Section, references: ReadonlySet<string>): Statement[] {
  const statements = readBlocks(section.lines).map((block) => readStatement(block, section, references));
  // What guidance or "Example:" introduces with a colon belongs to it.
  let introduced: Block["kind"] | "next" | undefined;
  for (const statement of statements) {
    const { text, kind } = statement;
    const boilerplate = kind !== "code" && (isExample(text) || isGuidance(text, kind !== "prose"));
    const follows = introduced === "next" || (introduced === kind && kind !== "prose");
    if (boilerplate || follows) statement.sentences = [];
    if (boilerplate && kind === "prose" && text.endsWith(":")) introduced = "next";
    else introduced = follows ? (kind === "header" ? "row" : kind) : undefined;
  }
  // Where slots outnumber the rest, the list items and rows between them are the template's samples.
  const slots = statements.filter(({ placeholders }) => placeholders.some(({ hint }) => hint)).length;
  if (slots >= 3 && slots >= statements.filter(isFact).length) {
    for (const statement of statements) if (statement.kind !== "prose") statement.sentences = [];
  }
  return statements;
}

function readStatement(block: Block, section: Section, references: ReadonlySet<string>): Statement {
  const written = block.lines.map((line) => line.text).join(" ");
  const isCode = block.kind === "code";
  const markers = isCode || !written.includes("[") ? [] : findMarkers(written);
  const placeholders = isCode ? [] : findPlaceholders(block.lines.map((line) => line.raw).join(""), references);
  const source = withoutMarkers(written).trim();
  const text = plainText(source).replace(/\s{2,}/g, " ");
  const silent = block.kind === "header" || REFERENCE.test(source) || isLabel(source, text);
  const sentences = silent ? [] : sentencesOf(text).filter((sentence) => isReal(sentence, placeholders));
  const proposals = markers.filter(({ kind }) => kind === "proposal").map((proposal) => proposal.text);
  return {
    ...block,
    section,
    line: block.lines[0].number,
    source,
    text,
    sentences,
    proposed: proposals.filter((proposal) => !isFiller(proposal)).join(" "),
    asks: markers.length > proposals.length,
    placeholders,
  };
}

/** "**Owner:**" with nothing after it, or a row with only its first cell. */
function isLabel(source: string, text: string): boolean {
  if (text.length > 80) return false;
  return /[:：]$/.test(text) || /^\|[^|]*\|[\s|]*\|$/.test(text) || /^\*\*[^*.\d]+\*\*$/.test(source);
}

function isReal({ text, words }: Sentence, placeholders: Placeholder[]): boolean {
  if (/[?？]$/.test(text) || isFiller(text) || !words.some(carriesMeaning)) return false;
  if (placeholders.length === 0) return true;
  if (placeholders.length > 20) return false;
  const slots = placeholders.map(({ raw }) => wordsOf(raw));
  const own = new Set(words);
  const inside = slots.filter((slot) => slot.some((word) => own.has(word))).flat();
  return inside.length === 0 || words.filter((word) => carriesMeaning(word) && !inside.includes(word)).length >= 8;
}

function dropRepeats(statements: Statement[]): void {
  const first = new Map<string, Statement>();
  for (const statement of statements) {
    const origin = first.get(statement.sentences[0]?.key ?? "");
    statement.sentences = statement.sentences.filter(({ key }) => !first.has(key) && first.set(key, statement));
    if (statement.sentences.length === 0) statement.repeats = origin;
    if (!statement.proposed) continue;
    const key = `proposed:${wordsOf(statement.proposed).join(" ")}`;
    if (first.has(key)) statement.proposed = "";
    else first.set(key, statement);
  }
}
