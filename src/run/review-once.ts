import { castBallot } from "../agents/reviewer.js";
import type { Crew, Subject } from "../crew/crew.js";
import type { Stage } from "../crew/schema.js";
import { checklistOf } from "../evaluation/checklist.js";
import type { Judgement } from "../evaluation/scores.js";
import { carries } from "../evaluation/vote.js";
import { NO_USAGE } from "../models/usage.js";
import type { ScoreResult } from "../report/result.js";
import { openModels } from "./models.js";
import type { ScoreOptions } from "./options.js";
import { settingsWith } from "./settings.js";

/** One review outside any run, by the panel or, where there is none, by the stage's agent. */
export async function reviewOnce(
  crew: Crew,
  stage: Stage,
  subject: Subject,
  options: ScoreOptions,
): Promise<Judgement & Pick<ScoreResult, "findings"> & { carried?: boolean }> {
  const models = await openModels({
    crew,
    settings: settingsWith({ inputs: subject.inputs }, options),
    given: options,
    journal: { find: async () => undefined, record: async () => {} },
    spent: NO_USAGE,
    signal: options.signal ?? new AbortController().signal,
    emit: () => {},
  });
  const panel = Object.keys(stage.panel.reviewers);
  const items = checklistOf(stage, subject.required, panel.length > 0 ? undefined : stage.agent);
  const review = { subject, items, feedback: [], earlier: [], objections: 0 };
  const judges = panel.length > 0 ? panel : [stage.agent];
  const ballots = await Promise.all(
    judges.map((name) => castBallot(models.speaker(name, 0, options.brief ?? ""), review)),
  );
  const findings = ballots.flatMap(({ reviewer, feedback }) =>
    feedback.map(({ section, text, priority }) => ({
      line: subject.sections.find((each) => each.id === section)?.line ?? 1,
      message: text,
      measure: reviewer,
      priority,
    })),
  );
  const faulted = ballots.flatMap(({ feedback }) =>
    feedback.flatMap(({ priority, metric }) => (priority === "must" && metric ? [metric] : [])),
  );
  const votes = Object.fromEntries(ballots.map(({ reviewer, vote }) => [reviewer, vote]));
  return { items, ballots, faulted, findings, carried: panel.length > 0 ? carries(stage.panel, votes) : undefined };
}
