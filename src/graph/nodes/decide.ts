import type { Source } from "../../crew/crew.js";
import { type Artifact, withFile } from "../../document/artifact.js";
import { findSection, sectionsOf } from "../../document/sections.js";
import { newSection } from "../../document/target.js";
import { applyAnswers } from "../../editing/apply-answers.js";
import { changesBetween } from "../../editing/apply-fixes.js";
import { undoChange, withMovedTextBack } from "../../editing/undo.js";
import { decline, raise } from "../../ledger/feedback.js";
import { openPause, recordDecision } from "../../ledger/pauses.js";
import { addSources } from "../../ledger/sources.js";
import { splitFeedback } from "../../ledger/split-feedback.js";
import { restart } from "../../ledger/stages.js";
import type { Decision, Feedback, FeedbackInput, Ledger } from "../../ledger/types.js";
import { addVersion, currentVersion, lineage, startingPoint } from "../../ledger/versions.js";
import { recordMeasures } from "../../run/examine.js";
import type { Session } from "../../run/session.js";
import { artifactOf, capOf, stageOf, storeSource } from "../../run/subject.js";
import { acceptStage } from "../accept-stage.js";
import type { NodeOutcome } from "../routes.js";

/** Applies a person's decision, which `checkDecision` has let in, to the version that they were shown. */
export async function decideNode(session: Session, ledger: Ledger, decision: Decision): Promise<NodeOutcome<"ask">> {
  const { iteration } = ledger;
  recordDecision(ledger, decision);
  const known = ledger.feedback.length;
  const outcome = await carryOut(session, ledger, decision);
  const feedback = ledger.feedback.slice(known).filter((item) => item.source === "user");
  session.emit("review:resume", { iteration, feedback });
  return outcome;
}

async function carryOut(session: Session, ledger: Ledger, decision: Decision): Promise<NodeOutcome<"ask">> {
  if (decision.type === "restart") return startAgain(session, ledger, decision.brief);
  if (decision.type === "reject") {
    const message = decision.reason ? `Rejected: ${decision.reason}` : "A person rejected it.";
    openPause(ledger, "rejected", message, false, "Restart with a changed brief.");
    ledger.outcome = { status: "rejected", reason: "rejected", message };
    return "exit";
  }
  const since = startingPoint(ledger);
  let raised: Feedback[] = [];
  if (decision.type === "edit") await takeEdit(session, ledger, decision);
  else if (decision.type !== "continue") {
    await undo(session, ledger, decision.undo ?? []);
    raised = await applyAnswers(session, ledger, decision.answers ?? {});
    raised.push(...(await takeFeedback(session, ledger, decision.feedback ?? [])));
  }
  const changed = ledger.versions.length > since.version;
  if (ledger.current) await recordMeasures(session, ledger);
  if (decision.type === "approve") return acceptStage(session, ledger, "approved", "A person approved it.");

  if (changed || raised.length > 0) ledger.since = since;
  if (ledger.iteration >= capOf(session, ledger)) ledger.granted += ledger.iteration - capOf(session, ledger) + 1;
  // A person's own change is scored before the writer sees it, unless they also asked for more.
  return changed && raised.length === 0 ? "edited" : "write";
}

async function takeFeedback(session: Session, ledger: Ledger, input: FeedbackInput): Promise<Feedback[]> {
  const version = currentVersion(ledger);
  const sections = version ? sectionsOf(await artifactOf(session, version)) : [];
  const items = (typeof input === "string" ? [{ text: input }] : input).flatMap((given) =>
    splitFeedback(given.text).map(({ text, priority }) => ({
      text,
      priority: given.priority ?? priority,
      section: given.section ? (findSection(sections, given.section)?.id ?? newSection(given.section)) : null,
    })),
  );
  // A figure that a person gives in feedback is theirs, and may be used.
  const text = items.map((item) => item.text).join("\n");
  if (text)
    addSources(ledger, [
      storeSource(session, { name: `The author's feedback ${ledger.decisions.length}`, kind: "answer", text }),
    ]);
  return items.map((item) => raise(ledger, { ...item, source: "user", from: "user" }));
}

async function takeEdit(
  session: Session,
  ledger: Ledger,
  { text, files }: Extract<Decision, { type: "edit" }>,
): Promise<void> {
  const version = currentVersion(ledger);
  if (!version) return;
  const before = await artifactOf(session, version);
  const record = session.crew.code.records[stageOf(session, ledger).record ?? ""];
  const artifact: Artifact =
    record?.parse(text) ?? withFile({ ...before, files: files ?? before.files }, before.main, text);
  const source: Source = { name: "The author's edit", kind: "input", text: Object.values(artifact.files).join("\n\n") };
  addSources(ledger, [storeSource(session, source)]);
  addVersion(ledger, session.put(artifact), "user");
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
    const changes = version.changes.filter((each) => ids.includes(each.id));
    if (changes.length === 0) continue;
    const earlier = parent ? await artifactOf(session, parent) : { ...before, files: {} };
    const undone = changes.reduce((rest, change) => undoChange(rest, earlier, change, keep), artifact);
    artifact = withMovedTextBack(earlier, artifact, undone);
    for (const item of ledger.feedback.filter(({ id }) => changes.some(({ feedback }) => feedback.includes(id)))) {
      decline(item, "A person rejected the change.");
    }
  }
  addVersion(
    ledger,
    session.put(artifact),
    "user",
    changesBetween(before, artifact, `A person rejected ${ids.join(", ")}.`),
  );
}

/** Tokens already used still count. */
function startAgain(session: Session, ledger: Ledger, brief: string): NodeOutcome<"ask"> {
  const [first = ""] = Object.keys(session.crew.definition.stages);
  restart(ledger, first, brief);
  addSources(ledger, [storeSource(session, { name: "brief", kind: "brief", text: brief })]);
  if (stageOf(session, ledger).analyst) return "restart";
  return ledger.current ? "edited" : "write";
}
