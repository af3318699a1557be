import type { Source } from "../../crew/crew.js";
import { type Artifact, allText, withFile } from "../../document/artifact.js";
import { hideEmbedded } from "../../document/embedded.js";
import { findSection, sectionsOf } from "../../document/sections.js";
import { newSection } from "../../document/target.js";
import { applyAnswers, recordPlacements, warnOfPlacements } from "../../editing/apply-answers.js";
import { changesBetween } from "../../editing/apply-fixes.js";
import { type Choices, decidedText } from "../../editing/decided-text.js";
import { keepAnswers } from "../../editing/keep-answers.js";
import { raiseComments } from "../../ledger/comments.js";
import { confirm, decline, raise } from "../../ledger/feedback.js";
import { openPause, recordDecision } from "../../ledger/pauses.js";
import { addSources } from "../../ledger/sources.js";
import { splitFeedback } from "../../ledger/split-feedback.js";
import { restart } from "../../ledger/stages.js";
import type { Decision, Feedback, FeedbackInput, Ledger, Version } from "../../ledger/types.js";
import { addVersion, currentVersion, startingPoint } from "../../ledger/versions.js";
import { carryScores } from "../../run/carry-scores.js";
import { recordMeasures } from "../../run/examine.js";
import type { Session } from "../../run/session.js";
import { artifactOf, capOf, stageOf, storeSource } from "../../run/subject.js";
import { acceptStage } from "../accept-stage.js";
import { chooseCandidate } from "../candidates.js";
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
  const chosen = "choose" in decision ? decision.choose : undefined;
  if (chosen) await chooseCandidate(session, ledger, chosen);
  let raised: Feedback[] = [];
  if (decision.type === "edit") raised = await takeEdit(session, ledger, decision);
  else if (decision.type !== "continue") {
    raised = await takeChoices(session, ledger, decision);
    raised.push(...(await takeFeedback(session, ledger, decision.feedback ?? [])));
  }
  const changed = ledger.versions.length > since.version;
  if (ledger.current) await (decision.type === "approve" ? carryScores : recordMeasures)(session, ledger);
  if (decision.type === "approve") return acceptStage(session, ledger, "approved", "A person approved it.");

  if (changed || raised.length > 0) ledger.since = since;
  if (ledger.iteration >= capOf(session, ledger)) ledger.granted += ledger.iteration - capOf(session, ledger) + 1;
  // A person's own change is scored before the writer sees it, unless they also asked for more.
  return (changed || chosen) && raised.length === 0 ? "edited" : "write";
}

/** Takes back the rejected changes and places the answers, in one version. Returns the work that is left for the writer. */
async function takeChoices(session: Session, ledger: Ledger, choices: Choices): Promise<Feedback[]> {
  const version = currentVersion(ledger);
  if (!version) return applyAnswers(session, ledger, choices, []);
  const read = (each: Version): Promise<Artifact> => artifactOf(session, each);
  const { artifact, placements, undone } = await decidedText(ledger, stageOf(session, ledger), version, choices, read);
  const raised = await applyAnswers(session, ledger, choices, placements);
  recordPlacements(ledger, placements, choices.wording);
  // Declined, so that the writer does not make these changes again.
  for (const item of ledger.feedback.filter(({ id }) => undone.some(({ feedback }) => feedback.includes(id)))) {
    decline(item, "A person rejected the change.");
  }
  if (undone.length + Object.keys(choices.answers ?? {}).length + placements.length === 0) return raised;
  const why = [
    undone.length > 0 && `A person rejected ${undone.map(({ id }) => id).join(", ")}.`,
    placements.length > 0 && "A person answered its questions.",
  ];
  const changes = changesBetween(await read(version), artifact, why.filter(Boolean).join(" "));
  const made = addVersion(ledger, session.put(artifact), "user", changes);
  if (choices.type !== "approve") return raised;
  warnOfPlacements(session, placements);
  for (const item of ledger.feedback)
    if (placements.some(({ ids }) => ids.includes(item.from))) confirm(item, made, ledger.iteration);
  return raised;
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
  { text, files, comments = [] }: Extract<Decision, { type: "edit" }>,
): Promise<Feedback[]> {
  const version = currentVersion(ledger);
  if (!version) return [];
  const before = await artifactOf(session, version);
  const record = session.crew.code.records[stageOf(session, ledger).record ?? ""];
  const edited: Artifact =
    record?.parse(text) ?? hideEmbedded(withFile({ ...before, files: files ?? before.files }, before.main, text));
  const artifact = record ? edited : await keepAnswers(session, ledger, before, edited);
  const source: Source = { name: "The author's edit", kind: "input", text: allText(artifact) };
  addSources(ledger, [storeSource(session, source)]);
  addVersion(ledger, session.put(artifact), "user");
  const { raised, source: said } = raiseComments(ledger, comments, artifact);
  if (said) addSources(ledger, [storeSource(session, said)]);
  return raised;
}

/** Tokens already used still count. */
function startAgain(session: Session, ledger: Ledger, brief: string): NodeOutcome<"ask"> {
  const [first = ""] = Object.keys(session.crew.definition.stages);
  restart(ledger, first, brief);
  addSources(ledger, [storeSource(session, { name: "brief", kind: "brief", text: brief })]);
  if (stageOf(session, ledger).analyst) return "restart";
  return ledger.current ? "edited" : "write";
}
