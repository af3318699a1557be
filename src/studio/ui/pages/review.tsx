import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { DraftView, RunView } from "../../views.js";
import { useData } from "../api.js";
import { type Choices, type Choose, decisionOf, own, useChoices, usePreview, WHOLE } from "../choices.js";
import { Alert } from "../parts/alert.js";
import { Candidates } from "../parts/candidates.js";
import { Claims, Conflicts } from "../parts/claims.js";
import { DecisionBar } from "../parts/decision-bar.js";
import { Prose } from "../parts/prose.js";
import { Questions, Sentence } from "../parts/questions.js";
import { ReviewSection } from "../parts/review-section.js";
import { Requests, Settled, Verdict } from "../parts/verdict.js";
import { count } from "../wording.js";

/** A document with more sections than this opens on its changes. */
const LONG = 30;

export function Review({ run }: { run: RunView }): VNode {
  const { data: draft, problem } = useData<DraftView>(`/runs/${run.runId}/draft`, { stamp: run.stamp + run.status });
  const [choices, choose] = useChoices(`${run.runId}-${run.pending?.id}`);
  if (!draft || !choices) return <Alert problem={problem} />;
  return <Sheet run={run} draft={draft} choices={choices} choose={choose} />;
}

function Sheet({
  run,
  draft,
  choices,
  choose,
}: {
  run: RunView;
  draft: DraftView;
  choices: Choices;
  choose: Choose;
}): VNode {
  const { sections, definitions } = draft;
  const [filter, setFilter] = useState<boolean>();
  const preview = usePreview(run.runId, decisionOf("approve", choices, sections));
  // A decision must be about the text on the page.
  const pending = draft.stamp === run.stamp && run.status !== "rejected" ? run.pending : null;
  const opening = pending?.reason === "questions";
  const changed = sections.filter((section) => section.changed);
  const onlyChanges = changed.length > 0 && (filter ?? sections.length > LONG);
  const placements = opening ? [] : (preview?.placements ?? []);
  const asked = { questions: pending?.questions ?? [], sections, placements, choices, choose };
  const earlier = placements.filter(({ ids }) => !asked.questions.some(({ id }) => ids.includes(id)));
  const showAll = (): void => {
    setFilter(false);
    // The button goes, so the focus moves to the first of the sections that it shows.
    requestAnimationFrame(() => jumpTo(`section-${sections.find((each) => !each.changed)?.id}`));
  };
  return (
    <div class="review">
      <aside>
        <nav aria-label="Changes">
          {!opening && (
            <h2>{changed.length > 0 ? count(changed.length, draft.compared ? "change" : "section") : "No changes"}</h2>
          )}
          {changed.length > 0 && changed.length < sections.length && (
            <label class="check">
              <input type="checkbox" checked={onlyChanges} onChange={() => setFilter(!onlyChanges)} /> Hide unchanged
              text
            </label>
          )}
          <div class="jumps">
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
          </div>
          {pending && (
            <button type="button" class="skip" onClick={() => jumpTo("decision")}>
              Skip to the decision
            </button>
          )}
        </nav>
      </aside>
      <div class="stack">
        <Conflicts run={run} />
        {run.status !== "running" && <Verdict run={run} />}
        {pending && !opening && <Settled settles={preview?.settles ?? []} />}
        {pending && <Candidates run={run} />}
        <Questions kind="question" {...asked} />
        <Questions kind="proposal" {...asked} />
        {pending && earlier.length > 0 && (
          <section>
            <h2>Earlier answers that are not yet in the text</h2>
            {earlier.map((each) => (
              <Sentence key={each.key} placement={each} choices={choices} choose={choose} />
            ))}
          </section>
        )}
        <Requests run={run} />
        {!opening && <Claims run={run} />}
        <div class="paper">
          {sections.length === 0 && <p class="quiet">There is no draft yet.</p>}
          {(onlyChanges ? changed : sections).map((section) => (
            <ReviewSection
              key={section.id}
              section={section}
              definitions={definitions}
              choices={choices}
              choose={pending ? choose : undefined}
            />
          ))}
          {onlyChanges && changed.length < sections.length && (
            <button type="button" class="rest" onClick={showAll}>
              Show {count(sections.length - changed.length, "unchanged section")}
            </button>
          )}
        </div>
        {pending && !opening && preview?.text && (
          <details class="fold">
            <summary>
              <strong>Read it as it will be if you approve</strong>
            </summary>
            <div class="paper">
              <Prose id="" text={preview.text.replace(/^---\r?\n[\s\S]*?\n---\r?\n/, "")} definitions="" />
            </div>
          </details>
        )}
        {pending && (
          <label>
            {opening ? "Anything else that the writer should know" : "A comment on the whole document"}
            <textarea
              rows={2}
              value={choices.comments[WHOLE] ?? ""}
              onInput={(event) => choose("comments", WHOLE, event.currentTarget.value)}
            />
          </label>
        )}
        {pending && (
          <DecisionBar
            runId={run.runId}
            pending={pending}
            sections={sections}
            choices={choices}
            doubtful={placements.filter(({ check }) => check).length}
          />
        )}
      </div>
    </div>
  );
}

function jumpTo(id: string): void {
  const target = document.getElementById(id);
  target?.focus({ preventScroll: true });
  target?.scrollIntoView();
}
