import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { describeRequest } from "../../../report/describe-request.js";
import type { Pending } from "../../../report/result.js";
import type { DraftView, RunView } from "../../views.js";
import { useData } from "../api.js";
import { own, useChoices, WHOLE } from "../choices.js";
import { Alert } from "../parts/alert.js";
import { DecisionBar } from "../parts/decision-bar.js";
import { Questions } from "../parts/questions.js";
import { ReviewSection } from "../parts/review-section.js";
import { Ballots } from "../parts/votes.js";
import { count, label, score } from "../wording.js";

/** A document with more sections than this opens on its changes. */
const LONG = 30;

export function Review({ run }: { run: RunView }): VNode {
  const { data: draft, problem } = useData<DraftView>(`/runs/${run.runId}/draft`, { stamp: run.stamp + run.status });
  const [choices, choose] = useChoices(`${run.runId} ${run.pending?.id}`);
  const [filter, setFilter] = useState<boolean>();
  if (!draft) return <Alert problem={problem} />;
  // A decision must be about the text on the page.
  const pending = draft.stamp === run.stamp && run.status !== "rejected" ? run.pending : null;
  const { sections, definitions } = draft;
  const changed = sections.filter((section) => section.changed);
  const onlyChanges = changed.length > 0 && (filter ?? sections.length > LONG);
  return (
    <div class="review">
      <aside>
        <nav aria-label="Changes">
          <h2>{changed.length > 0 ? count(changed.length, draft.compared ? "change" : "section") : "No changes"}</h2>
          {changed.length > 0 && changed.length < sections.length && (
            <label class="check">
              <input type="checkbox" checked={onlyChanges} onChange={() => setFilter(!onlyChanges)} /> Hide unchanged
              text
            </label>
          )}
          {changed.map(({ id, title }) => (
            <button
              key={id}
              type="button"
              class={own(choices.rejected, id) ? "jump undone" : "jump"}
              onClick={() => jumpTo(`section-${id}`)}
            >
              {title}
            </button>
          ))}
          {pending && (
            <button type="button" class="skip" onClick={() => jumpTo("decision")}>
              Skip to the decision
            </button>
          )}
        </nav>
      </aside>
      <div class="stack">
        {pending && <Ask pending={pending} requests={run.requests} />}
        {pending && (
          <Questions questions={pending.questions} sections={sections} answers={choices.answers} choose={choose} />
        )}
        <div class="paper">
          {sections.length === 0 && <p class="quiet">There is no draft yet.</p>}
          {(onlyChanges ? changed : sections).map((section) => (
            <ReviewSection
              key={section.id + section.changed?.kind}
              section={section}
              definitions={definitions}
              choices={choices}
              choose={pending ? choose : undefined}
            />
          ))}
          {onlyChanges && changed.length < sections.length && (
            <button type="button" class="rest" onClick={() => setFilter(false)}>
              Show {count(sections.length - changed.length, "unchanged section")}
            </button>
          )}
        </div>
        {pending && (
          <label>
            A comment on the whole document
            <textarea
              rows={2}
              value={choices.comments[WHOLE] ?? ""}
              onInput={(event) => choose("comments", WHOLE, event.currentTarget.value)}
            />
          </label>
        )}
        {pending && <DecisionBar runId={run.runId} pending={pending} sections={sections} choices={choices} />}
      </div>
    </div>
  );
}

function Ask({ pending, requests }: { pending: Pending; requests: RunView["requests"] }): VNode {
  const { prompt, recommendation, missed, ballots } = pending;
  const done = ballots.filter(({ vote }) => vote === "complete").length;
  return (
    <section class="next-step waiting">
      <p class="lede">{prompt}</p>
      <p class="quiet">{recommendation}</p>
      {missed.map(({ name, actual, required }) => (
        <p key={name} class="warn">
          {label(name)} is {score(actual)}; the gate needs {required}.
        </p>
      ))}
      {requests
        .filter(({ outcome }) => outcome !== "done")
        .map((request) => (
          <p key={request.id} class="warn">
            {describeRequest(request)}
          </p>
        ))}
      {ballots.length > 0 && (
        <details>
          <summary>
            {done} of {count(ballots.length, "reviewer")} voted it done
          </summary>
          <Ballots ballots={ballots} />
        </details>
      )}
    </section>
  );
}

function jumpTo(id: string): void {
  const target = document.getElementById(id);
  target?.focus({ preventScroll: true });
  target?.scrollIntoView();
}
