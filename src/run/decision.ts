import { z } from "zod";
import { checkText } from "../document/read-document.js";
import { changeOf } from "../editing/decided-text.js";
import { QuorateError } from "../errors.js";
import { editHash } from "../ledger/pauses.js";
import type { Decision, Ledger } from "../ledger/types.js";
import { lineage } from "../ledger/versions.js";

const words = z.string().trim().min(1, "must not be empty").max(100_000);
const at = z.string().optional();
const item = z.strictObject({
  text: words,
  section: z.string().optional(),
  priority: z.enum(["must", "should", "could"]).optional(),
});

const decisionSchema: z.ZodType<Decision> = z.discriminatedUnion("type", [
  z.strictObject({
    type: z.enum(["approve", "revise", "answer"]),
    at,
    feedback: z.union([words, z.array(item)]).optional(),
    answers: z.record(z.string(), words).optional(),
    wording: z.record(z.string(), words).optional(),
    undo: z.array(z.string()).optional(),
    choose: z.string().optional(),
  }),
  z.strictObject({ type: z.literal("reject"), at, reason: z.string().optional() }),
  z.strictObject({
    type: z.literal("edit"),
    at,
    text: z.string(),
    files: z.record(z.string(), z.string()).optional(),
    comments: z.array(z.strictObject({ author: z.string(), text: words, quote: z.string().optional() })).optional(),
  }),
  z.strictObject({ type: z.literal("restart"), at, brief: words }),
  z.strictObject({ type: z.literal("continue"), at }),
]);

/** Returns the decision bound to the open pause, or says why it cannot be taken. It changes nothing. */
export function checkDecision(given: unknown, ledger: Ledger): Decision {
  const parsed = decisionSchema.safeParse(given);
  if (!parsed.success) return refuse(`The decision is malformed:\n${z.prettifyError(parsed.error)}`);
  const decision = parsed.data;
  const { pause } = ledger;
  if (!pause) return refuse("The run has no open decision. Resume it without one.");
  if (decision.at !== undefined && decision.at !== pause.id) {
    refuse(`The decision is for the pause ${decision.at}, but the run is at ${pause.id}. Look at it again first.`);
  }
  if (decision.at === undefined && repeats(decision, ledger)) {
    refuse(
      `This decision was already applied. To make it again, for the pause that is open now, add --at ${pause.id}.`,
    );
  }
  if (!pause.version && ["approve", "edit"].includes(decision.type))
    refuse("There is no draft yet to approve or edit.");
  if (decision.type === "edit") checkText(decision.text, "The edited file");
  if (decision.type === "approve" || decision.type === "revise" || decision.type === "answer") {
    const { feedback = [], answers = {}, wording = {}, undo = [] } = decision;
    const open = ledger.questions.filter((question) => question.answer === undefined).map((question) => question.id);
    const changes = lineage(ledger, pause.version).flatMap((version) => version.changes.map((change) => change.id));
    for (const id of Object.keys(answers).filter((each) => !open.includes(each))) {
      refuse(`There is no open question ${id}. Open: ${open.join(", ") || "none"}.`);
    }
    const answered = ledger.questions.filter(({ answer }) => answer !== undefined).map(({ id }) => id);
    const worded = Object.keys(wording).map((key) => key.replace(/\/\d+$/, ""));
    for (const id of worded.filter((each) => !Object.hasOwn(answers, each) && !answered.includes(each)))
      refuse(`The wording for ${id} needs its answer too.`);
    for (const id of undo.filter((each) => !changes.includes(changeOf(each))))
      refuse(`This version has no change ${id}.`);
    if (decision.choose !== undefined) {
      const offered = openCandidates(ledger);
      if (!offered.includes(decision.choose))
        refuse(`There is no candidate ${decision.choose} to choose. On offer: ${offered.join(", ") || "none"}.`);
      if (decision.choose !== pause.version && undo.length + Object.keys(answers).length > 0)
        refuse(`Answers and undone changes are for ${pause.version}. Choose the other candidate first.`);
    } else if (decision.type === "revise" && feedback.length + undo.length + Object.keys(answers).length === 0)
      refuse("Say what to revise.");
  }
  return { ...decision, at: pause.id };
}

/** The candidates between which the panel has left the choice to a person. */
function openCandidates({ rankings, pause }: Ledger): string[] {
  const last = rankings?.at(-1);
  const versions = last?.winner === null ? last.candidates.map(({ version }) => version) : [];
  return versions.includes(pause?.version ?? "") ? versions : [];
}

function repeats(decision: Decision, { decisions }: Ledger): boolean {
  if (decision.type === "edit") return decisions.at(-1)?.edit === editHash(decision);
  const last = decisions.at(-1)?.decision;
  const gist = ({ at: _, ...rest }: Decision): string => JSON.stringify(rest);
  return last !== undefined && decision.type !== "continue" && gist(last) === gist(decision);
}

function refuse(message: string): never {
  throw new QuorateError("invalid_decision", message);
}
