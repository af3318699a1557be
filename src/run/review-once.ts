import type { Review } from "../agents/review.js";
import { castBallot } from "../agents/reviewer.js";
import type { Crew, Subject } from "../crew/crew.js";
import type { Stage } from "../crew/schema.js";
import { checklistOf } from "../evaluation/checklist.js";
import type { Judgement } from "../evaluation/scores.js";
import { carries } from "../evaluation/vote.js";
import { NO_USAGE } from "../models/usage.js";
import type { ScoreResult } from "../report/result.js";
import { type Models, openModels } from "./models.js";
import type { ScoreOptions } from "./options.js";
import { settingsWith } from "./settings.js";

/** A crew's models, for calls that no run stores. */
export function openUnstoredModels(
  crew: Crew,
  subject: Pick<Subject, "inputs">,
  options: ScoreOptions,
): Promise<Models> {
  return openModels({
    crew,
    settings: settingsWith({ inputs: subject.inputs }, options),
    given: options,
    journal: { find: async () => undefined, record: async () => {} },
    spent: NO_USAGE,
    signal: options.signal ?? new AbortController().signal,
    emit: () => {},
  });
}

/** One review outside any run, by the panel or, where there is none, by the stage's agent. */
export async function reviewOnce(
  crew: Crew,
  stage: Stage,
  subject: Subject,
  options: ScoreOptions,
  { models: opened, ...more }: Partial<Pick<Review, "briefing" | "objections">> & { models?: Models } = {},
): Promise<Judgement & Pick<ScoreResult, "findings"> & { carried?: boolean }> {
  const models = opened ?? (await openUnstoredModels(crew, subject, options));
  const panel = Object.keys(stage.panel.reviewers);
  const items = checklistOf(stage, subject.required, panel.length > 0 ? undefined : stage.agent);
  const review = { subject, items, feedback: [], earlier: [], objections: 0, ...more };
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
