import type { VNode } from "preact";
import type { Attempt, Check } from "../../../ledger/types.js";
import type { RunView } from "../../views.js";
import { label, score } from "../wording.js";
import { roundName } from "./votes.js";

export function GateAttempts({ run }: { run: RunView }): VNode {
  return (
    <section>
      <h2>Gate attempts</h2>
      {run.attempts.length === 0 && <p class="quiet">Nothing has reached the gate.</p>}
      {[...run.attempts.entries()].reverse().map(([key, each]) => (
        <details key={key} class="fold">
          <summary>
            <strong>
              {roundName(run, each.stage, each.iteration)}
              {each.attempt > 0 && `, retry ${each.attempt}`}
            </strong>
            <span class={`badge ${each.passed ? "accepted" : "failed"}`}>{each.passed ? "Passed" : "Failed"}</span>
            <span class="quiet">{gistOf(each)}</span>
          </summary>
          {each.checks.length > 0 ? <Checks checks={each.checks} /> : <p class="quiet">This gate has no thresholds.</p>}
          {each.refusals.map(({ section, reason }) => (
            <p key={section + reason}>
              <strong>Edit refused in {section}.</strong> {reason}
            </p>
          ))}
        </details>
      ))}
    </section>
  );
}

function Checks({ checks }: { checks: Check[] }): VNode {
  return (
    <div class="scroll">
      <table class="checks">
        <thead>
          <tr>
            <th>Threshold</th>
            <th>Required</th>
            <th>Actual</th>
            <th>Result</th>
          </tr>
        </thead>
        <tbody>
          {checks.map(({ name, required, actual, passed, advisory }) => (
            <tr key={name}>
              <td>{label(name)}</td>
              <td>{required}</td>
              <td>{score(actual)}</td>
              <td class={passed === false ? "warn" : ""}>
                {passed === null ? "Not checked" : passed ? "Met" : "Missed"}
                {advisory && " (advisory)"}
              </td>
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}

function gistOf({ agent, checks, refusals, strategies, next }: Attempt): string {
  const missed = checks.filter(({ passed, advisory }) => passed === false && !advisory).map(({ name }) => label(name));
  const parts = [
    `${label(agent)}’s gate`,
    missed.length > 0 && `missed ${missed.join(", ")}`,
    refusals.length > 0 && `${refusals.length} refused`,
    strategies.length > 0 && `next: ${strategies.map(label).join(", ")}`,
    next === "escalate" && "no retries left",
  ];
  return parts.filter(Boolean).join(" · ").toLowerCase();
}
