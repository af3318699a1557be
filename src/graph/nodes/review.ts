import { briefingOf, fullMaterial, sourceMaterial } from "../../agents/material.js";
import { abstention, castBallot } from "../../agents/reviewer.js";
import { checklistOf } from "../../evaluation/checklist.js";
import { openFeedback } from "../../ledger/feedback.js";
import type { Ballot, Ledger } from "../../ledger/types.js";
import { lineage } from "../../ledger/versions.js";
import { editsWhole } from "../../run/editing-mode.js";
import { examine } from "../../run/examine.js";
import { research } from "../../run/research.js";
import type { Session } from "../../run/session.js";
import { stageOf, storeSource } from "../../run/subject.js";
import type { NodeOutcome } from "../routes.js";

/** One reviewer's sealed ballot. A reviewer that fails abstains. The ledger is left as it is. */
export async function reviewNode(
  session: Session,
  ledger: Ledger,
  reviewer: string,
): Promise<{ outcome: NodeOutcome<"review">; ballot: Ballot }> {
  const stage = stageOf(session, ledger);
  const { subject, version } = await examine(session, ledger);
  const last = lineage(ledger, version.id).find((each) => each.ballots)?.ballots ?? [];
  const earlier = (await Promise.all(last.map((hash) => session.get<Ballot>(hash)))).find(
    (each) => each.reviewer === reviewer,
  );
  // An agent with another job in the stage has already used its tools there.
  const found =
    reviewer === stage.analyst ? [] : await research(session, ledger, reviewer, () => fullMaterial(subject));
  const speaker = await session.speaker(reviewer, ledger);
  const isInput = version.author === "input";
  const open = openFeedback(ledger).filter((item) => item.source !== "automated");
  const declined = ledger.feedback.filter((item) => item.stage === ledger.stage && item.status === "declined");
  let ballot: Ballot;
  try {
    ballot = await castBallot(speaker, {
      subject,
      items: checklistOf(stage, subject.required),
      // Nothing has been written for the input, so there is nothing to rule on.
      feedback: isInput ? [] : open,
      raised: [...(isInput ? open : []), ...declined],
      briefing: briefingOf(ledger, subject),
      checked: !isInput && (await editsWhole(session, ledger)),
      earlier: earlier?.answers ?? [],
      // They are slow for a small model to write, and a version that fails the gate is about to be revised.
      objections: speaker.small && !version.gate?.passed ? 0 : stage.panel.objections,
      found: sourceMaterial(found),
    });
  } catch (error) {
    ballot = abstention(reviewer, session.recordError(reviewer, error));
  }
  session.emit("ballot", { reviewer, vote: ballot.vote, reason: ballot.reason });
  return { outcome: "cast", ballot: { ...ballot, sources: found.map((source) => storeSource(session, source)) } };
}
