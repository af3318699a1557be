import type { VNode } from "preact";
import type { RunView, TimelineStep } from "../../views.js";
import { useData } from "../api.js";
import { Alert } from "../parts/alert.js";
import { Checkpoint } from "../parts/checkpoint.js";
import { label, score } from "../wording.js";

export function Timeline({ run, step }: { run: RunView; step?: string }): VNode {
  const { data: steps, problem } = useData<TimelineStep[]>(`/runs/${run.runId}/checkpoints`, {
    stamp: run.stamp + run.status,
    live: run.status === "running",
  });
  if (!steps) return <Alert problem={problem} />;
  const chosen = steps.find((each) => String(each.step) === step) ?? steps.at(-1);
  if (!chosen)
    return <p class="quiet">This run has no checkpoints: it has taken no step yet, or its crew keeps none.</p>;
  return (
    <div class="timeline">
      <ol aria-label="Checkpoints">
        {steps.map((each) => (
          <li key={each.id} class={each.gate ?? ""}>
            <a href={`#/runs/${run.runId}/timeline/${each.step}`} aria-current={each === chosen ? "step" : undefined}>
              <strong>{label(each.node ?? "start")}</strong>
              <small>
                Step {each.step} · iteration {each.iteration}
                {each.gate === "failed" && steps[each.step - 1]?.gate !== "failed" && " · gate failed"}
                {typeof each.scores.overall === "number" &&
                  ` · ${each.judged ? "score" : "by code alone"} ${score(each.scores.overall)}`}
              </small>
            </a>
          </li>
        ))}
      </ol>
      <Checkpoint run={run} id={chosen.id} judged={chosen.judged} />
    </div>
  );
}
