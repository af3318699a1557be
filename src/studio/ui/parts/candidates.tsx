import type { VNode } from "preact";
import type { RunView } from "../../views.js";
import { useAction } from "../api.js";
import { label } from "../wording.js";
import { Alert } from "./alert.js";
import { Prose } from "./prose.js";

/** The choice that a panel has left to a person. */
export function Candidates({ run: { runId, rankings, pending } }: { run: RunView }): VNode | null {
  const { busy, problem, send } = useAction();
  const last = rankings.at(-1);
  if (last?.winner !== null || !last.candidates.some(({ version }) => version === pending?.version)) return null;
  const choose = (version: string): Promise<void> =>
    send(`/runs/${runId}/resume`, { decision: { type: "revise", choose: version, at: pending?.id } });
  return (
    <section>
      <h2>Choose a draft</h2>
      {last.candidates.map(({ version, author, text }) => (
        <details key={version} class="fold">
          <summary>
            <strong>{label(author)}</strong>
            <span class="quiet">{version === pending?.version && "shown below"}</span>
          </summary>
          <Prose id={version} text={text} definitions="" />
          <button type="button" disabled={busy} onClick={() => choose(version)}>
            Go on with this one
          </button>
        </details>
      ))}
      <Alert problem={problem} />
    </section>
  );
}
