import { checklistOf } from "../evaluation/checklist.js";
import { sectionMentioning, sectionQuoted } from "../evaluation/quotes.js";
import { openFeedback } from "../ledger/feedback.js";
import type { Answer, Ballot, Ledger } from "../ledger/types.js";
import { lineage } from "../ledger/versions.js";
import { recordMeasures, recordScores } from "./examine.js";
import type { Session } from "./session.js";
import { stageOf } from "./subject.js";

/**
 * Scores a version that a person or code made from a reviewed one, with no model call. The panel's answers stand as far
 * as their quotes do; one that rests on a proposal counts once that is accepted.
 */
export async function carryScores(session: Session, ledger: Ledger): Promise<void> {
  const examined = await recordMeasures(session, ledger);
  const { version, subject } = examined;
  const line = lineage(ledger, version.id);
  const judged = line.filter((each) => each.ballots ?? each.selfCheck);
  const reviewed = judged.find(({ artifact }) => artifact === version.artifact) ?? judged[0];
  if (!reviewed || reviewed === version) return;
  const stage = stageOf(session, ledger);
  // Nobody has read what the writer did since.
  const unread = line.slice(0, line.indexOf(reviewed)).some(({ author }) => author === stage.agent);
  if (unread && reviewed.artifact !== version.artifact) return;
  const carried = (answer: Answer): Answer => {
    if (!answer.yes || !answer.quote) return answer;
    if (sectionQuoted(subject.sections, answer.quote)) return { ...answer, proposed: undefined };
    return sectionMentioning(subject.sections, answer.quote) ? answer : { ...answer, yes: false };
  };
  const hashes = reviewed.ballots ?? [reviewed.selfCheck ?? ""];
  const cast = await Promise.all(hashes.map((hash) => session.get<Ballot>(hash)));
  recordScores(stage, examined, {
    items: checklistOf(stage, subject.required, reviewed.ballots ? undefined : stage.agent),
    ballots: cast.map((ballot) => ({ ...ballot, answers: ballot.answers.map(carried) })),
    faulted: openFeedback(ledger).flatMap(({ priority, metric }) => (priority === "must" && metric) || []),
  });
}
