import type { Finding, Measure, Measurement } from "../../crew/crew.js";
import type { Line } from "../../document/lines.js";
import { withoutMarkers } from "../../document/markers.js";
import { plainText, wordsOf } from "../../document/plain-text.js";
import { newSection } from "../../document/target.js";
import { readFrontMatter } from "./read-front-matter.js";
import { fieldFaults } from "./skill-front-matter.js";
import { bodyOf, structureFaults } from "./skill-structure.js";

const ENOUGH_WORDS = 80;
const LONG_SENTENCE = 40;
const TRIGGER =
  /\b(when|whenever|before|after|if|triggers?|use (?:it |this |this skill )?(?:for|to|on)|used (?:for|to))\b/i;
const ENGLISH = /\b(the|and|to|of|for|with|from|into|use|helps?)\b/i;

/** A broken field costs 50; a description of under eight words 25, as does an English one that names no occasion. */
export const skillSpec: Measure = (subject) => {
  if (structureFaults(subject).length > 0) return { value: 0 };
  const { value, line = 1 } = readFrontMatter(subject.sections).fields.get("description") ?? {};
  const findings: Finding[] = [];
  const description = typeof value === "string" ? value : "";
  if (description && wordsOf(description).length < 8) {
    findings.push({ line, message: "The description is too short to choose the skill by. Say what it does." });
  }
  if (ENGLISH.test(description) && !TRIGGER.test(description)) {
    findings.push({ line, message: 'The description does not say when to use the skill. Add "Use when …".' });
  }
  return { value: Math.max(0, 100 - 50 * fieldFaults(subject).length - 25 * findings.length), findings };
};

/** Up to 100 for eighty words of unrepeated instructions; less 20 for a placeholder and 5 for a long sentence. */
export const skillContent: Measure = (subject) => {
  const body = bodyOf(subject);
  const lines = body.flatMap((section) => section.lines.filter(isProse));
  const texts = new Set(lines.map((line) => withoutMarkers(line.text, true)));
  const words = wordsOf([...texts].join(" ")).length;
  const findings: Finding[] = [];
  let value = 100 * Math.min(1, words / ENOUGH_WORDS);
  const main = body.findLast((section) => section.lines.some(isProse));
  if (main && words < ENOUGH_WORDS) {
    const message = `The instructions have only ${words} words. Say what to do, in what order, and what to hand back.`;
    findings.push({ line: main.line, message });
  }
  for (const { number, text } of lines) {
    const prose = plainText(text.replace(/`[^`]{0,500}`|"[^"]{0,200}"/g, "x"));
    const blank = /\b(?:TODO|FIXME)(?::|\W{0,3}$)|\bTBD\b|[Ll]orem ipsum/.exec(prose)?.[0];
    const long = prose.split(/[.!?:;|] /).some((sentence) => sentence.split(" ").length > LONG_SENTENCE);
    if (!blank && !long) continue;
    value -= blank ? 20 : 5;
    const message = blank
      ? `"${blank}" is a placeholder. Write the instruction.`
      : `A sentence has more than ${LONG_SENTENCE} words. Split it.`;
    findings.push({ line: number, message, quote: text });
  }
  return { value: Math.max(0, value), findings };
};

/** Half for steps that can be followed, half for an example. */
export const skillUsability: Measure = (subject): Measurement => {
  const body = bodyOf(subject);
  const filled = body.filter((section) => section.lines.some((line) => line.kind === "code" || isProse(line)));
  const lines = filled.flatMap((section) => section.lines);
  const stepHeadings = body.filter((section) => /^(?:step|phase) \d|^\d+[.)]/i.test(section.title)).length;
  const steps = stepHeadings + lines.filter((line) => line.kind === "item").length >= 2;
  const example =
    filled.some((section) => /\b(examples?|sample)\b/i.test(section.title)) ||
    lines.some((line) => line.kind === "code" || (isProse(line) && /\bexample\W{0,2}[:,]/i.test(line.text)));
  const findings: Finding[] = [];
  const last = filled.at(-1);
  const place = (title: RegExp, fallback: string): Pick<Finding, "line" | "section"> => {
    const section = body.find((candidate) => title.test(candidate.title));
    return { line: (section ?? last)?.line ?? 1, section: section?.id ?? fallback };
  };
  if (!steps) {
    const message = "There are no steps to follow. Give the procedure as a numbered list.";
    findings.push({
      ...place(/\b(steps|instructions|workflow|process|usage)\b/i, last?.id ?? newSection("Steps")),
      message,
    });
  }
  if (!example) {
    const message = "There is no example. Show one request and the result that it should give.";
    findings.push({ ...place(/\bexamples?\b/i, newSection("Example")), message });
  }
  return { value: 100 - 50 * findings.length, findings };
};

function isProse(line: Line): boolean {
  return line.kind === "prose" || line.kind === "item" || line.kind === "row";
}
