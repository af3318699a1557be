import type { Finding, Measure, Subject } from "../../crew/crew.js";
import { withoutMarkers } from "../../document/markers.js";
import type { Section } from "../../document/sections.js";
import { newSection } from "../../document/target.js";
import { readFrontMatter } from "./read-front-matter.js";

/** How many faults keep the folder from being read as a skill at all. The later checks wait until there are none. */
export const skillStructure: Measure = (subject) => {
  const findings = structureFaults(subject);
  return { value: findings.length, findings };
};

export function structureFaults({ artifact, sections }: Subject): Finding[] {
  const { present, error } = readFrontMatter(sections);
  const findings: Finding[] = [];
  if (!present) {
    const message = `${artifact.main} must open with front matter: a line "---", the fields name and description, and a line "---".`;
    findings.push({ line: 1, message });
  } else if (error) {
    const message = `The front matter is not valid YAML: ${error.message}. Put the value in quotes if it holds ": " or opens with a bracket or another mark.`;
    findings.push({ line: error.line, message, section: "front-matter" });
  }
  const body = bodyOf({ artifact, sections });
  if (!body.some((section) => section.lines.some((line) => hasWords(line.text) && line.kind !== "comment"))) {
    const message = `${artifact.main} has no instructions. Write the steps that the agent should follow.`;
    findings.push({ line: body.at(-1)?.line ?? 1, message, section: body.at(-1)?.id ?? newSection("Instructions") });
  }
  return findings;
}

/** The main file's sections below its front matter. */
export function bodyOf({ artifact, sections }: Pick<Subject, "artifact" | "sections">): Section[] {
  return sections.filter((section) => section.file === artifact.main && section.id !== "front-matter");
}

function hasWords(text: string): boolean {
  return /\p{L}/u.test(withoutMarkers(text, true));
}
