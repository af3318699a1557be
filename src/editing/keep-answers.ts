import type { Artifact } from "../document/artifact.js";
import { allText } from "../document/artifact.js";
import { sectionsOf } from "../document/sections.js";
import { meaningOf } from "../ledger/answer-meaning.js";
import { decline } from "../ledger/feedback.js";
import { finderOf, placesOf } from "../ledger/marker-places.js";
import { returnedPlaces } from "../ledger/returned-markers.js";
import type { Ledger, Question } from "../ledger/types.js";
import { lineage } from "../ledger/versions.js";
import { hasChange, hasWords, isPlaced } from "../ledger/worked-in.js";
import type { Session } from "../run/session.js";
import { artifactOf, stageOf } from "../run/subject.js";
import { recordPlacements, warnOfPlacements } from "./apply-answers.js";
import { authorsText, placeInFiles, placeLoose } from "./decided-text.js";

/** An answer of no more characters than this, such as "No", may get into a text by chance. */
const BY_CHANCE = 4;

/**
 * Applies earlier answers and drops to an edited file. One that has their markers was made before them, so it gets all
 * that it lacks. In any other, an answer that is gone was taken out by the author.
 */
export async function keepAnswers(
  session: Session,
  ledger: Ledger,
  before: Artifact,
  edited: Artifact,
): Promise<Artifact> {
  const line = lineage(ledger, ledger.current);
  const questions = ledger.questions.filter(({ stage }) => stage === ledger.stage);
  const returned = returnedPlaces(placesOf(sectionsOf(edited)), questions);
  const wording: Record<string, string> = {};
  for (const { decision } of ledger.decisions) if ("wording" in decision) Object.assign(wording, decision.wording);
  let original = await authorsText(line, (version) => artifactOf(session, version));
  // A sentence that the author has changed is theirs: nothing takes its place, and it does not go with a proposal.
  for (const [place, question] of returned) {
    if (question.context === place.context) continue;
    delete wording[question.id];
    returned.set(place, { ...question, replaced: undefined });
    original += `\n\n${place.passage}`;
  }
  const placed = placeInFiles(edited, { find: finderOf(returned), wording, original });

  const [was, now] = [allText(before), allText(placed.artifact)];
  const lacking: Question[] = [];
  for (const question of questions) {
    const { id, kind, answer = "" } = question;
    const item = ledger.feedback.find(({ from }) => from === id);
    if (!item || meaningOf(answer, kind) !== "fact" || placed.placements.some(({ ids }) => ids.includes(id))) continue;
    const stated = `${question.text} ${answer}`;
    const words = hasWords(was, stated) ? stated : answer;
    const [had, has] = [hasWords(was, words), hasWords(now, words)];
    if (has && !had && words.length > BY_CHANCE) question.placedBy = "author";
    if (has || !had || !(isPlaced(question, was) || hasChange(item, line))) continue;
    if (returned.size > 0) lacking.push(question);
    else {
      question.placedBy = "author";
      decline(item, "Your edited file no longer has these words.");
    }
  }
  const loose = placeLoose(placed.artifact, stageOf(session, ledger), lacking, wording);
  const placements = [...placed.placements, ...loose.placements];
  recordPlacements(ledger, placements, wording);
  if (returned.size > 0)
    session.warn("The edited file was made before some of your answers, so they were put into it.");
  warnOfPlacements(session, placements);
  return loose.artifact;
}
