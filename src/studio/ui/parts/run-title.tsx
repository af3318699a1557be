import type { VNode } from "preact";
import type { RunView, ShownStatus } from "../../views.js";
import { moment, STATUS } from "../wording.js";

export function Badge({ status }: { status: ShownStatus }): VNode {
  return <span class={`badge ${status}`}>{STATUS[status]}</span>;
}

export function RunTitle({ run }: { run: RunView }): VNode {
  return (
    <div class="run-title">
      <h1>{run.title || "Untitled"}</h1>
      <p class="meta">
        <span role="status">
          <Badge status={run.status} />
        </span>
        <span>{run.crew} crew</span>
        <span>{moment(run.createdAt)}</span>
        <code>{run.runId}</code>
      </p>
    </div>
  );
}
