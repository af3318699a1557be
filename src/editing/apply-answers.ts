import type { Subject } from "../crew/crew.js";
import { documentOf } from "../document/artifact.js";
import { findMarkers } from "../document/markers.js";
import { subtree } from "../document/sections.js";
import { newSection } from "../document/target.js";
import { fillOf } from "../evaluation/requirements.js";
import { meaningOf, settledText, withAnswers } from "../ledger/answers.js";
import { raise } from "../ledger/feedback.js";
import { questionKey } from "../ledger/questions.js";
import { addSources } from "../ledger/sources.js";
import type { Feedback, Ledger, Question } from "../ledger/types.js";
import { addVersion, currentVersion } from "../ledger/versions.js";
import type { Session } from "../run/session.js";
import { artifactOf, storeSource, subjectOf } from "../run/subject.js";
import { changesBetween } from "./apply-fixes.js";

/** Answers become sources and take their markers' places. Returns the feedback that asks the writer to work them in. */
export async function applyAnswers(
  session: Session,
  ledger: Ledger,
  answers: Record<string, string>,
): Promise<Feedback[]> {
  const answered = ledger.questions.filter((question) => Object.hasOwn(answers, question.id));
  if (answered.length === 0) return [];
  const version = currentVersion(ledger);
  const before = version ? await artifactOf(session, version) : documentOf("");
  const subject = await subjectOf(session, ledger, before);
  const markers = Object.values(before.files).flatMap(findMarkers);
  const raised: Feedback[] = [];
  for (const question of answered) {
    const answer = answers[question.id]?.trim() ?? "";
    const meaning = meaningOf(answer, question.kind);
    question.answer = answer;
    const block = markers.find((each) => questionKey(each) === questionKey(question))?.block;
    const text =
      question.kind === "question" ? `${question.text} ${answer}` : settledText({ ...question, block }, answer);
    if (text)
      addSources(ledger, [storeSource(session, { name: `The author's answer ${question.id}`, kind: "answer", text })]);
    if (question.kind === "proposal" && !(block && meaning === "fact")) continue;
    if (meaning === "unknown" || meaning === "waived") closeRequirement(ledger, subject, question, meaning);
    else {
      const { section } = question;
      raised.push(
        raise(ledger, {
          source: "user",
          from: question.id,
          priority: "should",
          section,
          text: `Work in the author's answer. ${block ? `On ${question.text}: ${answer}` : text}`,
        }),
      );
    }
  }
  if (version) {
    const files = Object.entries(before.files).map(([path, text]) => [path, withAnswers(text, answered)]);
    const after = { ...before, files: Object.fromEntries(files) };
    addVersion(ledger, session.put(after), "user", changesBetween(before, after, "A person answered its questions."));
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
