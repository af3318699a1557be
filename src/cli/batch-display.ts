import { createLogUpdate } from "log-update";
import { addUsage, NO_USAGE } from "../models/usage.js";
import { type BatchItem, isUnderWay } from "../queue/batch-item.js";
import { plural } from "../report/plural.js";
import { figure } from "../report/score-rows.js";
import type { RunEvent } from "../run/events.js";
import { block, duration, oneLine, paragraphs, table, usageLine } from "./layout.js";
import { commandLine } from "./next-commands.js";
import { statusMark } from "./summary.js";
import { isLive, printable, printNote, style } from "./terminal.js";

const BAR = 24;

export interface BatchProgress {
  onProgress(items: readonly BatchItem[], changed?: BatchItem): void;
  onEvent(event: RunEvent): void;
  clear(): void;
}

/** A line on standard error for each run that ends and, on a terminal, a bar under them. */
export function batchProgress(queued: boolean): BatchProgress {
  const draw = createLogUpdate(process.stderr, { showCursor: true });
  const started = Date.now();
  const noticed = new Set<string>();
  let all: readonly BatchItem[] = [];
  const done = (): number => all.filter(isDone).length;
  const render = (): void => {
    const filled = Math.floor((done() / Math.max(all.length, 1)) * BAR);
    const bar = style.cyan("█".repeat(filled)) + style.dim("░".repeat(BAR - filled));
    const counts = tally(all.filter((item) => item.status !== "skipped"));
    draw(`${bar} ${done()}/${all.length}  ${counts}  ${style.dim(duration(Date.now() - started))}`);
  };
  const timer = isLive ? setInterval(render, 200).unref() : undefined;
  const note = (text: string): void => {
    if (isLive) draw.clear();
    printNote(text);
  };
  return {
    onProgress(items, changed) {
      all = items;
      if (!changed) note(`${plural(items.length, "input")}${queued ? ", for `quorate worker` to take up" : ""}.`);
      else if (isDone(changed)) note(`[${done()}/${all.length}] ${mark(changed)} ${printable(changed.input)}`);
    },
    onEvent(event) {
      if (event.type !== "model:notice" || noticed.has(event.message)) return;
      noticed.add(event.message);
      note(printable(event.message));
    },
    clear() {
      clearInterval(timer);
      if (isLive) draw.clear();
    },
  };
}

export function batchSummary(raw: readonly BatchItem[], store?: string): string {
  const items = printable(raw);
  const rows = items.map((item) => [
    oneLine(item.input),
    item.runId ?? "",
    mark(item),
    item.exitReason ?? "",
    figure(item.scores.overall),
    item.output ?? "",
  ]);
  const troubled = items.filter((item) => item.status === "refused" || item.status === "failed");
  const waiting = items.find((item) => item.status === "waiting");
  const unfinished = items.some((item) => !isDone(item) || item.status === "failed" || item.status === "waiting");
  const next = [
    ...(waiting ? [`${style.cyan(commandLine(`show ${waiting.runId}`, store))}  # what a waiting run asks`] : []),
    ...(unfinished ? ["Run the same batch again to continue it, and to write what has ended since."] : []),
  ];
  return paragraphs(
    table(["input", "run", "status", "exit", "overall", "output"], rows),
    `${tally(items)}; ${usageLine(items.map((item) => item.usage).reduce(addUsage, NO_USAGE))}`,
    block(
      "Problems",
      troubled.map((item) => `${item.input}: ${item.message}`),
    ),
    block("Warnings", [
      ...new Set(
        items.flatMap((item) => [...item.warnings, ...(item.exitReason === "no_model" ? [item.message] : [])]),
      ),
    ]),
    block("Next", next),
  );
}

function isDone(item: BatchItem): boolean {
  return !isUnderWay(item) && item.status !== "skipped";
}

function mark({ status }: Pick<BatchItem, "status">): string {
  return status === "refused" ? style.red(status) : status === "skipped" ? style.dim(status) : statusMark(status);
}

function tally(items: readonly BatchItem[]): string {
  const counts = new Map<BatchItem["status"], number>();
  for (const { status } of items) counts.set(status, (counts.get(status) ?? 0) + 1);
  return [...counts].map(([status, count]) => `${count} ${mark({ status })}`).join(", ");
}
