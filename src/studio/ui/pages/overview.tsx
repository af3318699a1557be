import type { VNode } from "preact";
import type { RunView } from "../../views.js";
import { Charts } from "../parts/charts.js";
import { Conflicts } from "../parts/claims.js";
import { CrewGraph } from "../parts/crew-graph.js";
import { Files } from "../parts/files.js";
import { GateAttempts } from "../parts/gate-attempts.js";
import { NextStep } from "../parts/next-step.js";
import { Notes } from "../parts/notes.js";
import { Spend } from "../parts/spend.js";
import { Requests } from "../parts/verdict.js";
import { Votes } from "../parts/votes.js";

export function Overview({ run }: { run: RunView }): VNode {
  return (
    <div class="overview">
      <div class="stack">
        <NextStep run={run} />
        <Conflicts run={run} />
        {run.status !== "running" && <Requests run={run} />}
        <Spend run={run} />
        <Charts run={run} />
        <Votes run={run} />
        <GateAttempts run={run} />
        <Notes run={run} />
        <Files run={run} />
      </div>
      <CrewGraph run={run} />
    </div>
  );
}
