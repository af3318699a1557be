import { type Analysis, analyse } from "../../agents/analyst.js";
import { fullMaterial } from "../../agents/material.js";
import type { Subject } from "../../crew/crew.js";
import { documentOf } from "../../document/artifact.js";
import { targetOf } from "../../evaluation/checklist.js";
import { sourceQuoted } from "../../evaluation/quotes.js";
import { unservedText } from "../../evaluation/requirements.js";
import { raise } from "../../ledger/feedback.js";
import { ask, MOST_QUESTIONS } from "../../ledger/questions.js";
import { addSources } from "../../ledger/sources.js";
import type { Attempt, Ledger } from "../../ledger/types.js";
import { currentVersion } from "../../ledger/versions.js";
import { research } from "../../run/research.js";
import { retryUntilValid, type Session } from "../../run/session.js";
import { artifactOf, stageOf, storeSource, subjectOf } from "../../run/subject.js";
import { locateConflicts } from "../../sources/conflicts.js";
import { locate } from "../../sources/locate.js";
import { askOpeningQuestions } from "../conclude.js";
import type { NodeOutcome } from "../routes.js";

/** The analyst reads for the decision, maps the author's headings, gathers evidence, and lists gaps and questions. */
export async function analyseNode(session: Session, ledger: Ledger): Promise<NodeOutcome<"analyse">> {
  const { analyst = "" } = stageOf(session, ledger);
  const version = currentVersion(ledger);
  const artifact = version ? await artifactOf(session, version) : documentOf("");
  const read = (): Promise<Subject> => subjectOf(session, ledger, artifact);
  const first = await read();
  const found = await research(session, ledger, analyst, () => fullMaterial(first));
  addSources(
    ledger,
    found.map((source) => storeSource(session, source)),
  );

  const analysis = await gatedAnalysis(session, ledger, analyst, await read());
  ledger.mapping = Object.fromEntries(analysis.mapping.map(({ required, sections }) => [required, sections]));
  ledger.unserved = unservedText(first, ledger.mapping);
  const subject = await read();
  const { reading } = analysis;
  ledger.reading = reading && {
    ...reading,
    conflicts: locateConflicts(subject.sources, reading.conflicts),
    against: (reading.against ?? []).flatMap((quote) => locate(subject.sources, quote) ?? []),
  };
  ledger.evidence = analysis.evidence.flatMap((each) => {
    const source = sourceQuoted(subject.sources, each.quote);
    return source ? [{ ...each, source: source.name }] : [];
  });
  for (const gap of analysis.gaps.filter((each) => each.text.trim())) {
    raise(ledger, {
      source: "agent",
      from: analyst,
      priority: "should",
      section: targetOf(gap.for, subject),
      text: gap.text,
    });
  }
  for (const question of analysis.questions.filter((each) => each.text.trim()).slice(0, MOST_QUESTIONS)) {
    ask(ledger, { kind: "question", text: question.text, section: targetOf(question.for, subject), marked: false });
  }
  if (version) return "input";
  return askOpeningQuestions(session, ledger) ? "questions" : "brief";
}

/** The analyst's own gate: its quotes must exist. After one retry, those that do not are dropped. */
async function gatedAnalysis(session: Session, ledger: Ledger, agent: string, subject: Subject): Promise<Analysis> {
  const speaker = await session.speaker(agent, ledger);
  let faults: string[] = [];
  for (let attempt = 0; ; attempt++) {
    const analysis = await retryUntilValid(session, agent, () => analyse(speaker, subject, faults));
    faults = analysis.evidence.map((each) => each.quote).filter((quote) => !sourceQuoted(subject.sources, quote));
    const passed = faults.length === 0;
    const retry = !passed && attempt === 0;
    const record: Attempt = {
      stage: ledger.stage,
      agent,
      iteration: 0,
      attempt,
      version: null,
      passed,
      checks: [
        { name: "unfoundQuotes", required: "≤ 0", actual: faults.length, passed, gap: faults.length, advisory: false },
      ],
      refusals: [],
      next: retry ? "retry" : "continue",
      strategies: retry ? ["quote exactly"] : [],
    };
    ledger.attempts.push(record);
    session.emit("gate", record);
    if (!retry) return analysis;
  }
}
