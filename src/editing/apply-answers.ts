import type { Subject } from "../crew/crew.js";
import { documentOf } from "../document/artifact.js";
import { sectionsOf, subtree } from "../document/sections.js";
import { newSection } from "../document/target.js";
import { fillOf } from "../evaluation/requirements.js";
import { meaningOf } from "../ledger/answer-meaning.js";
import type { Placement } from "../ledger/answers.js";
import { raise } from "../ledger/feedback.js";
import { matchPlaces, placesOf } from "../ledger/marker-places.js";
import { addSources } from "../ledger/sources.js";
import type { Feedback, Ledger, Question } from "../ledger/types.js";
import { currentVersion } from "../ledger/versions.js";
import type { Session } from "../run/session.js";
import { artifactOf, storeSource, subjectOf } from "../run/subject.js";
import type { Choices } from "./decided-text.js";

/** Enters the answers, which become sources. Returns the feedback that asks the writer to work them in. */
export async function applyAnswers(
  session: Session,
  ledger: Ledger,
  { type, answers = {}, wording = {} }: Choices,
  placements: readonly Placement[],
): Promise<Feedback[]> {
  const answered = ledger.questions.filter((question) => Object.hasOwn(answers, question.id));
  if (answered.length === 0) return [];
  const version = currentVersion(ledger);
  const before = version ? await artifactOf(session, version) : documentOf("");
  const subject = await subjectOf(session, ledger, before);
  const open = ledger.questions.filter(({ stage, answer }) => stage === ledger.stage && answer === undefined);
  const places = [...matchPlaces(placesOf(sectionsOf(before)), open)];
  const blocks = new Map(places.map(([{ block }, question]) => [question, block]));
  const raised: Feedback[] = [];
  for (const question of answered) {
    const { id, kind, section } = question;
    const answer = answers[id]?.trim() ?? "";
    const meaning = meaningOf(answer, kind);
    question.answer = answer;
    question.placedBy = null;
    const own = placements.filter(({ ids }) => ids.includes(id));
    const placed = own.find(({ check, key }) => check && !wording[key]) ?? own[0];
    const block = blocks.get(question);
    const proposed = meaning === "accept" ? [block ?? question.text] : meaning === "fact" ? [answer, block] : [];
    const stated = kind === "question" ? [`${question.text} ${answer}`] : proposed;
    const text = [...stated, ...new Set([wording[id], ...own.map(({ key }) => wording[key])])]
      .filter(Boolean)
      .join("\n\n");
    if (text) addSources(ledger, [storeSource(session, { name: `The author's answer ${id}`, kind: "answer", text })]);
    if (kind === "question" && (meaning === "unknown" || meaning === "waived"))
      closeRequirement(ledger, subject, question, meaning);
    if (meaning === "accept" && !placed) session.warn(`The proposal “${question.text}” went with a rejected change.`);

    const ask = (request: string): number =>
      raised.push(
        raise(ledger, {
          source: "user",
          from: meaning === "fact" ? id : "user",
          priority: "should",
          section,
          text: request,
        }),
      );
    if (placed && own.every(({ key }) => wording[key])) continue;
    if (meaning === "fact" && (kind === "question" || !placed || placed.check))
      ask(`Work in the author's answer. ${kind === "question" ? text : `On ${question.text}: ${answer}`}`);
    else if (placed?.check && placed.text && type !== "approve")
      ask(`Reword this so that it reads well, and add no fact: ${placed.text}`);
  }
  return raised;
}

/** Notes the answers that are now in the text. A sentence in the author's own wording is theirs. */
export function recordPlacements(
  ledger: Ledger,
  placements: readonly Placement[],
  wording: Record<string, string> = {},
): void {
  const keys = new Map(placements.flatMap(({ ids, key }) => ids.map((id) => [id, key])));
  for (const question of ledger.questions) {
    const key = keys.get(question.id);
    if (key) question.placedBy = wording[key] ? "author" : "code";
  }
}

export function warnOfPlacements(session: Session, placements: readonly Placement[]): void {
  for (const { text, check } of placements)
    if (check) session.warn(text ? `Read “${text.replace(/\s+/g, " ").slice(0, 300)}” ${check}` : check);
}

/** An unfilled section whose question has no answer is not asked about again; one that does not apply is waived. */
function closeRequirement(
  ledger: Ledger,
  { required, sections }: Subject,
  question: Question,
  how: "unknown" | "waived",
): void {
  for (const requirement of required) {
    const own = sections
      .filter((each) => requirement.sections.includes(each.id))
      .flatMap((each) => subtree(sections, each));
    const concerned =
      question.section === newSection(requirement.title) || own.some((each) => each.id === question.section);
    if (concerned && fillOf(requirement, sections) !== "filled") ledger.settled[requirement.key] = how;
  }
}
