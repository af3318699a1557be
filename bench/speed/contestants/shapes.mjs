// What the JavaScript peers share: the replies' schemas, and the document's place in a prompt.
import { z } from "zod";

const text = z.string();

export const Analysis = z.object({
  mapping: z.array(z.object({ required: text, sections: z.array(text) })),
  evidence: z.array(z.object({ for: text, quote: text })),
  gaps: z.array(z.object({ for: text, text })),
  questions: z.array(z.object({ for: text.nullable(), text })),
});

export const Revision = z.object({
  parts: z.array(
    z.union([
      z.object({ keep: text }),
      z.object({ text, replaces: text, change: text, reason: text, feedback: z.array(text) }),
    ]),
  ),
  sums: z.array(z.object({ formula: text, result: text })),
  removals: z.array(z.object({ quote: text, feedback: text })),
  declined: z.array(z.object({ feedback: text, reason: text })),
  questions: z.array(z.object({ text, ids: z.array(text) })),
  serves: z.array(z.object({ required: text, heading: text })),
});

export const FactCheck = z.object({
  faults: z.array(z.object({ was: text.nullable(), now: text.nullable(), why: text, kind: text })),
  removals: z.array(z.object({ number: z.number(), covered: z.boolean() })),
});

export const Ballot = z.object({
  answers: z.array(z.object({ item: text, quote: text, answer: z.enum(["yes", "no"]) })),
  rulings: z.array(z.object({ feedback: text, addressed: z.enum(["yes", "partly", "no"]), section: text.nullable() })),
  feedback: z.array(
    z.object({
      section: text.nullable(),
      newSection: text.nullable(),
      quote: text.nullable(),
      text,
      priority: z.enum(["must", "should", "could"]),
      remove: z.boolean(),
      needsAnswer: z.boolean(),
    }),
  ),
  objections: z.array(text),
  reason: text,
  vote: z.enum(["complete", "continue"]),
});

export const REVIEWERS = ["analyst", "critic", "editor"];

export function blocksOf(sections) {
  return sections.flatMap(({ text }) => text.split("\n\n"));
}

export function promptOf(blocks, instruction) {
  return `<document>\n${blocks.map((text, index) => `@@ b${index + 1}\n${text}`).join("\n\n")}\n</document>${instruction}`;
}

export function revised(blocks, { parts }) {
  return parts.flatMap(({ keep, text }) => {
    const [first, last] = keep?.match(/\d+/g) ?? [];
    return keep ? blocks.slice(first - 1, last) : text;
  });
}
