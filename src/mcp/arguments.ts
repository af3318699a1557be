// What the tools take. An unknown argument is refused, so that a misspelt one is not dropped.
import { z } from "zod";

const path = (what: string): z.ZodString => z.string().min(1).describe(`${what}, as a path in the served folder`);
const count = (what: string): z.ZodOptional<z.ZodInt> => z.int().positive().optional().describe(what);
const runId = z.string().describe("A run's id, or the start of it");

const material = {
  crew: z.string().default("pid").describe("One of the crews that the server's instructions list"),
  file: path("The document, or a folder for a crew that makes one").optional(),
  text: z.string().optional().describe("The document's text, in place of file"),
  brief: z.string().optional().describe("What the document is for"),
  context: z.array(path("A file or folder")).optional().describe("Sources against which facts are checked"),
  template: path("A document whose headings are the required sections").optional(),
  set: z
    .record(z.string(), z.union([z.string(), z.number()]))
    .optional()
    .describe("The crew's own inputs, by name"),
};

const limits = {
  maxIterations: count("Iterations at most"),
  maxTokens: count("Tokens at most, for the whole run"),
  timeout: z.string().optional().describe("Running time at most, such as 10m"),
};

export const reviewArguments = z.strictObject(material);

export const scoreArguments = reviewArguments.extend({
  judge: z.boolean().optional().describe("Ask the crew's reviewers too. This calls a model"),
});

export const runArguments = reviewArguments.extend({
  ...limits,
  out: path("Where the result goes; the default is NAME.refined.md beside file").optional(),
  words: count("Words at most in the document"),
  pause: z.boolean().optional().describe("True pauses after every iteration; false turns the crew's pauses off"),
  unattended: z.boolean().optional().describe("Stop where a person would be asked"),
});

const decision = z.strictObject({
  type: z.enum(["approve", "revise", "answer", "reject", "edit", "restart", "continue"]),
  at: z.string().describe("The pause that this answers: pending.id"),
  feedback: z.string().optional().describe("For revise, answer or approve: what to change"),
  answers: z.record(z.string(), z.string()).optional().describe("For revise, answer or approve: by question id"),
  undo: z.array(z.string()).optional().describe("For revise, answer or approve: ids of changes to take back"),
  choose: z
    .string()
    .optional()
    .describe("For revise, answer or approve, after a vote with no winner: the candidate's version"),
  reason: z.string().optional().describe("For reject"),
  text: z.string().optional().describe("For edit: the whole edited document"),
  brief: z.string().optional().describe("For restart: the changed brief"),
});

export const resumeArguments = z.strictObject({
  runId,
  decision: decision.optional().describe("Leave it out to go on after a fault, or with a higher limit"),
  context: material.context,
  ...limits,
});

export const reportArguments = z.strictObject({ runId, level: z.enum(["detailed", "summary", "minimal"]).optional() });

export const showArguments = z.strictObject({ runId });

export const runsArguments = z.strictObject({ limit: z.int().positive().default(20) });
