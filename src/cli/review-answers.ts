import { isCancel, select, text } from "@clack/prompts";
import type { Choices } from "../editing/decided-text.js";
import { type Preview, previewDecision } from "../report/preview.js";
import { readRun } from "../report/stored-run.js";
import type { StoreOption } from "../run/options.js";
import { withStore } from "../store/open-store.js";
import { block, paragraphs } from "./layout.js";
import { printable, printNote, style } from "./terminal.js";

interface Asking extends StoreOption {
  runId: string;
  io: { output: NodeJS.WriteStream; signal: AbortSignal };
}

/**
 * Shows how the answers will read before they are final, and lets the person reword a sentence, approve, or leave the
 * rest to the writer. Gives nothing when they go back.
 */
export async function confirmAnswers(
  { runId, store, io }: Asking,
  answers: Record<string, string>,
): Promise<Choices | undefined> {
  const wording: Record<string, string> = {};
  const hasAnswers = Object.keys(answers).length > 0;
  for (;;) {
    const preview = await withStore(
      store,
      async (open) => previewDecision(await readRun(open, runId), { type: "approve", answers, wording }),
      { create: false },
    );
    const { placements } = preview;
    if (placements.length + preview.settles.length === 0 && !hasAnswers) return { type: "approve" };
    printNote(`\n${previewSheet(printable(preview))}\n`);
    const options = [
      ...(hasAnswers ? [{ value: "answer" as const, label: "Have the writer work them in" }] : []),
      { value: "approve" as const, label: "Approve it like this", hint: "no model is called" },
      ...(placements.length > 0 ? [{ value: "reword" as const, label: "Reword a sentence" }] : []),
    ];
    const type = await select({ ...io, message: "What next?", options });
    if (isCancel(type)) return undefined;
    if (type !== "reword") return { type, answers, wording };
    const sentences = placements.map(({ ids, text }, value) => ({
      value,
      label: printable(text).replace(/\s+/g, " ").slice(0, 100) || `${ids[0]}, taken out`,
    }));
    const index = placements.length > 1 ? await select({ ...io, message: "Which one?", options: sentences }) : 0;
    const chosen = isCancel(index) ? undefined : placements[index];
    if (!chosen) continue;
    const words = await text({ ...io, message: "Your wording", initialValue: printable(chosen.text) });
    if (!isCancel(words) && words.trim()) wording[chosen.key] = words.trim();
  }
}

function previewSheet({ placements, settles }: Preview): string {
  const lines = placements.map(
    ({ ids, text, check }) =>
      `${style.cyan(ids.join(", "))} ${text || style.dim("(taken out)")} ${style.yellow(check ?? "")}`,
  );
  const left = (kind: string): string[] => settles.filter((each) => each.kind === kind).map(({ text }) => text);
  return paragraphs(
    block("Approving accepts these proposals", left("proposal")),
    block("Approving takes out these questions", left("question")),
    block("It will read", lines),
  );
}
