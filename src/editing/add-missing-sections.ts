import type { Fix, Requirement, Subject } from "../crew/crew.js";
import { type Artifact, withFile } from "../document/artifact.js";
import { openFenceOf } from "../document/lines.js";
import { marker } from "../document/markers.js";
import { addSection, applyEdits, contentOf } from "../document/patch.js";
import { plainText } from "../document/plain-text.js";
import { type Section, sectionsOf } from "../document/sections.js";
import { parseTarget } from "../document/target.js";
import { cellsOf } from "../evaluation/measures/blocks.js";
import { type Placeholder, SLOT_QUESTION } from "../evaluation/measures/find-placeholders.js";
import { withPlaceholders } from "../evaluation/measures/placeholders.js";
import type { Statement } from "../evaluation/measures/statements.js";
import { fillOf } from "../evaluation/requirements.js";

/** Turns every gap that the gate would refuse into an open question. It states nothing, and removes only placeholders. */
export const addMissingSections: Fix = (subject) => {
  const open = subject.required.filter(({ settled }) => !settled);
  const missing = open.filter((requirement) => fillOf(requirement, subject.sections) === "missing");
  const empty = open.filter((requirement) => fillOf(requirement, subject.sections) === "empty");
  const slots = withPlaceholders(subject);
  if (missing.length + empty.length + slots.length === 0) return null;

  let artifact = askInSections(askForPlaceholders(subject, slots), empty);
  for (const requirement of missing) artifact = addSection(artifact, requirement.title, questionsOf(requirement));
  const titles = (some: Requirement[]): string => some.map(({ title }) => `"${title}"`).join(", ");
  const done = [
    missing.length > 0 && `Added ${titles(missing)}, with the questions to answer.`,
    empty.length > 0 && `Asked for what ${titles(empty)} should say.`,
    slots.length > 0 && "Turned the placeholders into open questions.",
  ];
  return { artifact, rationale: done.filter(Boolean).join(" ") };
};

function questionsOf({ title, questions }: Requirement): string {
  const asked = questions.length > 0 ? questions : [`What should "${title}" say?`];
  return asked.map((question) => marker("question", question)).join("\n\n");
}

function askInSections(artifact: Artifact, empty: Requirement[]): Artifact {
  const edits = sectionsOf(artifact).flatMap((section) => {
    const questions = empty.filter(({ sections }) => sections[0] === section.id).map(questionsOf);
    if (questions.length === 0) return [];
    // A code block that was left open would swallow what follows it.
    const unclosed = openFenceOf(section.lines) !== undefined;
    const parts = unclosed ? [...questions, contentOf(section)] : [contentOf(section), ...questions];
    return { target: parseTarget(section.id), body: parts.filter(Boolean).join("\n\n") };
  });
  return applyEdits(artifact, edits);
}

function askForPlaceholders({ artifact, sections }: Subject, slots: Statement[]): Artifact {
  const rewritten = new Map(slots.flatMap((slot) => slot.lines.map((line, index) => [line, index ? "" : asked(slot)])));
  const files = new Map<string, string>();
  for (const { file, heading, lines } of sections) {
    files.set(file, (files.get(file) ?? "") + heading + lines.map((line) => rewritten.get(line) ?? line.raw).join(""));
  }
  return [...files].reduce((result, [file, text]) => withFile(result, file, text), artifact);
}

function asked(statement: Statement): string {
  const raw = statement.lines.map((line) => line.raw).join("");
  let text = "";
  let from = 0;
  for (const placeholder of statement.placeholders) {
    text += raw.slice(from, placeholder.index) + marker("question", questionFor(placeholder, raw, statement));
    from = placeholder.index + placeholder.raw.length;
  }
  return text + raw.slice(from);
}

function questionFor({ hint, index }: Placeholder, raw: string, { columns, section }: Statement): string {
  const before = raw.slice(Math.max(0, index - 400), index);
  const place = (columns ? cellName(before, columns) : labelName(before)) || titleName(section);
  if (hint.endsWith("?")) return hint;
  return hint ? `${SLOT_QUESTION} "${place}" (${hint.replace(/\.$/, "")})?` : `What is "${place}"?`;
}

function cellName(before: string, columns: string[]): string {
  const cells = cellsOf(`${before.trimStart()}.`).map(plainText);
  const column = plainText(columns[cells.length - 1] ?? "");
  const row = cells.length > 1 && !/[[{<]|^TB[DCA]$/.test(cells[0] ?? "") ? cells[0] : "";
  return [column, row].filter(Boolean).join(" for ").slice(0, 100);
}

/** The words that lead up to a placeholder in its sentence. */
function labelName(before: string): string {
  const lead = plainText((before.split(/[\r\n|\]}]|\. |\b(?:TB[DCA])\b/).at(-1) ?? "").trim());
  const words = lead.replace(/(?: (?:is|are|will be))?[\s:,(–—-]*$/, "").split(/\s+/);
  return /\p{L}{3}/u.test(lead) ? words.slice(-10).join(" ") : "";
}

function titleName({ title, level }: Section): string {
  return level > 0 ? plainText(title).replace(/[[\]{}<>]/g, "") : "this part";
}
