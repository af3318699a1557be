import type { Stage } from "../crew/schema.js";
import { type Artifact, mainText, withFile } from "../document/artifact.js";
import { withPublicationFields } from "../document/publication-fields.js";
import { markersToSettle, withMarkersSettled } from "../document/settle-markers.js";
import { changesBetween } from "../editing/apply-fixes.js";
import { questionKey } from "../ledger/questions.js";
import type { Ledger } from "../ledger/types.js";
import { addVersion, currentVersion } from "../ledger/versions.js";
import { plural } from "../report/plural.js";
import { recordMeasures } from "../run/examine.js";
import type { Session } from "../run/session.js";
import { artifactOf, stageOf } from "../run/subject.js";

/** What approving would do to the working version's markers, as a sentence to append. Empty if nothing. */
export async function approvalNotice(session: Session, ledger: Ledger): Promise<string> {
  const artifact = await toPublish(session, ledger);
  const effects = artifact ? effectsOn(artifact, "accepts", "takes out") : "";
  return effects && ` Approving ${effects}.`;
}

/** Makes an approved version fit for use: no markers, and the stage's fields filled. Says what became of the markers. */
export async function publishVersion(session: Session, ledger: Ledger): Promise<string> {
  const [approved, before] = [currentVersion(ledger), await toPublish(session, ledger)];
  if (!approved || !before) return "";
  const after = asPublished(stageOf(session, ledger), before);
  const changes = changesBetween(before, after, "A person approved it for use.");
  if (Object.entries(after.files).every(([path, text]) => text === before.files[path])) return "";

  const markers = new Set(markersToSettle(before).map(questionKey));
  for (const question of ledger.questions) {
    if (question.kind === "proposal" && markers.has(questionKey(question))) question.answer ??= "accept";
  }
  // The panel read the proposals as part of the text, so its review holds for the settled version.
  const { gate, judged, ballots, selfCheck, sums, supports, scoresIfAccepted } = approved;
  const review = { gate, judged, ballots, selfCheck, sums, supports, scoresIfAccepted };
  const version = addVersion(ledger, session.put(after), "code", changes);
  Object.assign(version, review, { scores: scoresIfAccepted ?? approved.scores });
  await recordMeasures(session, ledger);
  const effects = effectsOn(before, "accepted", "took out");
  return effects && `That ${effects}.`;
}

/** What approval makes of an artifact, in a stage that publishes. */
export function asPublished({ publish }: Stage, artifact: Artifact): Artifact {
  const settled = withMarkersSettled(artifact);
  if (!publish?.fields.length) return settled;
  return withFile(settled, settled.main, withPublicationFields(mainText(settled), publish.fields, new Date()));
}

async function toPublish(session: Session, ledger: Ledger): Promise<Artifact | undefined> {
  const { publish, artifact } = stageOf(session, ledger);
  const version = currentVersion(ledger);
  const isUsed = publish !== undefined || (artifact === "folder" && session.settings.install !== undefined);
  return version && isUsed ? artifactOf(session, version) : undefined;
}

function effectsOn(artifact: Artifact, accepts: string, removes: string): string {
  const markers = markersToSettle(artifact);
  const list = (kind: string, verb: string, noun: string): string[] => {
    const texts = [...new Set(markers.filter((each) => each.kind === kind).map(({ text }) => `“${text}”`))];
    return texts.length > 0 ? [`${verb} ${plural(texts.length, noun)} (${texts.join("; ")})`] : [];
  };
  return [...list("proposal", accepts, "proposal"), ...list("question", removes, "open question")].join(" and ");
}
