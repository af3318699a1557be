import type { Measurement, Subject } from "../../crew/crew.js";
import { isEnglish } from "./is-english.js";
import { excerpt, findingAt, scoreBySection } from "./parts.js";
import { allStatements, isFact } from "./statements.js";

const MAX_WORDS = 40;
const MAX_FINDINGS = 5;

/** Falls with each sentence longer than the option `maxWords`. The longest are reported. */
export function shortSentences(subject: Subject, options: Record<string, unknown>): Measurement {
  if (!isEnglish(subject.sections)) return { value: null };
  const limit = typeof options.maxWords === "number" ? options.maxWords : MAX_WORDS;
  const long = allStatements(subject.sections)
    .filter((statement) => isFact(statement) && statement.kind !== "row")
    .flatMap((statement) => statement.sentences.map(({ text }) => ({ statement, text, count: text.split(" ").length })))
    .filter(({ count }) => count > limit);
  const findings = long
    .toSorted((a, b) => b.count - a.count)
    .slice(0, MAX_FINDINGS)
    .map(({ statement, text, count }) =>
      findingAt(statement, `The sentence ${excerpt(text)} has ${count} words. Split it.`),
    );
  return {
    value: scoreBySection(
      subject,
      long.map(({ statement }) => statement),
    ),
    findings,
  };
}
