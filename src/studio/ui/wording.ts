import type { ShownStatus } from "../views.js";

/** A run that a person cancelled is stored as failed. */
export type Standing = ShownStatus | "cancelled";

export function standingOf({ status, exitReason }: { status: ShownStatus; exitReason: string | null }): Standing {
  return status === "failed" && exitReason === "cancelled" ? "cancelled" : status;
}

export const STATUS: Record<Standing, string> = {
  cancelled: "Cancelled",
  waiting: "Waiting",
  running: "Running",
  queued: "Queued",
  accepted: "Accepted",
  stopped: "Stopped",
  rejected: "Rejected",
  failed: "Failed",
  interrupted: "Interrupted",
};

const NAMES = new Map([
  ["human_gate", "Your decision"],
  ["user", "You"],
]);
/** Abbreviations, wherever they stand in a name. */
const TERMS = new Map([
  ["serp", "search results"],
  ["eeat", "experience, expertise and trust"],
]);

/** The engine's messages are also the terminal's. Here they lose its flags, commands and names; quotes stay. */
export function plain(message: string): string {
  if (message.startsWith("No agent ran.")) return "No model is set up. Start the studio with one, and then resume.";
  const sentences = message.split(/(?<=[.!?]) (?=[A-Z])/);
  const kept = sentences.filter((each) => !/(^|\s)--[a-z]|`quorate |type .approve/i.test(each.replace(/“[^”]*”/g, "")));
  const input = /--set (\w+)=/.exec(message)?.[1];
  if (input) kept.push(`Give it under “${label(input)}”.`);
  return (kept.length > 0 ? kept.join(" ") : message).replace(
    /“[^”]*”|\b(?:[a-z]{2,}(?:[A-Z][a-z]+)+|eeat)\b(?= is | must | cannot |=)| \(gap [\d.]+\)|\bv(\d+)(?= is worse| to v\d|\.$)/g,
    (found, version?: string) => {
      if (found.startsWith("“")) return found;
      return version ? `version ${version}` : found.startsWith(" ") ? "" : label(found).toLowerCase();
    },
  );
}

/** `marketValidation` and `analyst_review` as words. */
export function label(name: string): string {
  const known = NAMES.get(/^q\d+$/.test(name) ? "user" : name);
  if (known) return known;
  const words = name
    .replace(/([a-z])([A-Z])/g, "$1 $2")
    .replaceAll("_", " ")
    .toLowerCase()
    .replace(/[a-z]+/g, (word) => TERMS.get(word) ?? word);
  return words.charAt(0).toUpperCase() + words.slice(1);
}

export function count(number: number, noun: string): string {
  return `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;
}

export function score(value: number | null | undefined): string {
  return typeof value === "number" ? String(Math.round(value * 100) / 100) : "–";
}

export function duration(ms: number): string {
  const seconds = Math.round(ms / 1000);
  if (ms < 9950) return `${(ms / 1000).toFixed(1)} s`;
  return seconds < 60 ? `${seconds} s` : `${Math.floor(seconds / 60)} min ${seconds % 60} s`;
}

export function moment(time: string): string {
  return new Date(time).toLocaleString("en-GB", { day: "numeric", month: "short", hour: "2-digit", minute: "2-digit" });
}
