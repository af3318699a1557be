import type { Measure, Subject } from "../../crew/crew.js";
import { fieldFaults } from "./skill-front-matter.js";
import { bodyOf, structureFaults } from "./skill-structure.js";

const ADVISED = { lines: 500, tokens: 5000 };

/** The main file's size as a percentage of the advised budget: its lines or its tokens, whichever is higher. */
export const skillBudget: Measure = (subject, options) => {
  if (structureFaults(subject).length + fieldFaults(subject).length > 0) return { value: null };
  const limits = { lines: Number(options.lines ?? ADVISED.lines), tokens: Number(options.tokens ?? ADVISED.tokens) };
  const { lines, tokens, share } = sizeOf(subject, limits);
  const value = Math.ceil(100 * share);
  if (value <= 100) return { value };
  const largest = bodyOf(subject).reduce((a, b) => (b.body.length > a.body.length ? b : a));
  const message = `${subject.artifact.main} has ${lines} lines and about ${tokens} tokens; ${limits.lines} and ${limits.tokens} are advised at most. Its longest section is "${largest.title}": tighten it, or move its detail to a file under references/.`;
  return { value, findings: [{ line: largest.line, message }] };
};

/** 100 within the advised budget, falling to 0 at twice that. */
export const skillConcision: Measure = (subject) => {
  if (structureFaults(subject).length > 0) return { value: 0 };
  return { value: 100 * Math.max(0, Math.min(1, 2 - sizeOf(subject, ADVISED).share)) };
};

/** Tokens are estimated as four bytes each. */
function sizeOf(subject: Subject, limits: typeof ADVISED): typeof ADVISED & { share: number } {
  const body = bodyOf(subject);
  const last = body.at(-1);
  const lines = last?.lines.at(-1)?.number ?? last?.line ?? 0;
  let bytes = 0;
  for (const section of body) {
    bytes += Buffer.byteLength(section.title) + section.level + 2;
    for (const line of section.lines) bytes += Buffer.byteLength(line.text) + 1;
  }
  const tokens = Math.ceil(bytes / 4);
  return { lines, tokens, share: Math.max(lines / limits.lines, tokens / limits.tokens) };
}
