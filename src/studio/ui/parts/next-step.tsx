import type { VNode } from "preact";
import { useRef, useState } from "preact/hooks";
import { parseAmount } from "../../parse-amount.js";
import type { ResumeRequest } from "../../resume-request.js";
import type { RunView } from "../../views.js";
import { useAction } from "../api.js";
import { duration, label, plain, standingOf } from "../wording.js";
import { Alert, ResumeAlert } from "./alert.js";
import { headline } from "./verdict.js";

const LIMITS: Record<string, Record<string, string>> = {
  max_iterations: { maxIterations: "Iterations in all" },
  timeout: { timeout: "Time in all, such as 45m" },
  budget: { maxTokens: "Tokens in all", maxCost: "Cost in all" },
};

/** Where the run stands, and what a person can do about it. */
export function NextStep({ run }: { run: RunView }): VNode {
  const { status, runId, pending } = run;
  const { busy, problem, send } = useAction();
  const [mistake, setMistake] = useState("");
  const form = useRef<HTMLFormElement>(null);
  const resume = (edited?: ResumeRequest["edited"]): void => {
    const fields = [...new FormData(form.current ?? undefined)].filter(([, value]) => value !== "");
    const unread = fields.find(([name, value]) => name.startsWith("max") && Number.isNaN(parseAmount(String(value))));
    setMistake(unread ? `“${unread[1]}” is not a number. Write one such as 100,000 or 100k.` : "");
    if (unread) return;
    const { brief, ...limits } = Object.fromEntries(
      fields.map(([name, value]) => [name, name.startsWith("max") ? parseAmount(String(value)) : value]),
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
    <form class={`next-step ${standingOf(run)}`} ref={form} onSubmit={submit}>
      <p class="lede">{progressOf(run)}</p>
      {run.driven?.notice && <p class="warn">{plain(run.driven.notice)}</p>}
      {run.driven?.silentMs && (
        <p class="quiet">Waiting for the model, which has not answered for {duration(run.driven.silentMs)}.</p>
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
            {pending.reason === "questions" || !run.version ? "See the questions" : "Review the draft"}
          </a>
        )}
        {status === "accepted" && (
          <a class="button primary" href={`#/runs/${runId}/document`}>
            Read and download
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
      <Alert problem={mistake ? { code: "invalid_option", message: mistake } : run.problem} />
    </form>
  );
}

function progressOf(run: RunView): string {
  const { status, active, iterations } = run;
  if (status === "interrupted") return "The process that ran this has gone. It can go on from its last step.";
  if (status === "queued") return "It waits for a worker.";
  if (status !== "running") return headline(run);
  if (active.length === 0) return "Starting.";
  return `${iterations > 0 ? `Iteration ${iterations}. ` : ""}At work: ${active.map(label).join(", ").toLowerCase()}.`;
}
