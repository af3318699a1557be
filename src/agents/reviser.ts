import { z } from "zod";
import type { Subject } from "../crew/crew.js";
import type { Stage } from "../crew/schema.js";
import { countWords } from "../document/plain-text.js";
import type { Block } from "../editing/revision/blocks.js";
import { MOST_PROPOSALS, MOST_QUESTIONS } from "../ledger/questions.js";
import type { Fault, Feedback } from "../ledger/types.js";
import { estimateTokens } from "../models/budget.js";
import { blockList, feedbackList, quoted, sourceMaterial } from "./material.js";
import type { Outline } from "./record-kind.js";
import type { Speaker } from "./speaker.js";
import { speak, taskPrompt } from "./speaker.js";

const account = { change: z.string(), reason: z.string(), feedback: z.array(z.string()) };
const part = z.union([
  z.object({ keep: z.string() }),
  z.object({ move: z.string(), ...account }),
  z.object({ text: z.string(), replaces: z.string(), ...account }),
  z.object({
    edit: z.string(),
    swaps: z.array(z.object({ find: z.string().min(1), replace: z.string() })),
    ...account,
  }),
  z.object({ cut: z.string(), ...account }),
  z.object({ file: z.string() }),
]);
const revision = z.object({
  parts: z.array(part).min(1),
  sums: z.array(z.object({ formula: z.string(), result: z.string() })),
  removals: z.array(z.object({ quote: z.string(), feedback: z.string() })),
  declined: z.array(z.object({ feedback: z.string(), reason: z.string() })),
  questions: z.array(z.object({ text: z.string(), ids: z.array(z.string()) })),
  serves: z.array(z.object({ required: z.string(), heading: z.string() })),
});

export type Part = z.infer<typeof part>;
export type Revision = z.infer<typeof revision>;

export interface RevisionRequest {
  stage: Stage;
  subject: Subject;
  blocks: readonly Block[];
  briefing: readonly string[];
  feedback: readonly Feedback[];
  goal: string;
  /** The most words that the result may have. */
  limit?: number;
  /** For a first draft, from an earlier stage's record. */
  outline?: Outline;
  /** What the gate found in the draft that `blocks` hold. */
  faults: readonly Fault[];
  /** Says why a reply cannot be applied, so that the model is asked to correct it. */
  complain(parts: readonly Part[]): string | undefined;
}

/** A provider's cap on a reply is seldom much higher. */
const MOST_OUTPUT_TOKENS = 16_000;

/** One call that revises the whole document or folder, as kept blocks and new text. */
export function revise(speaker: Speaker, request: RevisionRequest): Promise<Revision> {
  const { stage, subject, blocks, briefing, feedback, faults, limit, outline } = request;
  const folder = stage.artifact === "folder";
  const listing = blockList(blocks, ({ id, locked }) => (locked ? `${id} (locked)` : id), folder);
  const schema = revision.superRefine(({ parts }, context) => {
    const message = request.complain(parts);
    if (message) context.addIssue({ code: "custom", path: ["parts"], message });
  });
  const view = {
    folder,
    main: stage.main,
    first: blocks.length === 0,
    goal: request.goal,
    words: countWords(subject.text),
    limit,
    aim: limit && Math.round(limit * 0.95),
    strict: stage.invented === "refuse",
    fromBrief: subject.original === undefined,
    required: subject.required.map(({ key, title }) => ({ key, title })),
    fields: Object.entries(stage.frontMatter).map(([name, description]) => ({ name, description })),
    outline:
      outline &&
      JSON.stringify(outline, [
        "title",
        "frontMatter",
        ...Object.keys(outline.frontMatter ?? {}),
        "outline",
        "heading",
        "notes",
        "words",
      ]),
    sourced: subject.sources.some(({ kind }) => kind === "context"),
    faults: faults.map(describeFault),
    mostQuestions: MOST_QUESTIONS,
    mostProposals: MOST_PROPOSALS,
  };
  return speak(speaker, {
    task: "revise",
    material: [
      ...sourceMaterial(
        subject.sources,
        blocks.length > 0 ? [feedbackList(feedback), ...briefing, subject.text].join("\n") : "",
      ),
      quoted("document", listing),
      ...briefing,
      quoted("feedback", feedbackList(feedback) || "(none)"),
    ],
    instruction: [faults.length > 0 ? "revise-again" : "revise", "revise-rules"]
      .map((name) => taskPrompt(name, view))
      .join("\n\n"),
    reply: { kind: "json", schema },
    outputTokens: Math.min(MOST_OUTPUT_TOKENS, 6000 + estimateTokens(listing)),
  });
}

export function describeFault({ message, was, now }: Fault): string {
  return [message, was && `It was: “${was}”`, now && `The draft has: “${now}”`].filter(Boolean).join(" ");
}
