import type { VNode } from "preact";
import { useMemo } from "preact/hooks";
import type { CheckpointDetail } from "../../../report/checkpoints.js";
import type { RunView } from "../../views.js";
import { useData } from "../api.js";
import { count, duration, label, moment, score } from "../wording.js";
import { Alert } from "./alert.js";
import { ChangeCard } from "./change-card.js";
import { ForkForm } from "./fork-form.js";

export function Checkpoint({ run, id, judged }: { run: RunView; id: string; judged: boolean }): VNode {
  const { data, problem } = useData<CheckpointDetail>(`/runs/${run.runId}/checkpoints/${id}`);
  const changes = useMemo(() => data?.changed.sections.map((each) => ({ ...each, changes: [] })) ?? [], [data]);
  if (!data) return <Alert problem={problem} />;
  const { step, node, next, at, gate, version, scores, calls, text, state, changed } = data;
  const facts = [
    ["Version", version ?? "–"],
    ["Gate", gate ? label(gate) : "–"],
    ...Object.entries(scores).map(([name, value]) => [label(name), score(value)]),
  ];
  return (
    <div class="stack">
      <section>
        <p class="eyebrow">
          Step {step} · {moment(at)}
        </p>
        <h2 class="large">{label(node ?? "start")}</h2>
        <p class="quiet">
          {next.length > 0 ? `Next: ${next.map(label).join(", ").toLowerCase()}` : "The run ends here."}
        </p>
        <dl class="figures small">
          {facts.map(([name, value]) => (
            <div key={name}>
              <dt>{name}</dt>
              <dd>{value}</dd>
            </div>
          ))}
        </dl>
        {!judged && typeof scores.overall === "number" && (
          <p class="quiet">These scores are by code alone, without the reviewers.</p>
        )}
        <ForkForm run={run} checkpoint={id} />
      </section>
      <section>
        <h2>Changed in this step</h2>
        {changes.length === 0 && <p class="quiet">The text did not change.</p>}
        {changes.map((change) => (
          <ChangeCard key={change.section} change={change} />
        ))}
      </section>
      <section>
        <h2>Prompts and replies</h2>
        {calls.length === 0 && <p class="quiet">No model was called.</p>}
        {calls.map(({ key, agent, task, section, model, prompt, reply, error, usage, ms }) => (
          <details key={key + reply} class="fold">
            <summary>
              <strong>{label(agent || task)}</strong>
              <span class="quiet">
                {[task, section, model, count(usage.inputTokens + usage.outputTokens, "token"), duration(ms)]
                  .filter(Boolean)
                  .join(" · ")}
              </span>
            </summary>
            <pre class="raw">{prompt.join("\n\n")}</pre>
            <p class="eyebrow">Reply{error && `, not used: ${error}`}</p>
            <pre class="raw">{reply}</pre>
          </details>
        ))}
      </section>
      <section>
        <h2>State</h2>
        <details class="fold">
          <summary>
            <strong>The text</strong>
          </summary>
          <pre class="raw">{text || "There is no draft yet."}</pre>
        </details>
        <details class="fold">
          <summary>
            <strong>All that the run knows</strong>
            <span class="quiet">{changed.state.length > 0 && `changed: ${changed.state.join(", ")}`}</span>
          </summary>
          <pre class="raw">{JSON.stringify(state, null, 2)}</pre>
        </details>
      </section>
    </div>
  );
}
