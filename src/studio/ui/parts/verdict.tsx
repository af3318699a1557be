import type { VNode } from "preact";
import type { Preview } from "../../../report/preview.js";
import type { RunView } from "../../views.js";
import { count, label, plain, score } from "../wording.js";
import { Ballots } from "./votes.js";

const OUTCOMES = { done: "Done", declined: "Declined", not_met: "Not met" };

/** Where the draft stands: why the crew stopped, its two scores, and what would count against it. */
export function Verdict({ run }: { run: RunView }): VNode {
  const { pending, scores, scoresIfAccepted, initialScores, targets, objections, warnings } = run;
  const opening = pending?.reason === "questions";
  const ballots = pending?.ballots ?? [];
  const figures = Object.entries({
    "Your original": run.iterations > 0 && initialScores?.overall,
    [run.judged ? "As it stands" : "As it stands, by code alone"]: scores.overall,
    "With the proposals accepted": scoresIfAccepted.overall !== scores.overall && scoresIfAccepted.overall,
    Target: targets.overall,
  }).flatMap(([name, value]) => (typeof value === "number" ? { name, value } : []));
  return (
    <section class={`next-step ${run.status}`} aria-label="The verdict">
      <p class="lede">{headline(run)}</p>
      {!opening && typeof scores.overall === "number" && (
        <dl class="figures small">
          {figures.map(({ name, value }) => (
            <div key={name}>
              <dt>{name}</dt>
              <dd>{score(value)}</dd>
            </div>
          ))}
        </dl>
      )}
      {!opening &&
        pending?.missed.map(({ name, actual, required }) => (
          <p key={name} class="warn">
            {label(name)} is {score(actual)}, and must be {required}.
          </p>
        ))}
      {warnings.map((warning) => (
        <p key={warning} class="warn">
          {plain(warning)}
        </p>
      ))}
      {!opening && objections.length > 0 && (
        <details open={!pending}>
          <summary>{count(objections.length, "reason")} why it might be turned down</summary>
          <ul class="notes">
            {objections.map((text) => (
              <li key={text}>{plain(text)}</li>
            ))}
          </ul>
        </details>
      )}
      {!opening && ballots.length > 0 && (
        <details>
          <summary>
            {ballots.filter(({ vote }) => vote === "complete").length} of {count(ballots.length, "reviewer")} voted it
            done
          </summary>
          <Ballots ballots={ballots} />
        </details>
      )}
    </section>
  );
}

/** What approval does by itself, in a crew whose result goes straight into use. */
export function Settled({ settles }: Pick<Preview, "settles">): VNode | null {
  if (settles.length === 0) return null;
  return (
    <section class="next-step waiting">
      <h2>If you approve with these left open</h2>
      <ul class="notes">
        {settles.map(({ kind, text }) => (
          <li key={kind + text}>
            <span class="quiet">{kind === "proposal" ? "Accepted:" : "Taken out:"}</span> {text}
          </li>
        ))}
      </ul>
    </section>
  );
}

/** Each thing that the author asked for, and what became of it. */
export function Requests({ run: { requests } }: { run: RunView }): VNode | null {
  if (requests.length === 0) return null;
  return (
    <section>
      <h2>Your requests</h2>
      <ul class="requests">
        {requests.map(({ id, text, outcome, reason }) => (
          <li key={id}>
            <span class={`badge ${outcome === "done" ? "accepted" : "waiting"}`}>{OUTCOMES[outcome]}</span>
            <p>
              {text} <span class="quiet">{reason}</span>
            </p>
          </li>
        ))}
      </ul>
    </section>
  );
}

/** A crew's own pause prompt is written for the terminal, and `Settled` keeps what approving does up to date. */
export function headline({ pending, message, iterations }: RunView): string {
  return pending?.reason === "review"
    ? `Iteration ${iterations} is ready for your review.`
    : plain(message.replace(/ Approving (accepts|takes out) .*/s, ""));
}
