import type { Priority } from "../crew/crew.js";
import { comparable, similarity } from "../document/plain-text.js";
import type { LocatedFinding } from "../evaluation/assess.js";
import type { Ballot, Feedback, Ledger, Version } from "./types.js";
import { lineage } from "./versions.js";

export type NewFeedback = Omit<Feedback, "id" | "stage" | "status" | "raisedIn" | "triedIn">;

const RANK: Record<Priority, number> = { must: 0, should: 1, could: 2 };
/** More than this from one measure would drown the rest; the others follow as these are fixed. */
const PER_MEASURE = 12;

/** The stage's open items, most important first: by priority, then a person's before any other. */
export function openFeedback(ledger: Ledger): Feedback[] {
  const order = (item: Feedback): number => RANK[item.priority] * 2 + (item.source === "user" ? 0 : 1);
  return ledger.feedback
    .filter((item) => item.stage === ledger.stage && item.status === "open")
    .sort((a, b) => order(a) - order(b));
}

/** Adds an item, or merges it into the one that it repeats. */
export function raise(ledger: Ledger, item: NewFeedback): Feedback {
  const twin = ledger.feedback.find((old) => old.stage === ledger.stage && repeats(old, item));
  if (twin) {
    const raised = item.source !== "agent" || RANK[item.priority] < RANK[twin.priority];
    if (raised) twin.priority = item.priority;
    twin.text = item.text;
    twin.quote = item.quote;
    twin.wording = item.wording;
    twin.remove = item.remove;
    twin.metric = item.metric;
    const overrules = item.source === "user" || !mayDecline(twin);
    if (overrules) twin.declinedBecause = undefined;
    // A `must` that its reviewer holds to is open again. It keeps the reason, so it is for a person and not the writer.
    const isHeld = twin.status === "declined" && item.source === "agent" && item.priority === "must";
    if (overrules || isHeld || twin.status === "addressed") markOpen(twin);
    return twin;
  }
  const { stage, iteration: raisedIn } = ledger;
  const added: Feedback = {
    ...item,
    id: `f${ledger.feedback.length + 1}`,
    stage,
    status: "open",
    raisedIn,
    triedIn: [],
  };
  ledger.feedback.push(added);
  return added;
}

/** Makes the measures' open feedback match their findings: what is no longer found is addressed. */
export function syncFindings(ledger: Ledger, findings: readonly LocatedFinding[], version: Version): void {
  const counts = new Map<string, number>();
  const standing = new Set<Feedback>();
  const work = findings.filter((finding) => !finding.idle).sort((a, b) => RANK[a.priority] - RANK[b.priority]);
  for (const { measure, priority, section, message, quote, wording, remove } of work) {
    counts.set(measure, (counts.get(measure) ?? 0) + 1);
    if ((counts.get(measure) ?? 0) > PER_MEASURE) continue;
    const item = {
      from: measure,
      priority,
      section,
      text: message,
      quote,
      wording,
      remove: Array.isArray(remove) ? remove : remove && quote ? [quote] : undefined,
    };
    standing.add(raise(ledger, { ...item, source: "automated" }));
  }
  for (const item of openFeedback(ledger)) {
    if (item.source === "automated" && !standing.has(item)) confirm(item, version, ledger.iteration);
  }
}

/** An item's score is the reviewers' lower median, so that confirming it takes a majority of those who ruled. */
export function applyRulings(ledger: Ledger, ballots: readonly Ballot[], version: Version): void {
  for (const item of openFeedback(ledger).filter((each) => each.source !== "automated")) {
    const scores = ballots
      .flatMap((ballot) => ballot.rulings.find((ruling) => ruling.feedback === item.id)?.score ?? [])
      .sort((a, b) => a - b);
    item.score = scores[Math.floor((scores.length - 1) / 2)] ?? item.score;
    if (item.score === 1) confirm(item, version, ledger.iteration);
  }
}

export function confirm(item: Feedback, version: Version, iteration: number): void {
  item.status = "addressed";
  item.addressedIn = iteration;
  item.addressedBy = version.id;
}

export function decline(item: Feedback, reason: string): void {
  item.status = "declined";
  item.declinedBecause = reason;
}

/** Notes that the writer worked on these. A person's `must` stays open when declined: only they can let it go. */
export function recordTry(
  ledger: Ledger,
  items: readonly Feedback[],
  declined: readonly { feedback: string; reason: string }[],
): void {
  for (const item of items) {
    if (!item.triedIn.includes(ledger.iteration)) item.triedIn.push(ledger.iteration);
    const reason = declined.find((each) => each.feedback === item.id)?.reason.trim();
    if (!reason || !mayDecline(item)) continue;
    if (item.source === "user" && item.priority === "must") item.declinedBecause = reason;
    else decline(item, reason);
  }
}

/** A finding that fails the gate cannot be declined. */
function mayDecline({ source, priority }: Feedback): boolean {
  return source !== "automated" || priority !== "must";
}

/** Makes `best` the working version, and reopens what only the discarded versions addressed. */
export function rollBack(ledger: Ledger, best: Version): void {
  const kept = new Set(lineage(ledger, best.id).map((version) => version.id));
  for (const item of ledger.feedback) {
    if (item.stage === ledger.stage && item.addressedBy && !kept.has(item.addressedBy)) markOpen(item);
  }
  ledger.current = best.id;
}

function markOpen(item: Feedback): void {
  item.status = "open";
  item.addressedIn = undefined;
  item.addressedBy = undefined;
  item.score = undefined;
}

function repeats(old: Feedback, item: NewFeedback): boolean {
  // A declined finding stays declined when its passage moves to another section.
  const anywhere = old.source === "automated" && old.status === "declined";
  if (old.source !== item.source || (old.section !== item.section && !anywhere)) return false;
  if (item.source === "user") return comparable(old.text) === comparable(item.text);
  if (item.source === "automated") {
    // The figures in a finding move as the text is fixed; it is still the same finding.
    const gist = (text: string): string => text.replace(/(?<![\w-])-?\d[\d.,]{0,20}/g, "");
    return old.from === item.from && old.quote === item.quote && gist(old.text) === gist(item.text);
  }
  return similarity(old.text, item.text) >= 0.8;
}
