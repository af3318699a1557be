import type { VNode } from "preact";
import type { RunView } from "../../views.js";
import { moment, STATUS, type Standing, standingOf } from "../wording.js";

export function Badge({ status }: { status: Standing }): VNode {
  return <span class={`badge ${status}`}>{STATUS[status]}</span>;
}

export function RunTitle({ run }: { run: RunView }): VNode {
  return (
    <div class="run-title">
      <h1>{run.title || "Untitled"}</h1>
      <p class="meta">
        <span role="status">
          <Badge status={standingOf(run)} />
        </span>
        <span>{run.crew} crew</span>
        <span>{moment(run.createdAt)}</span>
        {run.models.length > 0 && <span>{run.models.join(", ")}</span>}
        {run.forkedFrom && <span>a fork</span>}
        <code>{run.runId}</code>
      </p>
    </div>
  );
}
