import type { Stage } from "../crew/schema.js";
import { type Artifact, mainText, withFile } from "../document/artifact.js";
import { withPublicationFields } from "../document/publication-fields.js";
import { markersToSettle, withMarkersSettled } from "../document/settle-markers.js";
import { changesBetween } from "../editing/apply-fixes.js";
import { holesIn, withoutEmptiedHeadings } from "../editing/holes.js";
import { describeCheck, missedChecks } from "../evaluation/gate.js";
import { questionKey } from "../ledger/questions.js";
import type { Check, Ledger } from "../ledger/types.js";
import { addVersion, currentVersion } from "../ledger/versions.js";
import { plural } from "../report/plural.js";
import { assessArtifact, recordMeasures } from "../run/examine.js";
import type { Session } from "../run/session.js";
import { artifactOf, stageOf } from "../run/subject.js";

/** Opens the warning on a result that was accepted with its markers. It holds until a person decides on that result. */
export const UNSETTLED = "Proposals or open questions are still in the result.";

/** What approving would do to the working version's markers, as a sentence to append. Empty if nothing. */
export async function approvalNotice(session: Session, ledger: Ledger): Promise<string> {
  const refusal = await installRefusal(session, ledger);
  if (refusal) return ` ${refusal}`;
  const artifact = await toPublish(session, ledger);
  const effects = artifact ? effectsOn(artifact, "accepts", "takes out") : "";
  return effects && ` Approving ${effects}.`;
}

/** Why the working version, once its questions are taken out, must not be installed, and what to answer. Empty if it may. */
export async function installRefusal(session: Session, ledger: Ledger): Promise<string> {
  const isInstalled = session.settings.install !== undefined && stageOf(session, ledger).artifact === "folder";
  const artifact = isInstalled ? await toPublish(session, ledger) : undefined;
  const markers = artifact ? markersToSettle(artifact) : [];
  if (!artifact || markers.length === 0) return "";
  const holes = holesIn(artifact);
  const inScripts = holes.filter(({ inScript }) => inScript);
  const missed = await newlyMissed(session, ledger, artifact);
  if (inScripts.length + missed.length === 0) return "";

  const faults = [...inScripts.map(({ file }) => `${file} would have a hole`), ...missed.map(describeCheck)];
  const needed = (missed.length > 0 ? holes : inScripts).flatMap(({ questions }) => questions);
  const asked = [...new Set(needed.length > 0 ? needed : markers.map(({ text }) => text))].map((text) => {
    const question = ledger.questions.find((each) => each.text === text && each.answer === undefined);
    return `${question?.id ?? ""} “${text}”`.trim();
  });
  return `It cannot be installed with its open questions taken out: ${faults.join("; ")}. Answer ${asked.join(", ")} first.`;
}

/** Makes an approved version fit for use: no markers, and the stage's fields filled. Says what became of the markers. */
export async function publishVersion(session: Session, ledger: Ledger): Promise<string> {
  const [approved, before] = [currentVersion(ledger), await toPublish(session, ledger)];
  if (!approved || !before) return "";
  const after = asPublished(stageOf(session, ledger), before);
  const changes = changesBetween(before, after, "A person approved it for use.");
  if (Object.entries(after.files).every(([path, text]) => text === before.files[path])) return "";

  for (const { file, text } of holesIn(before)) {
    const place = file === before.main ? "" : ` of ${file}`;
    session.warn(`An open question was taken out of this passage${place}, and left a hole: “${text.slice(0, 300)}”`);
  }
  const missed = await newlyMissed(session, ledger, before);
  for (const check of missed) session.warn(`As approved, it fails the gate: ${describeCheck(check)}.`);

  const markers = new Set(markersToSettle(before).map(questionKey));
  for (const question of ledger.questions) {
    if (question.kind === "proposal" && markers.has(questionKey(question))) question.answer ??= "accept";
  }
  // The panel read the proposals as part of the text, so its review holds for the settled version.
  const { gate, judged, ballots, selfCheck, sums, supports, scoresIfAccepted } = approved;
  const review = { gate, judged, ballots, selfCheck, sums, supports, scoresIfAccepted };
  const version = addVersion(ledger, session.put(after), "code", changes);
  Object.assign(version, review, { scores: scoresIfAccepted ?? approved.scores });
  const measured = (await recordMeasures(session, ledger)).gate.checks;
  // Only the judged thresholds, which code cannot check, keep their earlier results.
  const checks = measured.map(
    (check) => (check.passed === null && gate?.checks.find(({ name }) => name === check.name)) || check,
  );
  if (selfCheck) {
    version.gate = { passed: missedChecks({ checks }).length === 0, checks };
    await recordMeasures(session, ledger);
  }
  const effects = effectsOn(before, "accepted", "took out");
  return effects && `That ${effects}.`;
}

/** What approval makes of an artifact, in a stage that publishes. */
export function asPublished({ publish }: Stage, artifact: Artifact): Artifact {
  const settled = withoutEmptiedHeadings(artifact, withMarkersSettled(artifact));
  if (!publish?.fields.length) return settled;
  return withFile(settled, settled.main, withPublicationFields(mainText(settled), publish.fields, new Date()));
}

/** The thresholds that the artifact would miss newly, or by more, once published. */
async function newlyMissed(session: Session, ledger: Ledger, artifact: Artifact): Promise<Check[]> {
  const missedBy = async (each: Artifact): Promise<Check[]> =>
    missedChecks((await assessArtifact(session, ledger, each)).gate);
  const now = await missedBy(asPublished(stageOf(session, ledger), artifact));
  const before = now.length > 0 ? await missedBy(artifact) : [];
  return now.filter(({ name, gap }) => !before.some((check) => check.name === name && check.gap >= gap));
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
