import { RECORDS } from "../agents/records/registry.js";
import type { Source } from "../crew/crew.js";
import { type Artifact, withFile } from "../document/artifact.js";
import { restoreSection } from "../document/restore.js";
import { findSection, sectionsOf } from "../document/sections.js";
import { currentVersion, lineage } from "../evaluation/best-version.js";
import { raise } from "../evaluation/feedback.js";
import { splitFeedback } from "../evaluation/split-feedback.js";
import { hash } from "../hash.js";
import type { Decision, Feedback, FeedbackInput, Ledger } from "../store/ledger.js";
import { applyAnswers } from "./answers.js";
import { openPause } from "./conclude.js";
import { changesBetween } from "./fixes.js";
import type { Session } from "./session.js";
import { acceptStage, capOf, emptyLedger, firstStep } from "./stages.js";
import { addSources, artifactOf, stageOf, storeSource } from "./subject.js";
import { addVersion, takeStock } from "./versions.js";

/** Applies a person's decision, which `checkDecision` has let in, to the version that they were shown. */
export async function decideStep(session: Session, ledger: Ledger, decision: Decision): Promise<void> {
  const { iteration, current: version, pause } = ledger;
  // The edited text is in its version; the log of decisions keeps only a hash, by which a repeat is known.
  const logged =
    decision.type === "edit"
      ? { decision: { type: decision.type, text: "", at: decision.at }, edit: editHash(decision) }
      : { decision };
  ledger.decisions.push({ pause: pause?.id ?? "", version, iteration, at: new Date().toISOString(), ...logged });
  Object.assign(ledger, { pause: undefined, outcome: undefined, attempt: 0, tried: false, refusals: [] });
  const known = ledger.feedback.length;
  await carryOut(session, ledger, decision);
  const feedback = ledger.feedback.slice(known).filter((item) => item.source === "user");
  session.emit("review:resume", { iteration, feedback });
}

export function editHash({ text, files }: Extract<Decision, { type: "edit" }>): string {
  return hash(JSON.stringify([text, files]));
}

async function carryOut(session: Session, ledger: Ledger, decision: Decision): Promise<void> {
  if (decision.type === "restart") return restart(session, ledger, decision.brief);
  if (decision.type === "reject") {
    const message = decision.reason ? `Rejected: ${decision.reason}` : "A person rejected it.";
    openPause(ledger, "rejected", message, false, "Restart with a changed brief.");
    Object.assign(ledger, { next: "finish", outcome: { status: "rejected", reason: "rejected", message } });
    return;
  }
  const since = { version: ledger.versions.length, round: ledger.rounds.length };
  let raised: Feedback[] = [];
  if (decision.type === "edit") await takeEdit(session, ledger, decision);
  else if (decision.type !== "continue") {
    await undo(session, ledger, decision.undo ?? []);
    raised = await applyAnswers(session, ledger, decision.answers ?? {});
    raised.push(...(await takeFeedback(session, ledger, decision.feedback ?? [])));
  }
  const changed = ledger.versions.length > since.version;
  if (ledger.current) await takeStock(session, ledger);
  if (decision.type === "approve") return acceptStage(session, ledger, "approved", "A person approved it.");

  if (changed || raised.length > 0) ledger.since = since;
  if (ledger.iteration >= capOf(session, ledger)) ledger.granted += ledger.iteration - capOf(session, ledger) + 1;
  // A person's own change is scored before the writer sees it, unless they also asked for more.
  ledger.next = changed && raised.length === 0 ? "gate" : "produce";
}

async function takeFeedback(session: Session, ledger: Ledger, input: FeedbackInput): Promise<Feedback[]> {
  const version = currentVersion(ledger);
  const sections = version ? sectionsOf(await artifactOf(session, version)) : [];
  const items = (typeof input === "string" ? [{ text: input }] : input).flatMap((given) =>
    splitFeedback(given.text).map(({ text, priority }) => ({
      text,
      priority: given.priority ?? priority,
      section: given.section ? (findSection(sections, given.section)?.id ?? `new:${given.section}`) : null,
    })),
  );
  // A figure that a person gives in feedback is theirs, and may be used.
  const text = items.map((item) => item.text).join("\n");
  if (text)
    addSources(ledger, [
      storeSource(session, { name: `The author's feedback ${ledger.decisions.length}`, kind: "answer", text }),
    ]);
  return items.map((item) => raise(ledger, { ...item, source: "user", from: "user", declinedBecause: undefined }));
}

async function takeEdit(
  session: Session,
  ledger: Ledger,
  { text, files }: Extract<Decision, { type: "edit" }>,
): Promise<void> {
  const version = currentVersion(ledger);
  if (!version) return;
  const before = await artifactOf(session, version);
  const record = await RECORDS[stageOf(session, ledger).record ?? ""]?.();
  const artifact: Artifact =
    record?.parse(text) ?? withFile({ ...before, files: files ?? before.files }, before.main, text);
  const source: Source = { name: "The author's edit", kind: "input", text: Object.values(artifact.files).join("\n\n") };
  addSources(ledger, [storeSource(session, source)]);
  addVersion(session, ledger, artifact, "user");
}

/** Takes back single changes. Their feedback is declined, so that the writer does not make them again. */
async function undo(session: Session, ledger: Ledger, ids: readonly string[]): Promise<void> {
  const versions = lineage(ledger, ledger.current);
  if (!versions[0] || ids.length === 0) return;
  const before = await artifactOf(session, versions[0]);
  const keep = versions.flatMap((each) => each.changes.map((change) => change.section));
  let artifact = before;
  for (const [index, version] of versions.entries()) {
    const parent = versions[index + 1];
    for (const change of version.changes.filter((each) => ids.includes(each.id))) {
      const earlier = parent ? await artifactOf(session, parent) : { ...before, files: {} };
      artifact = restoreSection(artifact, earlier, change.section, keep);
      for (const item of ledger.feedback.filter((each) => change.feedback.includes(each.id))) {
        Object.assign(item, { status: "declined", declinedBecause: "A person rejected the change." });
      }
    }
  }
  addVersion(
    session,
    ledger,
    artifact,
    "user",
    changesBetween(before, artifact, `A person rejected ${ids.join(", ")}.`),
  );
}

/** Starts again from the input. The spend, and the record of decisions, stay. */
function restart(session: Session, ledger: Ledger, brief: string): void {
  const [name = ""] = Object.keys(session.crew.definition.stages);
  const [first] = ledger.versions;
  const input =
    first?.id === "v0"
      ? [{ ...first, scores: undefined, judged: false, ballots: undefined, selfCheck: undefined }]
      : [];
  const isOwn = first?.stage === name;
  const sources = ledger.sources.filter(
    (each, index) => ["context", "file"].includes(each.kind) || (index === 0 && input.length > 0),
  );
  const { step, node, pauses, decisions } = ledger;
  Object.assign(ledger, emptyLedger(name, brief), { step, node, pauses, decisions, sources, versions: input });
  if (input[0] && isOwn) ledger.current = input[0].id;
  else if (input[0]) ledger.accepted[input[0].stage] = input[0].id;
  addSources(ledger, [storeSource(session, { name: "brief", kind: "brief", text: brief })]);
  ledger.next = firstStep(stageOf(session, ledger), ledger);
}
