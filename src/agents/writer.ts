import { z } from "zod";
import { formatTarget } from "../document/target.js";
import type { Assignment, Draft, WritingContext } from "./assignment.js";
import { feedbackList, fullMaterial } from "./material.js";
import { idOf, schemaFor } from "./reply-schema.js";
import { smallDraft } from "./small/writer.js";
import { type Speaker, speak, taskPrompt } from "./speaker.js";

function draftSchema(feedback: string[]): z.ZodType<Draft> {
  return z.object({
    text: z.string(),
    description: z.string(),
    rationale: z.string(),
    addresses: z.array(idOf(feedback)),
    declined: z.array(z.object({ feedback: idOf(feedback), reason: z.string() })),
  });
}

export function writeSection(speaker: Speaker, assignment: Assignment, context: WritingContext): Promise<Draft> {
  if (speaker.small) return smallDraft(speaker, assignment, context);
  const { target, title, level, current, feedback, requirement, notes, words, refusal } = assignment;
  const evidence = context.evidence.filter((each) => each.for === requirement?.key);
  const ids = feedback.map((item) => item.id);
  return speak(speaker, {
    task: "write",
    section: formatTarget(target),
    material: [...fullMaterial(context.subject), ...context.briefing],
    instruction: taskPrompt("write", {
      title,
      current,
      words,
      refusal,
      exists: current !== "",
      heading: level > 0,
      goal: context.goal,
      notes: notes || requirement?.questions.join(" "),
      feedback: feedbackList(feedback),
      evidence: evidence.map(({ quote, source }) => `- “${quote}” (${source})`).join("\n"),
    }),
    reply: { kind: "json", schema: schemaFor(draftSchema, ids) },
    outputTokens: 900 + Math.ceil(current.length / 2) + 2 * (words ?? 0),
  });
}
