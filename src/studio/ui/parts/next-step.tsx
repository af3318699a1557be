import type { VNode } from "preact";
import { useRef } from "preact/hooks";
import type { ResumeRequest } from "../../resume-request.js";
import type { RunView } from "../../views.js";
import { useAction } from "../api.js";
import { label } from "../wording.js";
import { Alert, ResumeAlert } from "./alert.js";

const LIMITS: Record<string, Record<string, string>> = {
  max_iterations: { maxIterations: "Iterations in all" },
  timeout: { timeout: "Time in all, such as 45m" },
  budget: { maxTokens: "Tokens in all", maxCost: "Cost in all" },
};

/** Where the run stands, and what a person can do about it. */
export function NextStep({ run }: { run: RunView }): VNode {
  const { status, runId, pending } = run;
  const { busy, problem, send } = useAction();
  const form = useRef<HTMLFormElement>(null);
  const resume = (edited?: ResumeRequest["edited"]): void => {
    const fields = [...new FormData(form.current ?? undefined)].filter(([, value]) => value !== "");
    const { brief, ...limits } = Object.fromEntries(
      fields.map(([name, value]) => [name, name.startsWith("max") ? Number(value) : value]),
    );
    send(`/runs/${runId}/resume`, {
      ...limits,
      edited,
      decision: brief && { type: "restart", brief, at: pending?.id },
    });
  };
  const limits = Object.entries((status === "stopped" && LIMITS[run.exitReason ?? ""]) || {});
  const canResume =
    limits.length > 0 ||
    ["failed", "interrupted"].includes(status) ||
    (status === "stopped" && run.exitReason === "no_model");
  const submit = (event: Event): void => {
    event.preventDefault();
    resume();
  };
  return (
    <form class={`next-step ${status}`} ref={form} onSubmit={submit}>
      <p class="lede">{standingOf(run)}</p>
      {run.output && status !== "running" && (
        <p class="quiet">
          Written to <code>{run.output}</code>
        </p>
      )}
      {run.forkedFrom && (
        <p class="quiet">
          Forked from <a href={`#/runs/${run.forkedFrom}`}>{run.forkedFrom}</a>
        </p>
      )}
      {status === "rejected" && (
        <label>
          A changed brief
          <textarea name="brief" rows={2} required defaultValue={run.brief} />
        </label>
      )}
      <div class="row">
        {pending && status !== "rejected" && (
          <a class="button primary" href={`#/runs/${runId}/review`}>
            {run.version ? "Review the draft" : "See the questions"}
          </a>
        )}
        {status === "accepted" && (
          <a class="button" href={`#/runs/${runId}/review`}>
            Read the document
          </a>
        )}
        {limits.map(([name, text]) => (
          <input key={name} name={name} placeholder={text} aria-label={text} />
        ))}
        {canResume && (
          <button type="submit" disabled={busy}>
            Resume
          </button>
        )}
        {status === "rejected" && (
          <button type="submit" disabled={busy}>
            Start again
          </button>
        )}
        {run.driven && (
          <button type="button" disabled={busy} onClick={() => send(`/runs/${runId}/cancel`, {})}>
            Cancel the run
          </button>
        )}
      </div>
      <ResumeAlert problem={problem} retry={resume} />
      <Alert problem={run.problem} />
    </form>
  );
}

function standingOf({ status, message, active, iterations, driven }: RunView): string {
  if (status === "interrupted") return "The process that ran this has gone. It can go on from its last step.";
  if (status === "queued") return "It waits for a worker.";
  if (status !== "running") return message;
  return (
    driven?.notice ||
    (active.length > 0
      ? `${iterations > 0 ? `Iteration ${iterations}. ` : ""}At work: ${active.map(label).join(", ").toLowerCase()}.`
      : "Starting.")
  );
}
