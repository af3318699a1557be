import type { VNode } from "preact";
import { useRef, useState } from "preact/hooks";
import type { Decision } from "../../../ledger/types.js";
import type { Pending } from "../../../report/result.js";
import type { DraftSection } from "../../views.js";
import { useAction } from "../api.js";
import { type Choices, decisionOf, filled } from "../choices.js";
import { allSaved } from "../unsent.js";
import { count } from "../wording.js";
import { ResumeAlert } from "./alert.js";

interface Props {
  runId: string;
  pending: Pending;
  sections: DraftSection[];
  choices: Choices;
  /** How many sentences with an answer need a look. */
  doubtful: number;
}

export function DecisionBar({ runId, pending, sections, choices, doubtful }: Props): VNode {
  const { busy, problem, send } = useAction();
  const [last, setLast] = useState<Decision>();
  const dialog = useRef<HTMLDialogElement>(null);
  const reason = useRef<HTMLTextAreaElement>(null);
  const opening = pending.reason === "questions";
  const decide = async (decision: Decision): Promise<void> => {
    dialog.current?.close();
    setLast({ ...decision, at: pending.id });
    await allSaved();
    send(`/runs/${runId}/resume`, { decision: { ...decision, at: pending.id } });
  };
  const rejected = Object.values(choices.rejected).filter(Boolean).length;
  const [answers, comments] = [filled(choices.answers).length, filled(choices.comments).length];
  const tally = [
    rejected > 0 && `${count(rejected, "change")} rejected`,
    pending.questions.length > 0 && `${answers} of ${pending.questions.length} answered`,
    doubtful > 0 && `${count(doubtful, "sentence")} to check`,
    comments > 0 && `${count(comments, "comment")}${opening ? "" : ", which only Revise acts on"}`,
  ].filter(Boolean);
  const hasWork = rejected + answers + comments > 0;
  return (
    <section class="decision" id="decision" tabIndex={-1} aria-label="Your decision">
      <ResumeAlert problem={problem} retry={(edited) => send(`/runs/${runId}/resume`, { decision: last, edited })} />
      <p aria-live="polite">{tally.join(" · ") || "Nothing changes until you decide."}</p>
      <div class="row">
        <button type="button" class="no" disabled={busy} onClick={() => dialog.current?.showModal()}>
          {opening ? "End the run" : "Reject draft"}
        </button>
        <button
          type="button"
          class={opening ? "primary" : ""}
          disabled={busy}
          onClick={() => decide(hasWork ? decisionOf("revise", choices, sections) : { type: "continue" })}
        >
          {opening ? "Start writing" : hasWork ? "Revise" : "Keep going"}
        </button>
        {pending.version && !opening && (
          <button
            type="button"
            class="primary"
            disabled={busy}
            onClick={() => decide(decisionOf("approve", choices, sections))}
          >
            Approve
          </button>
        )}
      </div>
      <dialog ref={dialog} aria-label="Reject this draft?">
        <h2>Reject this draft?</h2>
        <p class="quiet">The run ends. You can start it again with a changed brief.</p>
        <label>
          Why? <span class="quiet">Optional</span>
          <textarea ref={reason} rows={3} />
        </label>
        <div class="row">
          <button type="button" onClick={() => dialog.current?.close()}>
            Back
          </button>
          <button
            type="button"
            class="no"
            onClick={() => decide({ type: "reject", reason: reason.current?.value || undefined })}
          >
            Reject it
          </button>
        </div>
      </dialog>
    </section>
  );
}
