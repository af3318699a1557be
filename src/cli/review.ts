import { basename } from "node:path";
import { isCancel, multiselect, select, text } from "@clack/prompts";
import { messageOf } from "../errors.js";
import type { Decision } from "../ledger/types.js";
import { describeProposal } from "../report/for-the-author.js";
import { plural } from "../report/plural.js";
import type { OpenQuestion, Pending, RunResult } from "../report/result.js";
import type { StoreOption } from "../run/options.js";
import { revision } from "./decision-flags.js";
import { editDecision, editedOutputs } from "./edit-decision.js";
import { oneLine } from "./layout.js";
import { confirmAnswers } from "./review-answers.js";
import { changedLines, reviewSheet } from "./review-sheet.js";
import { printable, printNote, printProblem } from "./terminal.js";

interface Review extends StoreOption {
  result: RunResult;
  pending: Pending;
  diff: string;
  /** Answers that the person backed out of, which are offered again. */
  typed?: Record<string, string>;
  io: { output: NodeJS.WriteStream; signal: AbortSignal };
}

interface Choice {
  label: string;
  hint?: string;
  /** It can be chosen although the person has edited the draft on disk. */
  harmless?: boolean;
  /** Gives nothing to return to the menu. */
  choose(): Decision | undefined | Promise<Decision | undefined>;
}

/** Shows a paused run and asks what to do. Gives nothing when the person leaves the decision for later. */
export async function review(
  raw: RunResult,
  { store, signal, force }: StoreOption & { signal: AbortSignal; force?: boolean },
): Promise<Decision | undefined> {
  const result = printable(raw);
  const { pending } = result;
  if (!pending) return undefined;
  const diff = await changedLines(result, pending, store);
  const io = { output: process.stderr, signal };
  printNote(`\n${reviewSheet(result, pending, diff)}\n\n`);
  const choices = choicesOf({ result, pending, diff, io, store });
  const options = [
    ...choices.map(({ label, hint }) => ({ label, hint })),
    { label: "Decide later", hint: "the run waits" },
  ];
  while (!signal.aborted) {
    const index = await select({
      ...io,
      message: "What next?",
      options: options.map((each, value) => ({ ...each, value })),
    });
    const choice = isCancel(index) ? undefined : choices[index];
    if (!choice) break;
    const [file] = choice.harmless || force ? [] : await editedOutputs(result.runId, store);
    if (file)
      printNote(
        `\nYou have edited ${basename(printable(file))}. Choose "Use a file that I edited" first, or resume with --force.`,
      );
    const decision = file ? undefined : await choice.choose();
    if (decision) return { ...decision, at: pending.id };
  }
  return undefined;
}

function choicesOf(review: Review): Choice[] {
  const { result, pending, diff } = review;
  const opening = pending.reason === "questions";
  const drafted = pending.version !== null;
  const show = (shown: string) => (): undefined => void printNote(`\n${shown}\n`);
  const choices: (Choice | false)[] = [
    pending.questions.length > 0 && {
      label: `Answer ${plural(pending.questions.length, "question")}`,
      choose: () => answer(review),
    },
    opening && { label: "Skip the questions", hint: "start writing", choose: () => ({ type: "continue" }) },
    { label: "Give feedback", hint: "the writer revises", choose: () => feedback(review) },
    drafted && !opening && { label: "Approve", hint: "accept this version", choose: () => confirm(review, {}) },
    drafted && { label: "Read the whole draft", harmless: true, choose: show(result.text) },
    diff !== "" && { label: "Read the whole diff", harmless: true, choose: show(diff) },
    diff !== "" && pending.changes.length > 0 && { label: "Undo some changes", choose: () => undo(review) },
    !opening && { label: "Go on without feedback", choose: () => ({ type: "continue" }) },
    drafted && { label: "Use a file that I edited", harmless: true, choose: () => edited(review) },
    { label: "Restart with a changed brief", choose: () => restart(review) },
    { label: "Reject", harmless: true, choose: () => reject(review) },
  ];
  return choices.filter((choice) => choice !== false);
}

/** Nothing when the person backs out with Escape. */
async function ask(
  { io }: Review,
  message: string,
  placeholder?: string,
  defaultValue = "",
): Promise<string | undefined> {
  const reply = await text({ ...io, message, placeholder, defaultValue });
  return isCancel(reply) ? undefined : reply.trim();
}

async function feedback(review: Review): Promise<Decision | undefined> {
  const { reason, prompt } = review.pending;
  const said = await ask(review, reason === "review" ? prompt : "What should change?", "must: add …; could: shorten …");
  return said ? revision(said) : undefined;
}

async function answer(review: Review): Promise<Decision | undefined> {
  const hint = ({ kind }: OpenQuestion): string =>
    kind === "proposal" ? "accept, drop, or your own words; Enter skips" : "your answer, unknown or n/a; Enter skips";
  const answers: Record<string, string> = {};
  const { questions } = review.pending;
  for (const [index, question] of questions.entries()) {
    const label = `(${index + 1}/${questions.length}) ${question.kind === "proposal" ? describeProposal(question) : question.text}`;
    const typed = review.typed?.[question.id];
    const said = await ask(review, label, typed ?? hint(question), typed);
    // Escape skips the rest, and keeps what was typed so far.
    if (said === undefined) break;
    if (said) answers[question.id] = said;
  }
  if (Object.keys(answers).length === 0 || review.io.signal.aborted) return undefined;
  const { reason, version } = review.pending;
  return reason === "questions" || !version ? { type: "answer", answers } : confirm(review, answers);
}

async function confirm(review: Review, answers: Record<string, string>): Promise<Decision | undefined> {
  const decision = await confirmAnswers({ ...review, runId: review.result.runId }, answers);
  review.typed = { ...review.typed, ...answers };
  return decision;
}

async function undo({ pending, io }: Review): Promise<Decision | undefined> {
  const options = pending.changes.map(({ id, title, description }) => ({
    value: id,
    label: oneLine(`${title}: ${description}`, 100),
  }));
  const ids = await multiselect({ ...io, message: "Which changes should be taken back?", options, required: false });
  return isCancel(ids) || ids.length === 0 ? undefined : { type: "revise", undo: ids };
}

async function edited(review: Review): Promise<Decision | undefined> {
  const draft = review.result.output ?? undefined;
  const path = await ask(review, "Save your edits, then give the path.", draft, draft);
  return path
    ? editDecision(path, review.result.runId, review.store).catch((error) => void printProblem(messageOf(error)))
    : undefined;
}

async function restart(review: Review): Promise<Decision | undefined> {
  const brief = await ask(review, "What is the new brief?");
  return brief ? { type: "restart", brief } : undefined;
}

async function reject(review: Review): Promise<Decision | undefined> {
  const reason = await ask(review, "Why is it rejected?", "optional; Escape goes back");
  return reason === undefined ? undefined : { type: "reject", reason: reason || undefined };
}
