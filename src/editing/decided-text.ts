import type { Stage } from "../crew/schema.js";
import { type Artifact, mainText } from "../document/artifact.js";
import { pairSections } from "../document/pair-sections.js";
import { addSection, contentOf, replaceBody } from "../document/patch.js";
import { comparable, coverage, wordsOf } from "../document/plain-text.js";
import { sectionsOf } from "../document/sections.js";
import { stockPhrases } from "../document/stock-phrases.js";
import { fileSection, isFileSection, parseTarget } from "../document/target.js";
import { meaningOf, statement } from "../ledger/answer-sentence.js";
import { type Placement, type Placing, placeAnswers } from "../ledger/answers.js";
import { questionKey } from "../ledger/questions.js";
import type { Change, Decision, Ledger, Question, Version } from "../ledger/types.js";
import { lineage } from "../ledger/versions.js";
import { lockedSections } from "./locks.js";
import { traceSections } from "./trace-sections.js";
import { undoChanges } from "./undo.js";

export type Choices = Extract<Decision, { answers?: unknown }>;

export interface DecidedText {
  artifact: Artifact;
  placements: Placement[];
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
  let artifact = undo.length > 0 ? undoChanges(await traceSections(line, artifactOf), undo) : shown;

  const given = ledger.questions
    .filter(({ id }) => Object.hasOwn(answers, id))
    .map((question) => ({ ...question, answer: answers[question.id]?.trim() ?? "" }));
  const shownAs = new Map([...pairSections(shown, artifact)].map(([now, was]) => [now.id, was.id]));
  const find: Placing["find"] = (marker, section) => {
    const isLike = (each: Question): boolean => questionKey(each) === questionKey(marker);
    const open = ledger.questions.filter((each) => each.answer === undefined && isLike(each));
    const own = open.find((each) => each.section === (shownAs.get(section) ?? section));
    return given.find((each) => (own && open.length > 1 ? each.id === own.id : isLike(each)));
  };
  const authors = await Promise.all(line.filter(isAuthors).map(artifactOf));
  const original = authors.flatMap(({ files }) => Object.values(files)).join("\n\n");
  const placements: Placement[] = [];
  const files = Object.entries(artifact.files).map(([path, text]) => {
    const inFile: Placing["find"] = (marker, id) => find(marker, path === shown.main ? id : fileSection(path));
    const placed = placeAnswers(text, { find: inFile, wording, original });
    placements.push(...placed.placements);
    return [path, placed.text];
  });
  artifact = { ...artifact, files: Object.fromEntries(files) };

  // No writer follows an approval, so code finds a place for each answer that has none, an earlier one included.
  const unplaced = [...(type === "approve" ? unworked(ledger, artifact, undone) : []), ...given].filter(
    ({ id }) => (type === "approve" || wording[id]) && !placements.some(({ ids }) => ids.includes(id)),
  );
  for (const question of unplaced) {
    const { id, kind, text, answer = "" } = question;
    if (meaningOf(answer, kind) !== "fact") continue;
    const words =
      wording[id] ?? (kind === "proposal" ? answer : statement(text, answer, stockPhrases(mainText(shown))).text);
    const added = appended(artifact, stage, question, words);
    artifact = added.artifact;
    const check = `No sentence was waiting for this answer, so it stands at the end of “${added.title}”.`;
    placements.push({ ids: [id], text: words, check: wording[id] ? undefined : check });
  }
  return { artifact, placements, undone };
}

/** The change that an entry of `undo` names, whole or in part. */
export function changeOf(entry: string): string {
  return entry.split("/")[0] ?? entry;
}

/** The input, or a file that a person handed in. */
function isAuthors({ author, changes }: Version): boolean {
  return author === "input" || (author === "user" && changes.length === 0);
}

/** Earlier answers that are not in the text, and that no standing change has worked in. */
function unworked(ledger: Ledger, artifact: Artifact, undone: readonly Change[]): Question[] {
  const text = ` ${comparable(Object.values(artifact.files).join("\n"))} `;
  const standing = lineage(ledger, ledger.current).flatMap(({ changes }) =>
    changes.filter((each) => !undone.includes(each)),
  );
  return ledger.questions.filter(({ id, stage, answer }) => {
    const item = ledger.feedback.find(({ from }) => from === id);
    if (!item || stage !== ledger.stage || text.includes(` ${comparable(answer ?? "")} `)) return false;
    const isLinked = ({ feedback }: Change): boolean => feedback.includes(item.id);
    return !standing.some(isLinked) && (item.status !== "addressed" || undone.some(isLinked));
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
