import type { Stage } from "../crew/schema.js";
import { type Artifact, allText, mainText } from "../document/artifact.js";
import { pairSections } from "../document/pair-sections.js";
import { addSection, contentOf, replaceBody } from "../document/patch.js";
import { coverage, wordsOf } from "../document/plain-text.js";
import { sectionsOf } from "../document/sections.js";
import { stockPhrases } from "../document/stock-phrases.js";
import { fileSection, isFileSection, parseTarget } from "../document/target.js";
import { meaningOf } from "../ledger/answer-meaning.js";
import { statement } from "../ledger/answer-sentence.js";
import { type Placement, type Placing, placeAnswers } from "../ledger/answers.js";
import { type Finder, finderOf, matchPlaces, type Place, placesOf } from "../ledger/marker-places.js";
import type { Change, Decision, Ledger, Question, Version } from "../ledger/types.js";
import { lineage } from "../ledger/versions.js";
import { hasChange, isPlaced } from "../ledger/worked-in.js";
import { lockedSections } from "./locks.js";
import { traceSections } from "./trace-sections.js";
import { undoChanges } from "./undo.js";

export type Choices = Extract<Decision, { answers?: unknown }>;

interface Placed {
  artifact: Artifact;
  placements: Placement[];
}

export interface DecidedText extends Placed {
  undone: Change[];
}

/** What a person's choices make of a version. It changes nothing, so the preview and the decision both come from it. */
export async function decidedText(
  ledger: Ledger,
  stage: Stage,
  version: Version,
  { type, undo = [], answers = {}, wording = {} }: Choices,
  artifactOf: (version: Version) => Promise<Artifact>,
): Promise<DecidedText> {
  const line = lineage(ledger, version.id);
  const shown = await artifactOf(version);
  const undone = line.flatMap(({ changes }) => changes).filter(({ id }) => undo.some((each) => changeOf(each) === id));
  // A record's text is made from its data, which only its agent can change.
  if (stage.artifact === "record") return { artifact: shown, placements: [], undone: [] };
  const artifact = undo.length > 0 ? undoChanges(await traceSections(line, artifactOf), undo) : shown;

  const given = ledger.questions
    .filter(({ id }) => Object.hasOwn(answers, id))
    .map((question) => ({ ...question, answer: answers[question.id]?.trim() ?? "" }));
  const find = finderOf(answeredPlaces(ledger, given, shown, artifact));
  const placed = placeInFiles(artifact, { find, wording, original: await authorsText(line, artifactOf) });

  // No writer follows an approval, so code finds a place for each answer that has none, an earlier one included.
  const unplaced = [...(type === "approve" ? unworked(ledger, line, artifact, undone) : []), ...given].filter(
    ({ id }) => (type === "approve" || wording[id]) && !placed.placements.some(({ ids }) => ids.includes(id)),
  );
  const loose = placeLoose(placed.artifact, stage, unplaced, wording);
  return { artifact: loose.artifact, placements: [...placed.placements, ...loose.placements], undone };
}

/** Places the answers in each of an artifact's files. */
export function placeInFiles(artifact: Artifact, placing: Omit<Placing, "find"> & { find: Finder }): Placed {
  const placements: Placement[] = [];
  const filled = new Map<string, number>();
  const files = Object.entries(artifact.files).map(([path, text]) => {
    const find: Placing["find"] = (section, index, offset) =>
      path === artifact.main ? placing.find(section, index) : placing.find(fileSection(path), offset + index);
    const placed = placeAnswers(text, { ...placing, find, filled });
    placements.push(...placed.placements);
    return [path, placed.text];
  });
  return { artifact: { ...artifact, files: Object.fromEntries(files) }, placements };
}

/** Places answers that no marker waits for, each as a paragraph. */
export function placeLoose(
  into: Artifact,
  stage: Stage,
  questions: readonly Question[],
  wording: Record<string, string>,
): Placed {
  const placements: Placement[] = [];
  let artifact = into;
  for (const question of questions) {
    const { id, kind, text, answer = "" } = question;
    if (meaningOf(answer, kind) !== "fact") continue;
    const words =
      wording[id] ?? (kind === "proposal" ? answer : statement(text, answer, stockPhrases(mainText(into))).text);
    const added = appended(artifact, stage, question, words);
    artifact = added.artifact;
    const check = `No sentence was waiting for this answer, so it stands at the end of “${added.title}”.`;
    placements.push({ ids: [id], key: id, text: words, check: wording[id] ? undefined : check });
  }
  return { artifact, placements };
}

/** The change that an entry of `undo` names, whole or in part. */
export function changeOf(entry: string): string {
  return entry.split("/")[0] ?? entry;
}

/** The input, and each file that a person handed in. */
export async function authorsText(
  line: readonly Version[],
  artifactOf: (version: Version) => Promise<Artifact>,
): Promise<string> {
  const own = line.filter(({ author, changes }) => author === "input" || (author === "user" && changes.length === 0));
  return (await Promise.all(own.map(artifactOf))).map(allText).join("\n\n");
}

/** The answers were given to the markers in `shown`. These are their places once the rejected changes are taken back. */
function answeredPlaces(ledger: Ledger, given: Question[], shown: Artifact, artifact: Artifact): [Place, Question][] {
  const open = ledger.questions.filter(({ stage, answer }) => stage === ledger.stage && answer === undefined);
  let matched = matchPlaces(placesOf(sectionsOf(shown)), open);
  if (artifact !== shown) {
    const nowAs = new Map([...pairSections(shown, artifact)].map(([now, was]) => [was.id, now.id]));
    const asShown = [...matched].map(([{ section, context }, question]) => ({
      ...question,
      section: nowAs.get(section) ?? null,
      context,
      mergedInto: undefined,
    }));
    matched = matchPlaces(placesOf(sectionsOf(artifact)), asShown);
  }
  const answers = new Map(given.map((question) => [question.id, question]));
  return [...matched].flatMap(([place, { id }]): [Place, Question][] => {
    const question = answers.get(id);
    return question ? [[place, question]] : [];
  });
}

/** Earlier answers that neither code nor a standing change has put into the text. */
function unworked(ledger: Ledger, line: readonly Version[], artifact: Artifact, undone: readonly Change[]): Question[] {
  const text = allText(artifact);
  return ledger.questions.filter((question) => {
    const item = ledger.feedback.find(({ from }) => from === question.id);
    return item && question.stage === ledger.stage && !isPlaced(question, text) && !hasChange(item, line, undone);
  });
}

/** At the end of the question's own section, or else of the one with most of its words. */
function appended(
  artifact: Artifact,
  stage: Stage,
  question: Question,
  words: string,
): { artifact: Artifact; title: string } {
  const all = sectionsOf(artifact);
  const locked = lockedSections(stage, all);
  const open = all.filter(({ id }) => id !== "front-matter" && !isFileSection(id) && !locked.has(id));
  const target = parseTarget(question.section ?? "");
  const named = open.find(({ id, title }) =>
    target.kind === "new" ? title === target.title : id === question.section,
  );
  const shares = open.map(({ heading, body }) =>
    coverage(`${question.text} ${words}`, new Set(wordsOf(heading + body))),
  );
  const home = named ?? (target.kind === "new" ? undefined : open[shares.lastIndexOf(Math.max(...shares))]);
  if (!home) {
    const title = target.kind === "new" ? target.title : question.text;
    return { artifact: addSection(artifact, title, words), title };
  }
  return {
    artifact: replaceBody(artifact, home, `${contentOf(home)}\n\n${words}`.replace(/^\n+/, "")),
    title: home.title,
  };
}
