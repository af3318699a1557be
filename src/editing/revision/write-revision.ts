import { briefingOf } from "../../agents/material.js";
import type { Outline } from "../../agents/record-kind.js";
import type { Part } from "../../agents/reviser.js";
import { revise } from "../../agents/reviser.js";
import type { Strategy } from "../../crew/schema.js";
import type { Artifact } from "../../document/artifact.js";
import { documentOf, mainText } from "../../document/artifact.js";
import { sectionsOf, slug } from "../../document/sections.js";
import { openFeedback, recordTry } from "../../ledger/feedback.js";
import { withAnswers } from "../../ledger/returned-markers.js";
import type { Ledger } from "../../ledger/types.js";
import { currentVersion } from "../../ledger/versions.js";
import type { Session } from "../../run/session.js";
import { retryUntilValid } from "../../run/session.js";
import { artifactOf, capOf, stageOf, subjectOf } from "../../run/subject.js";
import { describeGoal, lastScores } from "../goal.js";
import { wordLimit } from "../length.js";
import { lockedAndWarned } from "../locks.js";
import { applyRevision } from "./apply-revision.js";
import { blocksOf } from "./blocks.js";
import { RevisionError } from "./plan-revision.js";

/** The writer revises the whole document, or fixes its own draft. The result waits in the ledger for the gate. */
export async function writeRevision(session: Session, ledger: Ledger, strategies: readonly Strategy[]): Promise<void> {
  const stage = stageOf(session, ledger);
  const speaker = await session.speaker(stage.agent, ledger);
  const { draft } = ledger;
  const version = currentVersion(ledger);
  const before = draft ? await session.get<Artifact>(draft.artifact) : await workingArtifact(session, ledger);
  const subject = await subjectOf(session, ledger, before);
  const locked = version ? lockedAndWarned(session, ledger, subject.sections) : new Set<string>();
  const blocks = blocksOf(before, locked);
  const feedback = openFeedback(ledger).filter((item) => !item.declinedBecause);
  const scores = lastScores(ledger);
  const instructions = strategies.flatMap((step) => step.instruction ?? []).join(" ");
  const target = stage.exits.quality_threshold?.overall ?? null;
  if (!draft)
    session.emit("edit:plan", {
      redo: ["the whole document"],
      kept: locked.size,
      score: scores?.overall ?? null,
      target,
    });

  // A reply is applied to check it, and need not be applied again.
  const applied = new WeakMap<readonly Part[], ReturnType<typeof applyRevision>>();
  const reply = await retryUntilValid(session, speaker.name, () =>
    revise(speaker, {
      stage,
      subject,
      blocks,
      feedback,
      briefing: briefingOf(ledger, subject),
      goal: describeGoal(
        stage,
        version && { ...version, scores },
        capOf(session, ledger) - ledger.iteration,
        instructions,
      ),
      limit: wordLimit(stage, subject, session.settings.words),
      outline: version || draft ? undefined : (subject.records[stage.outlineFrom ?? ""] as Outline | undefined),
      faults: draft?.faults ?? [],
      complain: (parts) => complaintFrom(() => applied.set(parts, applyRevision(before, blocks, parts))),
    }),
  );
  const { artifact, notes, refusals } = applied.get(reply.parts) ?? applyRevision(before, blocks, reply.parts);
  for (const { section } of refusals)
    session.warn(`The writer tried to change the locked section “${section}”, which is kept as it was.`);
  recordTry(ledger, feedback, reply.declined);
  const files = Object.entries(artifact.files).map(([path, text]) => [path, withAnswers(text, ledger.questions)]);
  const revised = { ...artifact, files: Object.fromEntries(files) };
  const known = new Set(feedback.map(({ id }) => id));
  ledger.refusals = [];
  ledger.draft = {
    artifact: session.put(version ? revised : named(revised)),
    checked: draft?.checked,
    supports: draft?.supports,
    retries: draft?.retries ?? 0,
    faults: draft?.faults ?? [],
    notes: [
      ...(draft?.notes ?? []),
      ...notes.map((note) => ({ ...note, feedback: note.feedback.filter((id) => known.has(id)) })),
    ],
    sums: [...(draft?.sums ?? []), ...reply.sums],
    removals: [...(draft?.removals ?? []), ...reply.removals],
    questions: reply.questions.length > 0 ? reply.questions : (draft?.questions ?? []),
    serves: [...(draft?.serves ?? []), ...reply.serves],
  };
}

/** The working version, or the empty artifact from which a first draft is made. */
export async function workingArtifact(session: Session, ledger: Ledger): Promise<Artifact> {
  const version = currentVersion(ledger);
  if (version) return artifactOf(session, version);
  const { artifact, main } = stageOf(session, ledger);
  return artifact === "folder"
    ? { ...documentOf("", main), folder: { name: "", binaries: {}, executable: [] } }
    : documentOf("");
}

function complaintFrom(apply: () => void): string | undefined {
  try {
    apply();
    return undefined;
  } catch (error) {
    if (error instanceof RevisionError) return error.message;
    throw error;
  }
}

/** A new folder takes the name in its front matter, or else its title. */
function named(artifact: Artifact): Artifact {
  if (!artifact.folder) return artifact;
  const name =
    /^name: *(.+)/m.exec(mainText(artifact))?.[1] ?? sectionsOf(artifact).find(({ level }) => level > 0)?.title;
  return { ...artifact, folder: { ...artifact.folder, name: slug(name ?? "") } };
}
