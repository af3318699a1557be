import { wordsOf } from "../../document/plain-text.js";
import type { Section } from "../../document/sections.js";
import { type Block, readBlocks } from "./blocks.js";
import { isExample, mayAddressAuthor } from "./boilerplate.js";
import { REFERENCE, type Wording, wordingOf } from "./wording.js";

/** A block of the document, read once for all measures. */
export interface Statement extends Block, Wording {
  section: Section;
  line: number;
  /** The earlier statement that says all the same. */
  repeats?: Statement;
}

const SUMMARY = /summary|overview|abstract|tl;?dr|^preamble$/i;
const read = new WeakMap<readonly Section[], Map<string, Statement[]>>();

/** Each section's statements, by its id. The result is shared: do not change it. */
export function statementsBySection(sections: readonly Section[]): ReadonlyMap<string, Statement[]> {
  const known = read.get(sections);
  if (known) return known;
  const references = new Set(
    sections.flatMap(({ lines }) => lines.flatMap(({ text }) => REFERENCE.exec(text)?.[1]?.toLowerCase() ?? [])),
  );
  const statements = new Map(sections.map((section) => [section.id, readSection(section, references)]));
  if (isTemplate([...statements.values()])) {
    for (const each of [...statements.values()].flat())
      each.sentences = each.sentences.filter(({ text }) => !mayAddressAuthor(text));
  }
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

function readSection(section: Section, references: ReadonlySet<string>): Statement[] {
  const statements = readBlocks(section.lines).map((block): Statement => {
    const { kind, lines, indent, columns } = block;
    return { kind, lines, indent, columns, section, line: lines[0].number, ...wordingOf(block, references) };
  });
  // What guidance or "Example:" introduces with a colon belongs to it.
  let introduced: Block["kind"] | "next" | undefined;
  let slot = false;
  let untouched = false;
  for (const statement of statements) {
    const { text, kind, source, boilerplate } = statement;
    const follows = introduced === "next" || (introduced === kind && (kind !== "prose" || source.startsWith("**")));
    // Guidance beside a slot that is still empty: the author has not been here, so the rest is the template's too.
    untouched ||= slot && boilerplate && !isExample(text);
    slot ||= statement.slotted && (source === "" || source === statement.placeholders[0]?.raw);
    if (boilerplate || follows || untouched) statement.sentences = [];
    if (boilerplate && kind === "prose" && text.endsWith(":")) introduced = "next";
    else introduced = follows ? (kind === "header" ? "row" : kind) : undefined;
  }
  // Where slots outnumber the rest, the list items and rows between them are the template's samples.
  const slots = statements.filter(({ slotted }) => slotted).length;
  if (slots >= 3 && slots >= statements.filter(isFact).length) {
    for (const statement of statements) if (statement.kind !== "prose") statement.sentences = [];
  }
  return statements;
}

/** In a template, most sections hold nothing but questions and instructions. */
function isTemplate(sections: readonly Statement[][]): boolean {
  const written = sections.filter((statements) => statements.some(({ text }) => text));
  const unanswered = written.filter((statements) =>
    statements.every(
      ({ sentences }) => sentences.filter(({ text }) => mayAddressAuthor(text)).length * 2 >= sentences.length,
    ),
  );
  return unanswered.length >= 3 && unanswered.length * 2 >= written.length;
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
