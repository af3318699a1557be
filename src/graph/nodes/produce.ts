import { fullMaterial, quoted } from "../../agents/material.js";
import { speak } from "../../agents/speaker.js";
import type { Strategy } from "../../crew/schema.js";
import { type Artifact, documentOf } from "../../document/artifact.js";
import { applyFixes } from "../../editing/apply-fixes.js";
import { writeRevision } from "../../editing/revision/write-revision.js";
import { writeSections } from "../../editing/sections/write-sections.js";
import { missedChecks, strategiesOfTry } from "../../evaluation/gate.js";
import { openFeedback } from "../../ledger/feedback.js";
import { addSources } from "../../ledger/sources.js";
import type { Check, Ledger } from "../../ledger/types.js";
import { addVersion, currentVersion } from "../../ledger/versions.js";
import { ModelError } from "../../models/model-error.js";
import { editsWhole } from "../../run/editing-mode.js";
import { recordMeasures } from "../../run/examine.js";
import { research } from "../../run/research.js";
import { retryUntilValid, type Session } from "../../run/session.js";
import { artifactOf, capOf, recordsOf, sourcesOf, stageOf, storeSource, subjectOf } from "../../run/subject.js";
import { openContest, takeGiven, varietyFor } from "../candidates.js";
import type { NodeOutcome } from "../routes.js";

/** One try by the stage's agent. On a retry, the ladder says how. */
export async function produceNode(session: Session, ledger: Ledger): Promise<NodeOutcome<"produce">> {
  const stage = stageOf(session, ledger);
  const version = currentVersion(ledger);
  const previous = version && (await artifactOf(session, version));
  if (ledger.draft) {
    await writeRevision(session, ledger, []);
    return "written";
  }
  if (ledger.attempt === 0) {
    if (!ledger.contest) startIteration(session, ledger);
    const input = ledger.contest?.queue[0]?.input;
    if (input) {
      await takeGiven(session, ledger, input);
      ledger.tried = false;
      return "written";
    }
    const subject = await subjectOf(session, ledger, previous ?? documentOf(""));
    const found = await research(session, ledger, stageOf(session, ledger).agent, () => fullMaterial(subject));
    addSources(
      ledger,
      found.map((source) => storeSource(session, source)),
    );
  }

  const missed = missedChecks(version?.gate);
  const strategies = strategiesOfTry(stage, ledger);
  if (strategies.length === 0 || strategies.some((step) => step.instruction ?? step.search)) {
    const told = [...strategies, ...(await varietyFor(session, ledger))];
    if (stage.artifact === "record") await produceRecord(session, ledger, previous, missed, told);
    else await write(session, ledger, told);
  } else ledger.refusals = [];
  // Fixes in code work on a version, so after a whole revision the gate runs them once it has let the draft in.
  if (!ledger.draft && strategies.some((step) => step.fix)) {
    await recordMeasures(session, ledger);
    await applyFixes(session, ledger, strategies);
  }
  ledger.tried = true;
  return "written";
}

async function write(session: Session, ledger: Ledger, strategies: readonly Strategy[]): Promise<void> {
  try {
    if (await editsWhole(session, ledger)) return await writeRevision(session, ledger, strategies);
  } catch (error) {
    if (!(error instanceof ModelError && error.fault === "no_revision")) throw error;
    ledger.bySection = true;
  }
  await writeSections(session, ledger, strategies);
}

function startIteration(session: Session, ledger: Ledger): void {
  ledger.iteration++;
  session.emit("iteration:start", { stage: ledger.stage, iteration: ledger.iteration, cap: capOf(session, ledger) });
  if (ledger.iteration === 1) openContest(session, ledger);
}

async function produceRecord(
  session: Session,
  ledger: Ledger,
  previous: Artifact | undefined,
  missed: Check[],
  strategies: Strategy[],
): Promise<void> {
  const { agent, record = "" } = stageOf(session, ledger);
  const kind = session.crew.code.records[record];
  if (!kind) throw new Error(`There is no record ${record}.`);
  const speaker = await session.speaker(agent, ledger);
  const feedback = openFeedback(ledger).filter((item) => item.source !== "automated");
  const { artifact, sources = [] } = await kind.produce({
    inputs: session.settings.inputs,
    sources: await sourcesOf(session, ledger),
    records: await recordsOf(session, ledger),
    previous,
    missed,
    strategies,
    feedback: feedback.map((item) => item.text),
    findings: openFeedback(ledger).flatMap((item) => (item.source === "automated" ? item.text : [])),
    small: speaker.small,
    ask: ({ data, material = [], ...task }) =>
      retryUntilValid(session, agent, () =>
        speak(speaker, { ...task, material: [...material, data === undefined ? "" : quoted("data", data)] }),
      ),
    once: (name, work) => session.once(ledger, name, work),
  });
  const [issue] = kind.schema?.safeParse(artifact.data).error?.issues ?? [];
  if (issue)
    throw new Error(`The ${record} record does not fit its schema, at ${issue.path.join(".")}: ${issue.message}`);
  addSources(
    ledger,
    sources.map((source) => storeSource(session, source)),
  );
  for (const item of feedback) item.triedIn = [...new Set([...item.triedIn, ledger.iteration])];
  addVersion(ledger, session.put(artifact), agent, [
    {
      section: ledger.stage,
      title: ledger.stage,
      kind: previous ? "modified" : "added",
      description: `${previous ? "Remade" : "Made"} the ${record} record.`,
      rationale: strategies.map((step) => step.name).join("; ") || (feedback[0]?.text ?? "The stage calls for it."),
      feedback: feedback.map((item) => item.id),
    },
  ]);
}
