import type { VNode } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { DraftSection } from "../../views.js";
import { type Choices, type Choose, own } from "../choices.js";
import { ChangeCard } from "./change-card.js";
import { Prose } from "./prose.js";

interface Props {
  section: DraftSection;
  definitions: string;
  choices: Choices;
  /** Absent when there is nothing to decide. */
  choose?: Choose;
}

export function ReviewSection({ section: { id, title, text, changed }, definitions, choices, choose }: Props): VNode {
  const [comment, rejected] = [own(choices.comments, id) ?? "", own(choices.rejected, id) ?? false];
  const [opened, setOpened] = useState(false);
  const field = useRef<HTMLTextAreaElement>(null);
  useLayoutEffect(() => {
    if (opened) field.current?.focus();
  }, [opened]);
  const editable = changed?.kind === "removed" ? undefined : choose;
  const button = editable && (
    <button
      type="button"
      class="comment"
      aria-label={`Comment on ${title}`}
      onClick={() => {
        setOpened(true);
        field.current?.focus();
      }}
    >
      Comment
    </button>
  );
  return (
    <section id={`section-${id}`} tabIndex={-1} class={changed ? "part" : "part plain"}>
      {changed ? (
        <ChangeCard change={changed} definitions={definitions} rejected={rejected}>
          <div class="row">
            {button}
            {choose && Boolean(changed.undo?.length) && (
              <div class="switch">
                <button type="button" aria-pressed={!rejected} onClick={() => choose("rejected", id, false)}>
                  Accept
                </button>
                <button type="button" class="no" aria-pressed={rejected} onClick={() => choose("rejected", id, true)}>
                  Reject
                </button>
              </div>
            )}
          </div>
        </ChangeCard>
      ) : (
        <>
          <Prose id={id} text={text} definitions={definitions} />
          {button}
        </>
      )}
      {editable && (opened || comment) && (
        <label class="remark">
          Your comment on {title}
          <textarea
            ref={field}
            rows={2}
            value={comment}
            onFocus={() => setOpened(true)}
            onInput={(event) => editable("comments", id, event.currentTarget.value)}
          />
        </label>
      )}
    </section>
  );
}
