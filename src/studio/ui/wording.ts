import type { ShownStatus } from "../views.js";

export const STATUS: Record<ShownStatus, string> = {
  waiting: "Waiting",
  running: "Running",
  queued: "Queued",
  accepted: "Accepted",
  stopped: "Stopped",
  rejected: "Rejected",
  failed: "Failed",
  interrupted: "Interrupted",
};

/** `marketValidation` and `human_gate` as words. */
export function label(name: string): string {
  const words = name.replace(/([a-z])([A-Z])/g, "$1 $2").replaceAll("_", " ");
  return words.charAt(0).toUpperCase() + words.slice(1).toLowerCase();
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
