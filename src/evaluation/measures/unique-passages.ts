import type { Measurement, Subject } from "../../crew/crew.js";
import { wordsOf } from "../../document/plain-text.js";
import { findingAt, scoreWithFaults } from "./parts.js";
import { allStatements, inSummary } from "./statements.js";

/** Shorter lines, such as a criterion that two stories share, repeat for good reasons. */
const MIN_WORDS = { prose: 10, item: 16 };
const MAX_FINDINGS = 10;

/** Falls with each paragraph or long list item that says again, word for word, what was said. A summary may. */
export function uniquePassages(subject: Subject): Measurement {
  const findings = allStatements(subject.sections).flatMap((statement) => {
    const { repeats, kind, text, section, lines } = statement;
    if (!repeats || (kind !== "prose" && kind !== "item") || wordsOf(text).length < MIN_WORDS[kind]) return [];
    if (inSummary(statement) && repeats.section !== section) return [];
    const quote = lines
      .map((line) => line.raw)
      .join("")
      .trim();
    return findingAt(statement, `This repeats line ${repeats.line}. Say it once.`, { quote, remove: true });
  });
  return { value: scoreWithFaults(subject, findings.length, 0.1), findings: findings.slice(0, MAX_FINDINGS) };
}
