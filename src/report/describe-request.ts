import type { AuthorRequest } from "./result.js";

export function describeRequest({ text, outcome, reason }: AuthorRequest): string {
  const label = { done: "Done", declined: "Declined", not_met: "Not met" }[outcome];
  return `${label}: “${text}” ${reason}`.trim();
}
