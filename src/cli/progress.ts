import { createLogUpdate } from "log-update";
import { nameOf, parseTarget } from "../document/target.js";
import { redact } from "../models/redact.js";
import type { ModelNotice, Usage } from "../models/types.js";
import { figure } from "../report/score-rows.js";
import type { RunEvent } from "../run/events.js";
import { duration, oneLine, usageLine } from "./layout.js";
import { progressLines, voteMark } from "./progress-lines.js";
import { isLive, printable, printNote, style } from "./terminal.js";

export interface Progress {
  onEvent(event: RunEvent): void;
  /** Takes the live display off the screen, until the next event. */
  clear(): void;
}

interface Activity {
  heading: string;
  node: string;
  /** One entry for each call in flight. */
  calls: { agent: string; section?: string }[];
  votes: string[];
  overall?: number | null;
  usage?: Usage;
  download?: ModelNotice;
}

const FRAMES = "⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏";
const FRAME_MS = 120;
const BAR = 24;

/** Plain lines on standard error and, on a terminal, a status under them that is redrawn in place. */
export function createProgress(signal: AbortSignal, staged = false): Progress {
  const activity: Activity = { heading: "starting", node: "", calls: [], votes: [] };
  const draw = createLogUpdate(process.stderr, { showCursor: true });
  let timer: NodeJS.Timeout | undefined;
  let [spent, since, tenth] = [0, 0, -1];
  let firstStage: string | undefined;
  const announced = new Set<string>();

  const render = (): void => draw(status(activity, spent + Date.now() - since));
  const clear = (): void => {
    if (!timer) return;
    clearInterval(timer);
    timer = undefined;
    spent += Date.now() - since;
    draw.clear();
  };
  signal.addEventListener("abort", clear, { once: true });

  function onEvent(raw: RunEvent): void {
    const event = printable(raw);
    if ("stage" in event) firstStage ??= event.stage;
    track(activity, event);
    let lines = progressLines(event, staged || ("stage" in event && event.stage !== firstStage));
    if (!isLive && event.type === "model:notice" && event.progress) {
      const reached = Math.floor(share(event) * 10);
      if (reached !== tenth) lines = `${event.message} ${reached * 10}%`;
      tenth = reached;
    }
    if (event.type === "run:start" || event.type === "model:ready") {
      // The run starts again after each prompt, and need not say so again.
      const key = "model" in event ? event.model : event.runId;
      if (announced.has(key)) lines = "";
      announced.add(key);
    }
    if (lines && timer) draw.clear();
    printNote(lines && redact(lines));
    if (!isLive || signal.aborted) return;
    if (!timer) since = Date.now();
    timer ??= setInterval(render, FRAME_MS).unref();
    render();
  }

  return { onEvent, clear };
}

function track(activity: Activity, event: RunEvent): void {
  activity.download = event.type === "model:notice" && event.progress ? event : undefined;
  if (event.type === "iteration:start") {
    Object.assign(activity, { heading: `iteration ${event.iteration} of ${event.cap}`, votes: [] });
  } else if (event.type === "node:start") {
    activity.node = event.node;
    if (activity.heading === "starting")
      activity.heading = event.iteration > 0 ? `iteration ${event.iteration}` : "reading the input";
  } else if (event.type === "ballot") activity.votes.push(`${event.reviewer} ${voteMark(event.vote)}`);
  else if (event.type === "vote" || event.type === "findings") activity.overall = event.scores.overall;
  else if (event.type === "model:call") {
    const index = activity.calls.findIndex(({ agent, section }) => agent === event.agent && section === event.section);
    activity.usage = event.usage;
    if (event.phase === "start") activity.calls.push(event);
    else if (index >= 0) activity.calls.splice(index, 1);
  }
}

function status({ heading, node, calls, votes, overall, usage, download }: Activity, elapsedMs: number): string {
  const spinner = style.cyan(FRAMES.charAt(Math.floor(elapsedMs / FRAME_MS) % FRAMES.length));
  if (download) {
    const filled = Math.round(share(download) * BAR);
    const bar = style.cyan("█".repeat(filled)) + style.dim("░".repeat(BAR - filled));
    return `${spinner} ${download.message}\n  ${bar} ${Math.floor(share(download) * 100)}%  ${duration(elapsedMs)}`;
  }
  const agents = [...new Set(calls.map((call) => call.agent))].join(", ") || node;
  const [section, ...others] = calls.flatMap((call) => (call.section ? nameOf(parseTarget(call.section)) : []));
  const who = `${agents}${section ? ` on ${oneLine(section, 30)}` : ""}${others.length > 0 ? ` and ${others.length} more` : ""}`;
  const join = (...parts: (string | false | undefined)[]): string => parts.filter(Boolean).join(style.dim(" · "));
  const score = typeof overall === "number" && `overall ${figure(overall)}`;
  const spend = style.dim([usage && usageLine(usage), duration(elapsedMs)].filter(Boolean).join(", "));
  return `${spinner} ${join(style.bold(heading), who)}\n  ${join(score, ...votes, spend)}`;
}

function share({ progress }: ModelNotice): number {
  return progress?.total ? Math.min(progress.done / progress.total, 1) : 0;
}
