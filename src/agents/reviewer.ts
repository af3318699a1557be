import { z } from "zod";
import { findSection } from "../document/sections.js";
import { newSection } from "../document/target.js";
import { verifyAnswer } from "../evaluation/checklist.js";
import type { Answer, Ballot } from "../ledger/types.js";
import { feedbackList, fullMaterial, originalMaterial, quoted } from "./material.js";
import { oneOf, schemaFor } from "./reply-schema.js";
import type { Review } from "./review.js";
import { smallBallot } from "./small/reviewer.js";
import { type Speaker, speak, taskPrompt } from "./speaker.js";

const PRIORITIES = ["must", "should", "could"] as const;
const SCORE = { yes: 1, partly: 0.5, no: 0 };

// The ids of sections and feedback change as a run goes on, and a schema that listed them would defeat a prompt cache.
// The return type is the schema's own, which says more than an annotation could.
function ballotSchema(items: string[], metrics: string[]) {
  const section = z.string().nullable();
  return z.object({
    answers: z.array(z.object({ item: oneOf(items), quote: z.string(), answer: z.enum(["yes", "no"]) })),
    rulings: z.array(z.object({ feedback: z.string(), addressed: z.enum(["yes", "partly", "no"]), section })),
    feedback: z.array(
      z.object({
        section,
        newSection: z.string().nullable(),
        quote: z.string().nullable(),
        text: z.string(),
        priority: z.enum(PRIORITIES),
        metric: oneOf(metrics).nullish(),
        remove: z.boolean(),
        needsAnswer: z.boolean(),
      }),
    ),
    objections: z.array(z.string()),
    reason: z.string(),
    vote: z.enum(["complete", "continue", "needs_author"]),
  });
}

export async function castBallot(speaker: Speaker, review: Review): Promise<Ballot> {
  const { subject, items, feedback, objections, checked = false, raised = [], briefing = [], found = [] } = review;
  const asked = items.filter((item) => item.reviewers.includes(speaker.name));
  if (speaker.small) return smallBallot(speaker, { ...review, items: asked });

  const idsOf = (list: readonly { id: string }[]): string[] => list.map((each) => each.id);
  const reply = await speak(speaker, {
    task: "review",
    material: [
      ...fullMaterial(subject),
      checked ? "" : originalMaterial(subject),
      ...briefing,
      raised.length > 0 ? quoted("raised", feedbackList(raised)) : "",
      quoted("feedback", feedbackList(feedback) || "(none)"),
      ...found,
    ],
    instruction: taskPrompt("review", { items: asked, objections, checked }),
    reply: {
      kind: "json",
      schema: schemaFor(ballotSchema, idsOf(items), [...new Set(items.map((item) => item.metric))]),
    },
    outputTokens: 900 + 70 * asked.length + 30 * feedback.length,
  });
  const sectionId = (name: string | null): string | undefined =>
    name ? findSection(subject.sections, name)?.id : undefined;
  const answers = asked.map((item): Answer => {
    const given = reply.answers.find((answer) => answer.item === item.id);
    if (!given) return { item: item.id, yes: false, quote: "" };
    return verifyAnswer(item, given.answer === "yes", given.quote, subject, checked);
  });
  return {
    reviewer: speaker.name,
    vote: reply.vote === "complete" ? "complete" : "continue",
    needsAuthor: reply.vote === "needs_author" || undefined,
    reason: reply.reason,
    answers,
    rulings: reply.rulings
      .filter((each) => feedback.some(({ id }) => id === each.feedback))
      .map((each) => ({
        feedback: each.feedback,
        score: SCORE[each.addressed],
        section: sectionId(each.section),
      })),
    feedback: reply.feedback
      .filter((each) => each.text.trim())
      .sort((a, b) => PRIORITIES.indexOf(a.priority) - PRIORITIES.indexOf(b.priority))
      .slice(0, 5)
      .map(({ section, newSection: title, quote, text, priority, metric, remove, needsAnswer }) => ({
        section: sectionId(section) ?? (title ? newSection(title) : null),
        text,
        priority,
        metric: metric ?? undefined,
        quote: quote || undefined,
        remove: remove && quote ? [quote] : undefined,
        needsAnswer,
      })),
    objections: reply.objections.filter(Boolean).slice(0, objections),
  };
}

export function abstention(reviewer: string, reason: string): Ballot {
  return { reviewer, vote: "abstain", reason, answers: [], feedback: [], rulings: [], objections: [] };
}
