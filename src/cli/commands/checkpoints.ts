import type { Command } from "commander";
import type { CallRecord } from "../../models/types.js";
import type { Checkpoint, CheckpointDetail } from "../../report/checkpoints.js";
import { figure } from "../../report/score-rows.js";
import { type StoreFlags, storeFlags, withFlags } from "../flags.js";
import { block, colourDiff, localTime, paragraphs, scoreLine, table, usageLine } from "../layout.js";
import { print, printable, printJson, printNote, style } from "../terminal.js";

export function checkpointsCommand(program: Command): void {
  withFlags(program.command("checkpoints"), storeFlags)
    .description("list a run's steps, or show one with its prompts and replies")
    .argument("<run>", "a run's id, or the start of it")
    .argument("[checkpoint]", "a step number, an id, or the start of an id")
    .action(async (id: string, ref: string | undefined, flags: StoreFlags) => {
      const { getCheckpoint, listCheckpoints } = await import("../../report/inspect.js");
      const found = ref === undefined ? await listCheckpoints(id, flags) : await getCheckpoint(id, ref, flags);
      if (flags.json) printJson(found);
      else if (!Array.isArray(found)) print(detail(printable(found)));
      else if (found.length > 0) print(list(printable(found)));
      else printNote("This run has kept no checkpoints.");
    });
}

function list(checkpoints: Checkpoint[]): string {
  const staged = new Set(checkpoints.map(({ stage }) => stage)).size > 1;
  const rows = checkpoints.map(({ step, node, stage, iteration, gate, scores, next }) => [
    String(step),
    node ?? "(start)",
    `${staged ? `${stage} ` : ""}${iteration}`,
    gate ?? "-",
    figure(scores.overall),
    next.join(", ") || "(end)",
  ]);
  return table(["step", "node", "iteration", "gate", "score", "next"], rows);
}

function detail(checkpoint: CheckpointDetail): string {
  const { id, step, node, stage, iteration, gate, next, state, changed, text } = checkpoint;
  const open = state.feedback.filter((item) => item.status === "open");
  return paragraphs(
    block(`Step ${step}, after ${node ?? "the start"}`, [
      `checkpoint ${id}, ${localTime(checkpoint.at)}`,
      `stage ${stage}, iteration ${iteration}, attempt ${state.attempt}, version ${checkpoint.version ?? "none"}`,
      `gate ${gate ?? "not run"}; next: ${next.join(", ") || "the end"}`,
      scoreLine(checkpoint.scores) || "no scores",
    ]),
    block(
      "Open feedback",
      open.map(({ id, priority, from, text }) => `${id} (${priority}, ${from}) ${text}`),
    ),
    `${style.bold("Changed since the step before")}\n  state: ${changed.state.join(", ") || "nothing"}`,
    colourDiff(changed.diff.trimEnd()),
    text && `${style.bold("Text")}\n${text.trimEnd()}`,
    ...checkpoint.calls.map(call),
  );
}

function call({ agent, task, section, model, prompt, reply, error, usage, ms }: CallRecord): string {
  const [system = "", ...user] = prompt;
  return [
    style.bold(
      `Call: ${agent}, ${task}${section ? `, ${section}` : ""} (${model}, ${usageLine(usage)}, ${Math.round(ms)} ms)`,
    ),
    style.cyan("--- system"),
    system,
    style.cyan("--- user"),
    user.join("\n\n"),
    style.cyan(error ? `--- reply, not used (${error})` : "--- reply"),
    reply,
  ].join("\n");
}
