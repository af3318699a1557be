import type { VNode } from "preact";
import type { RunView } from "../../views.js";
import { Charts } from "../parts/charts.js";
import { CrewGraph } from "../parts/crew-graph.js";
import { GateAttempts } from "../parts/gate-attempts.js";
import { NextStep } from "../parts/next-step.js";
import { Notes } from "../parts/notes.js";
import { Spend } from "../parts/spend.js";
import { Votes } from "../parts/votes.js";

export function Overview({ run }: { run: RunView }): VNode {
  return (
    <div class="overview">
      <div class="stack">
        <NextStep run={run} />
        <Spend run={run} />
        <Charts run={run} />
        <Votes run={run} />
        <GateAttempts run={run} />
        <Notes run={run} />
      </div>
      <CrewGraph run={run} />
    </div>
  );
}
