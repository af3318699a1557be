import type { Finding, Measurement, Subject } from "../../crew/crew.js";
import { findMarkers } from "../../document/markers.js";
import { excerpt, findingAt, isDue } from "./parts.js";
import { allStatements, type Statement } from "./statements.js";

const MAX_FINDINGS = 200;

/** How many placeholders are left, with a finding for each line that has any, and for each open question. */
export function placeholders(subject: Subject): Measurement {
  const statements = withPlaceholders(subject);
  return {
    value: statements.reduce((sum, statement) => sum + statement.placeholders.length, 0),
    findings: [...statements.slice(0, MAX_FINDINGS).flatMap(findingsOf), ...questionsIn(subject)],
  };
}

/** Those in a section that was waived are left alone. */
export function withPlaceholders({ sections, required }: Subject): Statement[] {
  const waived = new Set(required.filter((each) => !isDue(each)).flatMap((each) => each.sections));
  for (const id of required.filter(isDue).flatMap((each) => each.sections)) waived.delete(id);
  return allStatements(sections).filter((each) => each.placeholders.length > 0 && !waived.has(each.section.id));
}

function findingsOf(statement: Statement): Finding[] {
  let end = 0;
  return statement.lines.flatMap((line) => {
    const start = end;
    end += line.raw.length;
    const [first, ...others] = statement.placeholders.filter(({ index }) => index >= start && index < end);
    if (!first) return [];
    const more = others.length > 0 ? ` (and ${others.length} more on this line)` : "";
    const message = `Placeholder ${excerpt(first.raw.replace(/\s+/g, " "))}${more}: fill it in, or make it an open question.`;
    return findingAt({ ...statement, lines: [line] }, message);
  });
}

/** They fail no gate, and are no work for the writer, but whoever scores a document should hear of them. */
function questionsIn({ sections }: Subject): Finding[] {
  const asking = allStatements(sections).filter(({ asks }) => asks);
  return asking.slice(0, MAX_FINDINGS).flatMap((statement) =>
    findMarkers(statement.lines.map((line) => line.text).join(" "))
      .filter(({ kind }) => kind === "question")
      .slice(0, 20)
      .map(({ text }) => findingAt(statement, `Open question: ${text}`, { priority: "could", forAuthor: true })),
  );
}
