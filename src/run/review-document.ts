import { analyse } from "../agents/analyst.js";
import { type Audit, audit } from "../agents/auditor.js";
import { describeReading, quoted } from "../agents/material.js";
import type { Source, Subject } from "../crew/crew.js";
import { trueResultOf } from "../editing/revision/sums.js";
import { assess } from "../evaluation/assess.js";
import { mapRequirements, unservedText } from "../evaluation/requirements.js";
import { computeScores, targetsOf } from "../evaluation/scores.js";
import { MOST_QUESTIONS } from "../ledger/questions.js";
import { objectionsOf } from "../report/for-the-author.js";
import type { ReviewFault, ReviewResult } from "../report/result.js";
import { locateConflicts } from "../sources/conflicts.js";
import { locate } from "../sources/locate.js";
import { resolveQueries } from "../sources/table-query.js";
import { callUnstored } from "./call-code.js";
import type { Material, ScoreOptions } from "./options.js";
import { readSubject } from "./read-subject.js";
import { openUnstoredModels, reviewOnce } from "./review-once.js";

/** Reviews a document without rewriting it: the analyst's reading, a check of its facts, and the panel's vote. */
export async function reviewDocument(
  input: NonNullable<Material["input"]>,
  options: Omit<ScoreOptions, "judge"> = {},
): Promise<ReviewResult> {
  const { crew, stage, subject: read, file, warnings } = await readSubject(input, options);
  const models = await openUnstoredModels(crew, read, options);
  const speaker = (name: string): ReturnType<typeof models.speaker> => models.speaker(name, 0, options.brief ?? "");
  const checker = speaker(stage.factCheck ?? Object.keys(stage.panel.reviewers)[0] ?? stage.agent);
  if (checker.small) warnings.push("A small model cannot check facts, so no conflict, sum or claim was checked.");
  const [analysis, audited] = await Promise.all([
    stage.analyst ? analyse(speaker(stage.analyst), read, []) : undefined,
    checker.small ? undefined : audit(checker, read),
  ]);
  const mapping = Object.fromEntries(analysis?.mapping.map(({ required, sections }) => [required, sections]) ?? []);
  const guidance = Object.fromEntries(
    read.required.flatMap(({ key, guidance }) => (guidance ? [[key, guidance]] : [])),
  );
  const subject = {
    ...read,
    required: mapRequirements(read.sections, stage.sections, {
      mapping,
      guidance: { ...unservedText(read, mapping), ...guidance },
    }),
  };

  const faults = audited ? faultsOf(audited, subject.sources, warnings) : [];
  const conflicts = locateConflicts(subject.sources, audited?.conflicts ?? []);
  const against = (analysis?.reading?.against ?? []).flatMap((quote) => locate(subject.sources, quote) ?? []);
  const sums = faults.filter(({ kind }) => kind === "sum").map(({ why }) => why);
  const briefing = analysis?.reading
    ? [quoted("reading", describeReading({ ...analysis.reading, conflicts, against, sums }))]
    : [];
  const objections = stage.panel.objections || 3;
  const panel = await reviewOnce(crew, stage, subject, options, { models, briefing, objections });
  const { measures, gate } = await assess(stage, subject, crew.code.measures, callUnstored(crew, options.signal));
  const ballots = panel.ballots.map(({ reviewer, vote, reason }) => ({ reviewer, vote, reason }));
  return {
    file,
    crew: crew.definition.name,
    ready: gate.passed && faults.length === 0 && (panel.carried ?? ballots.every(({ vote }) => vote === "complete")),
    ballots,
    scores: computeScores(stage, measures, panel),
    targets: targetsOf(stage),
    objections: objectionsOf(panel.ballots, []).slice(0, objections),
    faults,
    against,
    questions: (analysis?.questions ?? [])
      .slice(0, MOST_QUESTIONS)
      .map(({ for: key, text }) => ({ line: lineOf(subject, key), text })),
    sources: subject.sources.filter(({ kind }) => kind === "context").map(({ name }) => name),
    warnings,
    usage: models.usage(),
  };
}

/** The faults whose quotes code finds, and of the sums only those that code finds wrong. */
function faultsOf(audited: Audit, sources: readonly Source[], warnings: string[]): ReviewFault[] {
  const document = sources.filter(({ kind }) => kind === "input");
  const sums = audited.sums.flatMap(({ quote, formula, result }) => {
    const value = trueResultOf({ formula: resolveQueries(formula, sources).formula, result }, quote);
    return value === undefined ? [] : { quote, why: `${formula} comes to ${value}, not ${result}.` };
  });
  const conflicts = audited.conflicts.map(({ first, second, why }) =>
    locate(document, first) ? { quote: first, other: second, why } : { quote: second, other: first, why },
  );
  const kinds = { conflict: conflicts, sum: sums, impossible: audited.impossible, unsupported: audited.unsupported };
  return (Object.keys(kinds) as ReviewFault["kind"][]).flatMap((kind) =>
    kinds[kind].flatMap((fault): ReviewFault[] => {
      const at = locate(document, fault.quote);
      const against = "other" in fault ? locate(sources, String(fault.other)) : undefined;
      if (at && (against || kind !== "conflict"))
        return [{ kind, line: Number(/\d+/.exec(at.place)?.[0]), quote: at.passage, why: fault.why, against }];
      warnings.push(`The model reported a fault with a quote that code could not find: ${fault.why}`);
      return [];
    }),
  );
}

function lineOf({ required, sections }: Subject, key: string | null): number {
  const id = required.find((each) => each.key === key)?.sections[0];
  return sections.find((section) => section.id === id)?.line ?? 1;
}
