import type { Requirement } from "../../crew/crew.js";
import { readLines } from "../../document/lines.js";
import { plainText, wordsOf } from "../../document/plain-text.js";
import type { Section } from "../../document/sections.js";
import { readBlocks } from "./blocks.js";
import { carriesMeaning } from "./boilerplate.js";
import { type Statement, statementsBySection } from "./statements.js";
import { sentencesOf } from "./wording.js";

/** The distinct, meaningful words of the shortest real answer, such as "Halve refunds by June 2027". */
const ENOUGH_WORDS = 4;
const templates = new WeakMap<Requirement, Set<string>>();

/** The statements in a requirement's sections, less what the user's template already said. */
export function statementsFor(requirement: Requirement, sections: readonly Section[]): Statement[] {
  const bySection = statementsBySection(sections);
  const statements = requirement.sections.flatMap((id) => bySection.get(id) ?? []);
  if (!requirement.guidance) return statements;
  const given = templates.get(requirement) ?? sentenceKeys(requirement.guidance);
  templates.set(requirement, given);
  return statements.map((each) => ({ ...each, sentences: each.sentences.filter(({ key }) => !given.has(key)) }));
}

export function saysEnough(statements: readonly Statement[], withProposals: boolean, title = ""): boolean {
  const seen = new Set(wordsOf(title));
  let count = 0;
  const completes = (word: string): boolean => {
    if (seen.has(word) || !carriesMeaning(word)) return false;
    seen.add(word);
    // In scripts without spaces, a word is about two characters.
    count += word.length === 1 && /\D/.test(word) ? 0.5 : 1;
    return count >= ENOUGH_WORDS;
  };
  for (const { sentences, proposed } of statements) {
    if (sentences.some(({ words }) => words.some(completes))) return true;
    if (withProposals && proposed && wordsOf(proposed).some(completes)) return true;
  }
  return false;
}

function sentenceKeys(text: string): Set<string> {
  const blocks = readBlocks(readLines(text)).map(({ lines }) => plainText(lines.map((line) => line.text).join(" ")));
  return new Set(blocks.flatMap(sentencesOf).map(({ key }) => key));
}
