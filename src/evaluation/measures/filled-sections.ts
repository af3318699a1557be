import type { Finding, Measurement, Requirement, Subject } from "../../crew/crew.js";
import { newSection } from "../../document/target.js";
import { fillOf } from "../requirements.js";
import { isDue } from "./parts.js";

/** The share of required sections with real content. */
export function filledSections(subject: Subject): Measurement {
  const due = subject.required.filter(isDue);
  if (due.length === 0) return { value: null };
  const fills = due.map((requirement) => fillOf(requirement, subject.sections));
  const findings = due
    .filter((requirement, index) => fills[index] === "question" && !requirement.settled)
    .map((requirement): Finding => {
      const message = `"${requirement.title}" stays unfilled until its open questions are answered.`;
      return { line: lineOf(requirement, subject), message, priority: "could" };
    });
  return { value: (100 * fills.filter((fill) => fill === "filled").length) / due.length, findings };
}

/** How many required sections are neither filled, settled by a person, nor carrying an open question. */
export function unfilledSections(subject: Subject): Measurement {
  if (subject.required.length === 0) return { value: null };
  const findings = subject.required.flatMap((requirement): Finding[] => {
    const { title, questions, evidence, settled } = requirement;
    const fill = fillOf(requirement, subject.sections);
    if (settled || fill === "filled" || fill === "question") return [];
    const wanted = questions.length > 0 ? ` It should answer: ${questions.join(" ")}` : "";
    const line = lineOf(requirement, subject);
    if (fill === "missing") return [{ line, message: `"${title}" is missing.${wanted}`, section: newSection(title) }];
    return [{ line, message: `"${title}" has no ${evidence ? "facts" : "real content"} yet.${wanted}` }];
  });
  return { value: findings.length, findings };
}

function lineOf(requirement: Requirement, { sections }: Subject): number {
  return sections.find(({ id }) => id === requirement.sections[0])?.line ?? 1;
}
