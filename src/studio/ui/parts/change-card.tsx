import type { ComponentChildren, VNode } from "preact";
import { useMemo } from "preact/hooks";
import type { ChangedSection } from "../../views.js";
import { markWords } from "../mark-words.js";
import { isSource, markdownHtml, sourceHtml } from "../markdown.js";
import { label, plain as plainly } from "../wording.js";
import { Rendered } from "./prose.js";

interface Props {
  change: ChangedSection;
  definitions?: string;
  rejected?: boolean;
  /** Controls for its head. */
  children?: ComponentChildren;
}

const KIND = { added: "New section", modified: "Changed", removed: "Removed" };

export function ChangeCard({ change, definitions = "", rejected, children }: Props): VNode {
  const { section, title, kind, changes, moved } = change;
  const onlyMoved = moved && change.before.trimEnd() === change.after.trimEnd();
  const [before, after] = useMemo(() => sidesOf(change, definitions), [change, definitions]);
  return (
    <article class={`change ${kind} ${rejected ? "undone" : ""}`} aria-label={`Change to ${title}`}>
      <header>
        <p>
          <span class="eyebrow">{onlyMoved ? "Moved" : moved ? "Moved and changed" : KIND[kind]}</span>{" "}
          <strong>{title || section}</strong>
        </p>
        {children}
      </header>
      <div class="sides">
        {kind !== "added" && !onlyMoved && (
          <div class="before">
            <p class="eyebrow">{rejected ? "Before · stays" : "Before"}</p>
            <Rendered html={before} />
          </div>
        )}
        {kind !== "removed" && (
          <div class="after">
            {(kind === "modified" || rejected) && !onlyMoved && (
              <p class="eyebrow">{rejected ? "After · rejected" : "After"}</p>
            )}
            <Rendered html={after} />
          </div>
        )}
      </div>
      {changes.map((each) => (
        <Reasons key={each.id} {...each} />
      ))}
    </article>
  );
}

function Reasons({ description, rationale, feedback, removed, flagged }: ChangedSection["changes"][number]): VNode {
  const answered = feedback.map(({ id, from, text }) => (
    <dd key={id}>
      {plainly(text)} <span class="quiet">— {label(from)}</span>
    </dd>
  ));
  return (
    <dl class="reasons">
      <dt>Why</dt>
      <dd>
        {description} <span class="quiet">{rationale !== description && rationale}</span>
      </dd>
      {feedback.length > 0 && <dt>Feedback</dt>}
      {answered.length <= 2 ? (
        answered
      ) : (
        <dd>
          <details>
            <summary>It answers {answered.length} points</summary>
            <dl>{answered}</dl>
          </details>
        </dd>
      )}
      {removed?.length ? (
        <>
          <dt class="warn">Removes</dt>
          <dd>{removed.join(" · ")}</dd>
        </>
      ) : null}
      {flagged?.length ? (
        <>
          <dt class="warn">In no source</dt>
          <dd>{flagged.join(" · ")}</dd>
        </>
      ) : null}
    </dl>
  );
}

/** A change that the rendering would hide, such as one of markup alone, is shown in the source. */
function sidesOf({ section, kind, before, after }: ChangedSection, definitions: string): [string, string] {
  const source: [string, string] = [sourceHtml(before), sourceHtml(after)];
  const plain: [string, string] = isSource(section)
    ? source
    : [markdownHtml(before, definitions), markdownHtml(after, definitions)];
  if (kind !== "modified" || before.trimEnd() === after.trimEnd()) return plain;
  const marked = markWords(...plain);
  return /<(ins|del)>/.test(marked.join("")) ? marked : markWords(...source);
}
