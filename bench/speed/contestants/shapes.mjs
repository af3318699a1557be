// What the JavaScript peers share: the replies' schemas, and the document's place in a prompt.
import { z } from "zod";

const text = z.string();

export const Analysis = z.object({
  mapping: z.array(z.object({ required: text, sections: z.array(text) })),
  evidence: z.array(z.object({ for: text, quote: text })),
  gaps: z.array(z.object({ for: text, text })),
  questions: z.array(z.object({ for: text.nullable(), text })),
});

export const Draft = z.object({
  text,
  description: text,
  rationale: text,
  addresses: z.array(text),
  declined: z.array(z.object({ feedback: text, reason: text })),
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

export function promptOf(sections, instruction) {
  return `<document>\n${sections.map(({ id, text }) => `@@ ${id}\n${text}`).join("\n\n")}\n</document>${instruction}`;
}

export function sectionsToRevise(ballots) {
  return ballots.flatMap((ballot) => ballot.feedback.map((item) => item.section));
}

/** `drafts` holds new bodies by section id. */
export function revised(sections, drafts) {
  return sections.map(({ id, text }) => ({
    id,
    text: id in drafts ? `${text.split("\n")[0]}\n\n${drafts[id]}` : text,
  }));
}
