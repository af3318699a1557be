import type { VNode } from "preact";
import type { ReportedRound } from "../../../report/report.js";
import type { RunView } from "../../views.js";
import { label } from "../wording.js";

const VOTE = { complete: "Done", continue: "Not yet", abstain: "Abstained" };

export function Ballots({ ballots }: Pick<ReportedRound, "ballots">): VNode {
  return (
    <ul class="ballots">
      {ballots.map(({ reviewer, vote, reason }) => (
        <li key={reviewer}>
          <strong>{label(reviewer)}</strong>
          <span class={`badge ${vote}`}>{VOTE[vote]}</span>
          <p>{reason}</p>
        </li>
      ))}
    </ul>
  );
}

/** The latest vote is open, and the earlier ones are folded. */
export function Votes({ run }: { run: RunView }): VNode {
  const rounds = [...run.rounds.entries()].filter(([, round]) => round.ballots.length > 0).reverse();
  return (
    <section>
      <h2>Votes</h2>
      {rounds.length === 0 && <p class="quiet">No reviewer has voted.</p>}
      {rounds.map(([key, { stage, iteration, ballots, carried, rolledBackTo }], index) => (
        <details key={key} class="fold" open={index === 0}>
          <summary>
            <strong>{roundName(run, stage, iteration)}</strong>
            <span class="quiet">
              {ballots.filter(({ vote }) => vote === "complete").length} of {ballots.length} voted done
              {carried && " · carried"}
              {rolledBackTo && " · the earlier version was kept"}
            </span>
          </summary>
          <Ballots ballots={ballots} />
        </details>
      ))}
    </section>
  );
}

export function roundName({ stages }: RunView, stage: string, iteration: number): string {
  const name = iteration === 0 ? "The input" : `Iteration ${iteration}`;
  return stages.length > 1 ? `${label(stage)}: ${name.toLowerCase()}` : name;
}
