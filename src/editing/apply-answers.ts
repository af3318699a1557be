import type { Subject } from "../crew/crew.js";
import { documentOf } from "../document/artifact.js";
import { findMarkers } from "../document/markers.js";
import { subtree } from "../document/sections.js";
import { newSection } from "../document/target.js";
import { fillOf } from "../evaluation/requirements.js";
import { meaningOf } from "../ledger/answer-sentence.js";
import type { Placement } from "../ledger/answers.js";
import { raise } from "../ledger/feedback.js";
import { questionKey } from "../ledger/questions.js";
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
  const markers = Object.values(before.files).flatMap(findMarkers);
  const raised: Feedback[] = [];
  for (const question of answered) {
    const { id, kind, section } = question;
    const answer = answers[id]?.trim() ?? "";
    const meaning = meaningOf(answer, kind);
    question.answer = answer;
    const placed = placements.find(({ ids }) => ids.includes(id));
    const block = markers.find((each) => questionKey(each) === questionKey(question))?.block;
    const proposed = meaning === "accept" ? [block ?? question.text] : meaning === "fact" ? [answer, block] : [];
    const stated = kind === "question" ? [`${question.text} ${answer}`] : proposed;
    const text = [...stated, wording[id]].filter(Boolean).join("\n\n");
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
    if (placed?.ids.some((each) => wording[each])) continue;
    if (meaning === "fact" && (kind === "question" || !placed || placed.check))
      ask(`Work in the author's answer. ${kind === "question" ? text : `On ${question.text}: ${answer}`}`);
    else if (placed?.check && placed.text && type !== "approve")
      ask(`Reword this so that it reads well, and add no fact: ${placed.text}`);
  }
  return raised;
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
