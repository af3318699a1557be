import type { Assignment, Draft, WritingContext } from "../../agents/assignment.js";
import { briefingOf } from "../../agents/material.js";
import type { Speaker } from "../../agents/speaker.js";
import { writeSection } from "../../agents/writer.js";
import type { Requirement, Subject } from "../../crew/crew.js";
import type { Strategy } from "../../crew/schema.js";
import { applyEdits, fitBody } from "../../document/patch.js";
import { findSection, type Section, sectionsOf } from "../../document/sections.js";
import { formatTarget, parseTarget } from "../../document/target.js";
import { statementsFor } from "../../evaluation/measures/content.js";
import { isFact } from "../../evaluation/measures/statements.js";
import { recordTry } from "../../ledger/feedback.js";
import { withAnswers } from "../../ledger/returned-markers.js";
import type { Change, Ledger } from "../../ledger/types.js";
import { addVersion, currentVersion } from "../../ledger/versions.js";
import { examine } from "../../run/examine.js";
import type { Session } from "../../run/session.js";
import { capOf, guardRules, stageOf } from "../../run/subject.js";
import { authorsFacts, vouchedBy } from "../facts.js";
import { describeGoal, lastScores } from "../goal.js";
import { guardEdits, type ProposedEdit, type Verdict } from "../guards.js";
import { assign } from "./assign.js";
import { skeleton } from "./skeleton.js";

interface Written extends Assignment {
  draft: Draft;
}

/** The writer drafts its sections, the guards judge each, and those let in make a new version. */
export async function writeSections(session: Session, ledger: Ledger, strategies: readonly Strategy[]): Promise<void> {
  const stage = stageOf(session, ledger);
  const speaker = await session.speaker(stage.agent, ledger);
  const version = currentVersion(ledger);
  const existing = version && (await examine(session, ledger)).subject;
  const { subject, assignments } = existing
    ? { subject: existing, assignments: await assign(session, ledger, speaker, existing) }
    : await skeleton(session, ledger, speaker);
  const redo = assignments.map((each) => each.title);
  const scores = lastScores(ledger);
  session.emit("edit:plan", {
    redo,
    kept: subject.sections.filter((section) => !assignments.some((each) => formatTarget(each.target) === section.id))
      .length,
    score: scores?.overall ?? null,
    target: stage.exits.quality_threshold?.overall ?? null,
  });

  const rules = guardRules(stage, subject);
  const instructions = strategies.flatMap((step) => step.instruction ?? []).join(" ");
  const goal = describeGoal(
    stage,
    version && { ...version, scores },
    capOf(session, ledger) - ledger.iteration,
    instructions,
  );
  const context = {
    subject,
    goal: [goal, version && `Redone in this try: ${redo.join("; ")}. Everything else is kept as it is.`]
      .filter(Boolean)
      .join("\n"),
    instructions,
    evidence: ledger.evidence,
    briefing: briefingOf(ledger, subject),
    strict: stage.invented === "refuse",
    ...rules,
  };
  const written = await draftAll(session, speaker, assignments, context);
  for (const { feedback, draft, target } of written) {
    recordTry(
      ledger,
      feedback,
      draft.declined.filter((each) => !draft.addresses.includes(each.feedback)),
    );
    for (const item of feedback) if (item.source !== "automated") item.section ??= formatTarget(target);
  }

  const edits = written
    .map((each) => ({ ...proposedEdit(each, ledger, subject), each }))
    .filter((edit) => edit.after !== edit.before);
  const verdicts = guardEdits(edits, rules);
  const judged = edits.flatMap((edit, index) => (verdicts[index] ? [{ ...edit, verdict: verdicts[index] }] : []));
  const admitted = judged.filter(({ verdict }) => verdict.reasons.length === 0);
  ledger.refusals = judged
    .filter((edit) => !admitted.includes(edit))
    .map(({ target, verdict }) => ({ section: formatTarget(target), reason: verdict.reasons.join(" ") }));
  if (version && admitted.length === 0) return;

  const bodies = admitted.map(({ target, after }) => ({ target, body: after }));
  const artifact = applyEdits(subject.artifact, bodies);
  const changes = admitted.map(({ each, verdict }) => {
    const id = each.target.kind === "new" ? findSection(sectionsOf(artifact), each.title)?.id : undefined;
    for (const item of each.feedback) if (item.source !== "automated" && id) item.section = id;
    return changeOf(
      session,
      { ...each, target: id ? parseTarget(id) : each.target },
      verdict,
      !version || !subject.sections.some((old) => old.id === formatTarget(each.target)),
    );
  });
  addVersion(ledger, session.put(artifact), stage.agent, changes);
}

/** A section whose calls fail twice is left for later, unless that would leave the try with nothing. */
async function draftAll(
  session: Session,
  speaker: Speaker,
  assignments: Assignment[],
  context: WritingContext,
): Promise<Written[]> {
  const draftOne = async (assignment: Assignment): Promise<Written[]> => {
    for (let tries = 0; tries < 2; tries++) {
      try {
        return [{ ...assignment, draft: await writeSection(speaker, assignment, context) }];
      } catch (error) {
        session.recordError(speaker.name, error);
      }
    }
    return [];
  };
  const written: Written[] = [];
  while (written.length === 0 && assignments.length > 0) {
    if (!speaker.small) written.push(...(await Promise.all(assignments.map(draftOne))).flat());
    else for (const assignment of assignments) written.push(...(await draftOne(assignment)));
  }
  return written;
}

function proposedEdit(
  { target, title, level, current, isEmpty, requirement, headings, feedback, draft }: Written,
  ledger: Ledger,
  { sections }: Subject,
): ProposedEdit {
  const text = draft.text.replace(/\r\n?/g, "\n").replace(/^@@ \S+\n/, "");
  const body = level > 0 ? fitBody(text, title, level) : text.replace(/^\s*\n/, "").trimEnd();
  const byPerson = feedback.some((item) => item.source === "user" && item.from === "user");
  const terse =
    isEmpty && requirement && !byPerson ? droppedLines(requirement, sections, formatTarget(target), body) : [];
  return {
    target,
    before: current,
    after: withAnswers([...terse, body].join("\n\n").trimEnd(), ledger.questions),
    headings,
    isEmpty,
    mayRemove: byPerson || feedback.flatMap((item) => item.remove ?? []),
  };
}

/** A section too terse to count as filled, such as "NPS 47", is written anew, but its facts are still the author's. */
function droppedLines(requirement: Requirement, sections: readonly Section[], target: string, body: string): string[] {
  const kept = vouchedBy(body);
  return statementsFor(requirement, sections)
    .filter((statement) => statement.section.id === target && isFact(statement))
    .map(({ lines }) => lines.map((line) => line.raw.trimEnd()).join("\n"))
    .filter((text) => authorsFacts(text).some(({ kind, key }) => kind !== "row" && !kept.has(key)));
}

function changeOf(
  session: Session,
  { target, title, draft, feedback }: Written,
  verdict: Verdict,
  added: boolean,
): Omit<Change, "id"> {
  const { rationale, linking } = session.crew.definition.tracking;
  return {
    section: formatTarget(target),
    title,
    kind: added ? "added" : "modified",
    description: draft.description,
    rationale: rationale ? draft.rationale : "",
    feedback: linking ? feedback.map((item) => item.id).filter((id) => draft.addresses.includes(id)) : [],
    removed: verdict.removed.length > 0 ? verdict.removed : undefined,
    flagged: verdict.flagged.length > 0 ? verdict.flagged : undefined,
  };
}
