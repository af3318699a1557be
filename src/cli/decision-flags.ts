import type { Command } from "commander";
import { QuorateError } from "../errors.js";
import type { Decision } from "../ledger/types.js";
import { pairs, repeated, type StoreFlags } from "./flags.js";

export interface DecisionFlags {
  approve?: boolean;
  reject?: boolean | string;
  revise?: string;
  section?: string;
  answer?: Record<string, string>;
  reword?: Record<string, string>;
  undo?: string[];
  choose?: string;
  edit?: string;
  restart?: string;
  continue?: boolean;
  at?: string;
}

const VERDICTS = ["approve", "reject", "revise", "edit", "restart", "continue"] as const;

export function decisionFlags(command: Command): void {
  command
    .optionsGroup("Decision:")
    .option("--approve", "accept the version shown")
    .option("--reject [reason]", "turn it down")
    .option("--revise <text>", "feedback for the writer; must:, should: and could: set a priority")
    .option("--section <id>", "the section that --revise concerns")
    .option("--answer <id=text...>", "answer a question; also unknown, n/a, and for a proposal accept or drop", pairs)
    .option("--reword <id=text...>", "your own words for the whole sentence that takes an --answer", pairs)
    .option("--undo <change>", "take back one change, by its id (repeatable)", repeated)
    .option("--choose <version>", "go on with this candidate, where the panel chose none")
    .option("--edit <path>", "go on from a file or folder that you edited")
    .option("--restart <brief>", "start again from a changed brief")
    .option("--continue", "go on without feedback, or skip the questions")
    .option("--at <pause>", "apply the decision only if the run still stands at this pause");
}

/** Splits the flags into the decision that they spell, if any, and the rest. */
export async function takeDecision<Flags extends DecisionFlags & StoreFlags>(
  runId: string,
  flags: Flags,
): Promise<[Decision | undefined, Omit<Flags, keyof DecisionFlags>]> {
  const {
    approve,
    reject,
    revise,
    section,
    answer,
    reword,
    undo,
    choose,
    edit,
    restart,
    continue: proceed,
    at,
    ...rest
  } = flags;
  const [verdict, second] = VERDICTS.filter((name) => flags[name] !== undefined);
  if (second) refuse(`--${verdict} and --${second} are two decisions. Give one.`);
  if ((answer || undo) && verdict && verdict !== "approve" && verdict !== "revise") {
    refuse(`--${answer ? "answer" : "undo"} goes alone, or with --approve or --revise; not with --${verdict}.`);
  }
  if (choose && verdict && verdict !== "approve" && verdict !== "revise")
    refuse(`--choose goes alone, or with --approve or --revise; not with --${verdict}.`);
  if (reword && !answer) refuse("--reword goes with --answer.");
  if (section !== undefined && revise === undefined) refuse("--section goes with --revise.");
  if (at !== undefined && !verdict && !answer && !undo && !choose)
    refuse("--at goes with a decision, such as --approve.");
  if ((revise ?? restart)?.trim() === "") refuse(`--${verdict} needs some text.`);

  const shared = { at, answers: answer, wording: reword, undo, choose };
  const decide = async (): Promise<Decision | undefined> => {
    if (approve) return { type: "approve", ...shared };
    if (revise) return { ...revision(revise, section), ...shared };
    if (reject !== undefined) return { type: "reject", at, reason: reject === true ? undefined : reject || undefined };
    if (edit !== undefined)
      return { ...(await (await import("./edit-decision.js")).editDecision(edit, runId, flags.store)), at };
    if (restart) return { type: "restart", brief: restart, at };
    if (proceed) return { type: "continue", at };
    return answer || undo || choose ? { type: undo || choose ? "revise" : "answer", ...shared } : undefined;
  };
  return [await decide(), rest];
}

/** Feedback that is only the word "approve" approves, as the pause's prompt promises. */
export function revision(text: string, section?: string): Decision {
  if (/^approve[.!]?$/i.test(text.trim())) return { type: "approve" };
  return { type: "revise", feedback: section ? [{ text, section }] : text };
}

function refuse(message: string): never {
  throw new QuorateError("invalid_decision", message);
}
