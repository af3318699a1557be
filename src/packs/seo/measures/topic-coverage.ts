import type { Finding, Measure } from "../../../crew/crew.js";
import { sharedTerms, takesUp } from "../sources/compare-pages.js";
import { termsOf } from "../sources/phrases.js";
import { rankingOf } from "../sources/ranking.js";
import { recordOf } from "../sources/research.js";
import { proseOf } from "./prose.js";

/** The share, in percent, of the ranking pages' shared terms and of the searchers' questions that the article takes up. */
export const topicCoverage: Measure = (subject) => {
  const brief = recordOf(subject.records, "brief");
  const keyword = String(brief?.keyword ?? subject.inputs.keyword ?? "");
  const ranking = rankingOf(subject);
  // A person may have edited the brief's lists.
  const terms = brief?.terms?.length ? brief.terms : sharedTerms(ranking.pages, keyword);
  const questions = brief ? (brief.unanswered ?? []) : ranking.questions;
  if (terms.length + questions.length === 0) return { value: null };

  const passages = proseOf(subject.sections);
  const used = passages.map(({ text }) => ` ${termsOf(text).join(" ")} `).join("\n");
  const unused = terms.filter((term) => !used.includes(` ${termsOf(term).join(" ")} `));
  const unanswered = questions.filter((question) => !takesUp(passages, question, keyword));
  const line = subject.sections.at(-1)?.line ?? 1;
  const findings: Finding[] = unanswered.map((question) => ({
    line,
    message: `People also ask “${question}”, and the article does not take it up.`,
  }));
  if (unused.length > 0)
    findings.push({ line, message: `The ranking pages cover these, and the article does not: ${unused.join(", ")}.` });
  const missed = (unused.length + unanswered.length) / (terms.length + questions.length);
  return { value: Math.round(100 * (1 - missed)), findings };
};
